// Fuzzes the readers of text, Moving AI and Tiled maps, and of .scen files.
#include "fuzz/support.hpp"
#include "fuzz/targets.hpp"
#include "load/map_file.hpp"
#include "load/scen_file.hpp"

namespace npcsim::fuzz {
namespace {

void check_map(const program::Map& loaded) {
  const nav::Grid& walls = loaded.walls;
  require(walls.width() > 0 && walls.height() > 0, "a map has cells");
  require(walls.width() <= kMaxMapSide && walls.height() <= kMaxMapSide, "a map is within the limit");
  for (const program::Place& place : loaded.places) {
    require(walls.contains(place.cells.first) && walls.contains(place.cells.last), "places lie on the map");
  }
}

}  // namespace

bool map(std::string_view input) {
  auto bundle = split_files(input, {"map", "tiles.tsx", "object.tx"});
  load::Files files(bundle, load::Files::Reach::BundleOnly);
  return accepts([&] { check_map(load::load_map(files, {.path = "map"})); }) ||
         accepts([&] { load::read_scen(files.read("map", {})); });
}

}  // namespace npcsim::fuzz
