#include "load/map_section.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "load/map_file.hpp"
#include "load/text_map.hpp"

namespace npcsim::load {
namespace {

constexpr std::int32_t kDefaultMapSide = 32;
constexpr std::size_t kMaxLegendEntries = 10'000;
constexpr std::int64_t kMaxPaintedByPlaces = std::int64_t{2} * kMaxMapSide * kMaxMapSide;

// The one entry that says what the map is.
const TomlValue* map_source(const TomlValue& section, Diagnostics& errors) {
  if (section.kind == TomlKind::String) return &section;
  if (!section.is_table()) section.refuse("a file's name, or a table with 'file', 'size' or 'rows'");
  const bool all_known = check_keys(section, {"file", "size", "rows", "walls", "legend", "level", "layer"}, errors);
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

LegendEntry read_legend_entry(const TomlValue& value, const Terrains& terrains, Diagnostics& errors) {
  if (value.kind == TomlKind::String) return {value.key, find_terrain(terrains, value.text)};
  if (!value.is_table()) value.refuse(R"(a terrain's name, or a table such as { object = "goblin" })");
  if (!check_keys(value, {"object", "terrain"}, errors)) give_up();
  const TomlValue& object = value.require("object");
  if (object.string().empty() || object.text.text.size() > kMaxPlaceNameBytes) object.refuse("a name");
  const TomlValue* terrain = value.find("terrain");
  return {value.key, terrain == nullptr ? nav::kGround : find_terrain(terrains, terrain->string()), object.text.text};
}

void read_map_settings(const TomlValue& section, MapChoice& choice, Diagnostics& errors) {
  choice.layer = section.string_at("layer");
  choice.level = section.string_at("level");
  if (const TomlValue* walls = section.find("walls")) {
    if (!choice.layer.empty()) throw InputError(walls->key.where, "a map has only one of 'layer' and 'walls'");
    choice.walls.emplace();
    for (const TomlValue& name : walls->one_or_many()) {
      if (name.string().empty()) name.refuse("a name");
      choice.walls->push_back(name.text);
    }
  }
  const TomlValue* legend = section.find("legend");
  if (legend == nullptr) return;
  if (legend->entries().size() > kMaxLegendEntries) {
    throw InputError(legend->key.where, fmt::format("a legend has more than the limit of {} keys", kMaxLegendEntries));
  }
  bool all_read = true;
  for (const TomlValue& value : legend->entries()) {
    all_read &= attempt(errors, [&] { choice.legend.push_back(read_legend_entry(value, choice.terrains, errors)); });
  }
  if (!all_read) give_up();
}

MapDraft choose_map(const TomlValue* section, MapChoice choice, const Request& request, Files& files,
                    Diagnostics& errors) {
  const TomlValue* source = section == nullptr ? nullptr : map_source(*section, errors);
  if (section != nullptr && section->is_table()) read_map_settings(*section, choice, errors);
  apply_request(request, choice);
  if (request.map) {
    choice.path = *request.map;
    choice.is_stand_in = true;
    return draft_map(files, choice);
  }
  if (source != nullptr && (source == section || source->key.text == "file")) {
    choice.path = Files::path_of(source->string());
    choice.named_at = source->text.where;
    return draft_map(files, choice);
  }
  refuse_layers(choice);
  if (source == nullptr) return {{kDefaultMapSide, kDefaultMapSide}, choice.terrains};
  if (source->key.text == "rows") return read_map_rows(joined_rows(*source), choice);
  if (!choice.legend.empty()) throw InputError(choice.legend[0].key.where, "a legend needs 'file' or 'rows'");
  const Cell size = source->pair();
  return {make_grid(size.x, size.y, true, source->text.where), choice.terrains};
}

DraftPlace read_line(const TomlValue& place, const TomlValue& points, Diagnostics& errors) {
  check_keys(place, {"points"}, errors);
  if (points.kind != TomlKind::List || points.items.empty()) points.refuse("a list of cells, such as [[1, 2], [8, 2]]");
  DraftPlace line{place.key.text};
  line.points.reserve(points.items.size());
  for (const TomlValue& point : points.items) line.points.push_back(centre_of(point.pair()));
  line.cells = box_round(line.points);
  return line;
}

DraftPlace read_place(const TomlValue& place, Diagnostics& errors) {
  if (place.kind == TomlKind::List) return {place.key.text, {place.pair(), place.pair()}};
  if (!place.is_table()) place.refuse("a cell such as [3, 4], or an area such as { from = [1, 1], to = [5, 4] }");
  if (const TomlValue* points = place.find("points")) return read_line(place, *points, errors);
  check_keys(place, {"from", "to", "terrain"}, errors);
  const std::array corners{centre_of(place.require("from").pair()), centre_of(place.require("to").pair())};
  return {place.key.text, box_round(corners)};
}

// The scenario's own places take their names from those in the map's file.
void add_places(std::span<const TomlValue* const> places, const Terrains& terrains, MapDraft& draft,
                Diagnostics& errors) {
  std::set<std::string_view> names;
  for (const TomlValue* place : places) names.insert(place->key.text);
  for (DraftPlace& place : draft.places()) {
    if (names.contains(place.name)) place.name.clear();
  }
  std::int64_t painted = 0;
  for (const TomlValue* entry : places) {
    draft.add_place({entry->key.text});
    attempt(errors, [&] {
      DraftPlace place = read_place(*entry, errors);
      const auto [first, last] = place.cells;
      if (!draft.walls().contains(last)) {
        throw InputError(entry->text.where, fmt::format("the place '{}' lies outside the map, which is {} by {} cells",
                                                        place.name, draft.walls().width(), draft.walls().height()));
      }
      draft.places().back() = std::move(place);
      const TomlValue* terrain = entry->is_table() ? entry->find("terrain") : nullptr;
      if (terrain == nullptr) return;
      painted += std::int64_t{last.x - first.x + 1} * (last.y - first.y + 1);
      if (painted > kMaxPaintedByPlaces) {
        throw InputError(entry->text.where, fmt::format("areas with a terrain cover more than the limit of {} cells",
                                                        kMaxPaintedByPlaces));
      }
      draft.overwrite({first, last}, find_terrain(terrains, terrain->string()));
    });
  }
}

}  // namespace

void apply_request(const Request& request, MapChoice& choice) {
  if (request.layer && !request.walls.empty()) throw InputError("give --layer or --walls, not both");
  if (request.level) choice.level = {*request.level};
  if (!request.layer && request.walls.empty()) return;
  choice.layer = {request.layer.value_or("")};
  choice.walls.reset();
  if (request.layer) return;
  choice.walls.emplace();
  for (const std::string& name : request.walls) choice.walls->push_back({name});
}

void read_map_section(const Sections& sections, const Request& request, Files& files, program::Scenario& scenario,
                      Diagnostics& errors) {
  const MapChoice choice{.terrains = read_terrains(sections.terrains, errors), .rules = scenario.rules};
  attempt(errors, [&] {
    MapDraft draft = choose_map(sections.map, choice, request, files, errors);
    add_places(sections.places, choice.terrains, draft, errors);
    scenario.warnings.insert(scenario.warnings.end(), draft.warnings.begin(), draft.warnings.end());
    scenario.walls_taken = draft.walls_taken;
    scenario.map = std::make_shared<program::Map>(draft.finish());
  });
}

}  // namespace npcsim::load
