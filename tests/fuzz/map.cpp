// Fuzzes the readers of text, Moving AI, Tiled, LDtk and PNG maps, and of .scen files and spawn tables.
#include "fuzz/support.hpp"
#include "fuzz/targets.hpp"
#include "load/map_file.hpp"
#include "load/png_map.hpp"
#include "load/scen_file.hpp"
#include "load/spawn_sheet.hpp"

namespace npcsim::fuzz {
namespace {

void check_map(const program::Map& loaded) {
  const nav::Grid& walls = loaded.walls;
  require(walls.width() > 0 && walls.height() > 0, "a map has cells");
  require(walls.width() <= kMaxMapSide && walls.height() <= kMaxMapSide, "a map is within the limit");
  const std::size_t places = loaded.places.size() + loaded.unnamed_places.size();
  for (program::PlaceId place = 0; place < places; ++place) {
    const CellBox cells = loaded.cells_of(place);
    require(walls.contains(cells.first) && walls.contains(cells.last), "places lie on the map");
    for (const Point point : loaded.points_of(place)) require(walls.contains(cell_of(point)), "lines lie on the map");
  }
  for (const program::MapObject& object : loaded.objects) {
    require(walls.contains(cell_of(object.position)), "objects lie on the map");
    require(!object.area || *object.area < places, "an object's area is a place");
    for (const program::ObjectProperty& property : object.properties) {
      require(
          property.type != program::ObjectProperty::Type::Place || static_cast<std::size_t>(property.value) < places,
          "a reference is to a place");
    }
  }
  if (loaded.cells.empty()) return;
  require(std::ssize(loaded.cells) == std::int64_t{walls.width()} * walls.height(), "each cell has a terrain");
  auto terrain = loaded.cells.begin();
  for (Cell cell; cell.y < walls.height(); ++cell.y) {
    for (cell.x = 0; cell.x < walls.width(); ++cell.x)
      require(loaded.terrains.at(*terrain++).traits.walk == walls.open(cell), "walls agree with the terrain");
  }
}

// With a key for each format.
load::MapChoice choice_with_legend() {
  load::MapChoice choice{.path = "map", .is_stand_in = true};
  choice.terrains.push_back({"water", {.walk = false}});
  choice.terrains.push_back({"mud", {.cost = 40}});
  choice.legend = {{{"~"}, 2}, {{" "}, 3}, {{"g"}, 0, "goblin"}, {{"#0000ff"}, 2}, {{"2"}, 3}, {{"set:0"}, 3}};
  return choice;
}

}  // namespace

bool map(std::string_view input) {
  auto bundle = split_files(input, {"map", "tiles.tsx", "object.tx"});
  if (load::is_png(input)) bundle = {{"map", std::string(input)}};  // it may hold the byte that divides files
  load::Files files(bundle, load::Files::Reach::BundleOnly);
  bool is_map = false;
  for (const load::MapChoice& choice :
       {load::MapChoice{.path = "map"}, {.path = "map", .rules = 1}, choice_with_legend()})
    is_map |= accepts([&] { check_map(load::load_map(files, choice)); });
  accepts([&] { load::read_spawn_sheet(files.read("map", {})); });
  return is_map || accepts([&] { load::read_scen(files.read("map", {})); });
}

}  // namespace npcsim::fuzz
