// `npcsim map`: shows a map as the simulation sees it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>

#include "cli/args/map_input.hpp"
#include "cli/command.hpp"
#include "cli/report/formats.hpp"
#include "core/text.hpp"
#include "load/map_picture.hpp"
#include "os/output.hpp"

namespace npcsim::cli {
namespace {

std::string map_row(const nav::Grid& walls, std::int32_t y) {
  std::string row;
  for (std::int32_t x = 0; x < walls.width(); ++x) row += walls.open({x, y}) ? '.' : '#';
  return row;
}

void print_map_rows(const nav::Grid& walls) {
  for (std::int32_t y = 0; y < walls.height(); ++y) os::standard_output().print("{}\n", map_row(walls, y));
}

std::string point_json(Point point) { return fmt::format("[{}, {}]", format_fixed(point.x), format_fixed(point.y)); }

JsonObject& add_place_json(JsonObject& json, const program::Map& map, program::PlaceId place) {
  const auto [first, last] = map.cells_of(place);
  json.raw("from", fmt::format("[{}, {}]", first.x, first.y)).raw("to", fmt::format("[{}, {}]", last.x, last.y));
  std::vector<std::string> points(map.points_of(place).size());
  std::ranges::transform(map.points_of(place), points.begin(), point_json);
  return points.empty() ? json : json.raw("points", json_array(points));
}

std::string place_json(const program::Map& map, program::PlaceId place) {
  JsonObject json;
  return add_place_json(json, map, place).str();
}

std::string property_json(const program::Map& map, const program::ObjectProperty& property) {
  using Type = program::ObjectProperty::Type;
  if (property.type == Type::Number) return format_fixed(property.value);
  if (property.type == Type::Boolean) return property.value != 0 ? "true" : "false";
  if (property.type == Type::Place) return place_json(map, static_cast<program::PlaceId>(property.value));
  return property.type == Type::Text ? json_text(property.text) : "null";
}

std::string objects_json(const program::Map& map) {
  std::vector<std::string> objects;
  objects.reserve(map.objects.size());
  for (const program::MapObject& object : map.objects) {
    JsonObject properties;
    for (const auto& property : object.properties) properties.raw(property.name, property_json(map, property));
    JsonObject json;
    json.text("name", object.name).text("class", object.kind).raw("at", point_json(object.position));
    json.raw("area", object.area ? place_json(map, *object.area) : "null");
    objects.push_back(json.object("properties", properties).str());
  }
  return json_array(objects);
}

// The terrains' names, and rows of numbers that count through them.
JsonObject terrain_json(const program::Map& map) {
  std::vector<std::string> names;
  names.reserve(map.terrains.size());
  for (const program::TerrainKind& kind : map.terrains) names.push_back(json_text(kind.name));
  std::vector<std::string> rows;
  const auto width = static_cast<std::size_t>(map.walls.width());
  for (std::span rest(map.cells); !rest.empty(); rest = rest.subspan(width))
    rows.push_back(fmt::format("[{}]", fmt::join(rest.first(width), ", ")));
  return JsonObject().raw("names", json_array(names)).raw("rows", json_array(rows));
}

void print_map_json(const program::Map& map) {
  std::vector<std::string> rows;
  rows.reserve(static_cast<std::size_t>(map.walls.height()));
  for (std::int32_t y = 0; y < map.walls.height(); ++y) rows.push_back(json_text(map_row(map.walls, y)));
  std::vector<std::string> places;
  for (program::PlaceId place = 0; place < map.places.size(); ++place) {
    JsonObject json;
    places.push_back(add_place_json(json.text("name", map.places[place].name), map, place).str());
  }
  JsonObject json;
  json.whole("width", map.walls.width()).whole("height", map.walls.height());
  json.raw("rows", json_array(rows)).raw("places", json_array(places));
  if (!map.objects.empty()) json.raw("objects", objects_json(map));
  if (!map.cells.empty()) json.object("terrain", terrain_json(map));
  os::standard_output().print("{}\n", json.str());
}

void print_map_places(const program::Map& map) {
  for (program::PlaceId place = 0; place < map.places.size(); ++place) {
    const auto [first, last] = map.cells_of(place);
    const std::span<const Point> points = map.points_of(place);
    os::standard_output().print("{}: {}", printable(map.places[place].name), points.empty() ? "" : "line");
    for (const Point point : points) os::standard_output().print(" {},{}", cell_of(point).x, cell_of(point).y);
    if (points.empty()) os::standard_output().print("{},{}", first.x, first.y);
    if (points.empty() && last != first) os::standard_output().print(" to {},{}", last.x, last.y);
    os::standard_output().write("\n");
  }
}

class MapCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.summary("Print a map as rows of . (open) and # (blocked)");
    usage.positional("FILE", path_, "Rows of text, a Moving AI, Tiled or LDtk map, a PNG, or a scenario");
    usage.text("--map FILE", options_.map, "With a scenario: read this map by its settings");
    declare_map_reading(usage, options_);
    usage.text("--picture FILE", picture_path_, "Draw walls, terrain, places, lines and objects as a PNG instead");
    usage.flag("--places", places_, "Print the named places, areas and lines instead, with their cells");
    declare_json(usage, json_);
    declare_idle_options(usage, {"--seed N", "--ticks N", "--threads N"});
    usage.example("npcsim map castle.tmx --walls rocks --walls pond", "See which cells block");
    usage.example("npcsim map tag --picture tag.png", "Draw a scenario's map, with a key");
    usage.example("npcsim map castle.tmx --places", "See where the map's named objects lie");
  }

  Exit run() override {
    const load::Loaded loaded =
        names_scenario(path_) ? load_uncompiled(path_, options_) : load_bare_map(path_, options_);
    const program::Map& map = *loaded.scenario.map;
    log_walls_taken(loaded.scenario);
    if (!picture_path_.empty()) {
      require_safe_outputs(loaded.bundle, {picture_path_});
      os::write_whole_file(picture_path_, load::draw_map(map));
    }
    if (json_) {
      print_map_json(map);
    } else if (places_) {
      print_map_places(map);
    } else if (picture_path_.empty()) {
      print_map_rows(map.walls);
    }
    return Exit::Ok;
  }

 private:
  std::string path_;
  ScenarioOptions options_;
  std::string picture_path_;
  bool places_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_map_command() { return std::make_unique<MapCommand>(); }

}  // namespace npcsim::cli
