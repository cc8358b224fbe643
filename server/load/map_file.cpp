#include "load/map_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "load/grid_map.hpp"
#include "load/ldtk/ldtk_map.hpp"
#include "load/png_map.hpp"
#include "load/text_map.hpp"
#include "load/tiled/tiled_map.hpp"

namespace npcsim::load {
namespace {

// What was typed on the command line has no place, and is never ignored.
void refuse_setting(const SourceText& name, const MapChoice& choice, std::string_view noun, std::string_view advice) {
  if (name.empty() || (choice.is_stand_in && name.where.file)) return;
  const std::string map = choice.path.empty() ? "the map" : fmt::format("'{}'", choice.path);
  throw InputError(name.where, fmt::format("{} has no {} '{}': {}", map, noun, name.text, advice));
}

void refuse_level(const MapChoice& choice) {
  refuse_setting(choice.level, choice, "level", "only LDtk projects have levels");
}

bool is_markup(const SourceFile& file, const MapChoice& choice) {
  const std::string_view text = trimmed(file.text);
  const auto is_first = [&](const LegendEntry& entry) { return entry.key.text == text.substr(0, 1); };
  const bool may_be_rows = std::ranges::any_of(choice.legend, is_first) && text.find("width") == std::string::npos;
  return tiled::is_xml_or_json(file) && !may_be_rows;
}

}  // namespace

void refuse_layers(const MapChoice& choice) {
  refuse_level(choice);
  refuse_setting(choice.layer, choice, "layer", "only Tiled maps have layers, and LDtk's");
  if (choice.walls && !choice.walls->empty()) {
    refuse_setting(choice.walls->front(), choice, "layer or object",
                   "a legend says which characters or colours are walls");
  }
}

MapDraft draft_map(Files& files, const MapChoice& choice) {
  const std::string& bytes = files.read_bytes(choice.path, choice.named_at, kMaxMapBytes);
  if (choice.path == kGridPath) {
    refuse_layers(choice);
    return read_grid_map(bytes, choice);
  }
  if (is_png(bytes)) {
    refuse_layers(choice);
    return read_png_map(bytes, choice);
  }
  const auto file = decode_text(choice.path, bytes);
  if (!is_markup(*file, choice)) {
    refuse_layers(choice);
    return read_text_map(file, choice);
  }
  tiled::Element root = tiled::parse(file);
  if (ldtk::is_ldtk(root)) return ldtk::read_map(root, choice, files);
  tiled::require_kind(root, "map");
  refuse_level(choice);
  return tiled::read_map(root, choice, files);
}

program::Map load_map(Files& files, const MapChoice& choice) { return draft_map(files, choice).finish(); }

program::Map load_map(const std::string& path) {
  std::map<std::string, std::string> bundle;
  Files files(bundle, Files::Reach::Disk);
  return load_map(files, {.path = path});
}

}  // namespace npcsim::load
