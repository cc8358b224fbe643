// A map's layers out of their groups, and which of them holds the walls.
#pragma once

#include <string>
#include <vector>

#include "load/tiled/element.hpp"
#include "load/tiled/projection.hpp"

namespace npcsim::load::tiled {

struct Layer {
  const Element* element = nullptr;
  std::string path;  // "group/name"
  Vector offset;     // on the screen, its groups' included
};

struct Layers {
  std::vector<Layer> of_tiles;
  std::vector<Layer> of_objects;
};

Layers find_layers(const Element& map);

// Null if only solid tiles block. Throws InputError, listing the layers, where it would have to guess.
const Layer* find_wall_layer(const Element& map, const Layers& layers, const SourceText& name, bool has_solid_tiles);

}  // namespace npcsim::load::tiled
