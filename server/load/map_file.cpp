#include "load/map_file.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "load/text_map.hpp"
#include "load/tiled/element.hpp"
#include "load/tiled/tiled_map.hpp"

namespace npcsim::load {

program::Map load_map(const std::string& path, const std::optional<std::string>& layer) {
  std::map<std::string, std::string> bundle;
  Files files(bundle, Files::Reach::Disk);
  return load_map(files, {.path = path, .layer = {layer.value_or("")}});
}

program::Map load_map(Files& files, const MapChoice& choice) {
  const auto file = files.read(choice.path, choice.named_at, kMaxMapBytes);
  if (tiled::is_xml_or_json(*file)) return tiled::read_map(file, choice.layer, files);
  if (!choice.layer.empty() && choice.layer_is_required) {
    throw InputError(choice.layer.where, fmt::format("'{}' has no layer '{}': only Tiled maps have layers", choice.path,
                                                     choice.layer.text));
  }
  return {read_text_map(file)};
}

}  // namespace npcsim::load
