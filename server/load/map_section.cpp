#include "load/map_section.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "load/map_file.hpp"
#include "load/text_map.hpp"

namespace npcsim::load {
namespace {

constexpr std::int32_t kDefaultMapSide = 32;

// The one entry that says what the map is.
const TomlValue* map_source(const TomlValue& section, Diagnostics& errors) {
  if (section.kind == TomlKind::String) return &section;
  if (!section.is_table()) section.refuse("a file's name, or a table with 'file', 'size' or 'rows'");
  const bool all_known = check_keys(section, {"file", "layer", "size", "rows"}, errors);
  const TomlValue* source = nullptr;
  for (const TomlValue& entry : section.entries()) {
    if (entry.key.text != "file" && entry.key.text != "size" && entry.key.text != "rows") continue;
    if (source != nullptr) throw InputError(entry.key.where, "a map has only one of 'file', 'size' and 'rows'");
    source = &entry;
  }
  if (source != nullptr) return source;
  if (!all_known) give_up();
  throw InputError(section.text.where, "a map needs one of 'file', 'size' and 'rows'");
}

// One string, or a list of strings with a row each.
SourceText joined_rows(const TomlValue& rows) {
  if (rows.kind != TomlKind::List) return rows.string();
  SourceText joined{.where = rows.text.where};
  for (const TomlValue& item : rows.items) {
    const SourceText& row = item.string();
    joined.anchors.push_back({joined.text.size(), row.where.line, row.where.column});
    joined.text += row.text + '\n';
  }
  return joined;
}

nav::Grid written_grid(const TomlValue* source) {
  if (source == nullptr) return {kDefaultMapSide, kDefaultMapSide};
  if (source->key.text == "rows") return read_map_rows(joined_rows(*source));
  const Cell size = source->pair();
  return make_grid(size.x, size.y, true, source->text.where);
}

program::Map choose_map(const TomlValue* section, const Request& request, Files& files, Diagnostics& errors) {
  const TomlValue* source = section == nullptr ? nullptr : map_source(*section, errors);
  SourceText layer = section != nullptr && section->is_table() ? section->string_at("layer") : SourceText{};
  if (request.layer) layer = {*request.layer};
  if (request.map) return load_map(files, {*request.map, {}, layer, request.layer.has_value()});
  if (source != nullptr && (source == section || source->key.text == "file")) {
    return load_map(files, {Files::path_of(source->string()), source->text.where, layer});
  }
  if (!layer.empty()) throw InputError(layer.where, "a layer is named, but the map is not a Tiled file");
  return {written_grid(source)};
}

CellBox place_cells(const TomlValue& place, Diagnostics& errors) {
  if (place.kind == TomlKind::List) return {place.pair(), place.pair()};
  if (!place.is_table()) place.refuse("a cell such as [3, 4], or an area such as { from = [1, 1], to = [5, 4] }");
  check_keys(place, {"from", "to"}, errors);
  const Cell from = place.require("from").pair();
  const Cell to = place.require("to").pair();
  return {{std::min(from.x, to.x), std::min(from.y, to.y)}, {std::max(from.x, to.x), std::max(from.y, to.y)}};
}

// The scenario's own places replace those of the same name in the map's file.
void add_places(program::Map& map, std::span<const TomlValue* const> places, Diagnostics& errors) {
  std::set<std::string_view> names;
  for (const TomlValue* place : places) names.insert(place->key.text);
  std::erase_if(map.places, [&](const program::Place& place) { return names.contains(place.name); });
  for (const TomlValue* place : places) {
    map.places.push_back({place->key.text});
    attempt(errors, [&] {
      const CellBox cells = place_cells(*place, errors);
      if (!map.walls.contains(cells.last)) {
        throw InputError(place->text.where, fmt::format("the place '{}' lies outside the map, which is {} by {} cells",
                                                        place->key.text, map.walls.width(), map.walls.height()));
      }
      map.places.back().cells = cells;
    });
  }
}

}  // namespace

std::shared_ptr<const program::Map> read_map_section(const TomlValue* section, std::span<const TomlValue* const> places,
                                                     const Request& request, Files& files, Diagnostics& errors) {
  std::shared_ptr<program::Map> map;
  attempt(errors, [&] { map = std::make_shared<program::Map>(choose_map(section, request, files, errors)); });
  if (map) add_places(*map, places, errors);
  return map;
}

}  // namespace npcsim::load
