// `npcsim map`: shows a map as the simulation sees it.
#include <string>

#include "cli/command.hpp"
#include "cli/formats.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "core/text.hpp"
#include "load/map_file.hpp"

namespace npcsim::cli {
namespace {

std::string map_row(const nav::Grid& walls, std::int32_t y) {
  std::string row;
  for (std::int32_t x = 0; x < walls.width(); ++x) row += walls.open({x, y}) ? '.' : '#';
  return row;
}

void print_map_rows(const nav::Grid& walls) {
  for (std::int32_t y = 0; y < walls.height(); ++y) standard_output().print("{}\n", map_row(walls, y));
}

void print_map_json(const program::Map& map) {
  std::vector<std::string> rows;
  rows.reserve(static_cast<std::size_t>(map.walls.height()));
  for (std::int32_t y = 0; y < map.walls.height(); ++y) rows.push_back(json_text(map_row(map.walls, y)));
  std::vector<std::string> places;
  for (const program::Place& place : map.places) {
    const auto [first, last] = place.cells;
    JsonObject json;
    json.text("name", place.name).raw("from", fmt::format("[{}, {}]", first.x, first.y));
    places.push_back(json.raw("to", fmt::format("[{}, {}]", last.x, last.y)).str());
  }
  JsonObject json;
  json.whole("width", map.walls.width()).whole("height", map.walls.height());
  standard_output().print("{}\n", json.raw("rows", json_array(rows)).raw("places", json_array(places)).str());
}

void print_map_places(const std::vector<program::Place>& places) {
  for (const program::Place& place : places) {
    const auto [first, last] = place.cells;
    standard_output().print("{}: {},{}", printable(place.name), first.x, first.y);
    if (last != first) standard_output().print(" to {},{}", last.x, last.y);
    standard_output().write("\n");
  }
}

class MapCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.summary("Print a map as rows of . (open) and # (blocked)");
    usage.positional("FILE", path_, "Rows of text, a Moving AI .map, or a Tiled .tmx, .tmj or .json");
    declare_layer(usage, layer_);
    usage.flag("--places", places_, "Print the named places and areas instead, with their cells");
    declare_json(usage, json_);
    declare_idle_options(usage, {"--seed N", "--ticks N", "--threads N"});
    usage.example("npcsim map castle.tmx --layer walls", "See which cells block");
    usage.example("npcsim map castle.tmx --places", "See where the map's named objects lie");
  }

  Exit run() override {
    const program::Map map = load::load_map(path_, layer_);
    if (json_) {
      print_map_json(map);
    } else if (places_) {
      print_map_places(map.places);
    } else {
      print_map_rows(map.walls);
    }
    return Exit::Ok;
  }

 private:
  std::string path_;
  std::string layer_;
  bool places_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_map_command() { return std::make_unique<MapCommand>(); }

}  // namespace npcsim::cli
