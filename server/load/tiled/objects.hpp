// A map's objects, with their templates and tiles behind them, where Tiled shows them.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "load/tiled/layers.hpp"
#include "load/tiled/tilesets.hpp"

namespace npcsim::load::tiled {

// Its shapes are on the screen.
struct Object {
  const Element* element = nullptr;
  std::size_t layer = 0;
  std::string_view name;
  std::string_view kind;  // its class, or its tile's
  Shape outline;
  bool has_points = false;  // a polygon or a polyline
  const Tile* tile = nullptr;
  std::vector<Shape> tile_shapes;  // what its tile blocks
  std::vector<Property> properties;
  Solidity solidity = Solidity::Unsaid;  // by its properties, or its tile's
  Shape rules1_outline;                  // without points unless rules 1 made a place of it

  bool is_solid() const {
    return solidity == Solidity::Solid || (solidity == Solidity::Unsaid && tile != nullptr && tile->is_solid());
  }
  bool is_walkable() const { return solidity == Solidity::NotSolid || solidity == Solidity::Walkable; }
  bool can_block() const { return (tile != nullptr || outline.form != Shape::Form::Dot) && !is_walkable(); }
};

// In the file's order, and without texts.
std::vector<Object> find_objects(const std::vector<Layer>& layers, const Projection& projection,
                                 const Tilesets& tilesets, ExternalFiles& externals);

}  // namespace npcsim::load::tiled
