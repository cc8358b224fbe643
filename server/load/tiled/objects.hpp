// Named objects, on the tiles where Tiled shows them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "load/tiled/layers.hpp"
#include "load/tiled/tilesets.hpp"

namespace npcsim::load::tiled {

// In Tiled's own tile coordinates, which may be negative or huge. `right` and `bottom` lie outside.
struct TileBox {
  std::int64_t left = 0;
  std::int64_t top = 0;
  std::int64_t right = 0;
  std::int64_t bottom = 0;
};

struct NamedBox {
  std::string name;
  TileBox tiles;
};

// `grid_offset` is where the walls' grid lies on the screen.
std::vector<NamedBox> find_named_objects(const std::vector<Layer>& layers, Vector grid_offset,
                                         const Projection& projection, const Tilesets& tilesets,
                                         ExternalFiles& externals);

}  // namespace npcsim::load::tiled
