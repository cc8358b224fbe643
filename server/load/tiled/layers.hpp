// A map's layers out of their groups.
#pragma once

#include <string>
#include <vector>

#include "load/tiled/properties.hpp"

namespace npcsim::load::tiled {

struct Layer {
  const Element* element = nullptr;
  std::string path;                            // "group/name"
  Vector offset;                               // on the screen, its groups' included
  WallLikeness likeness = WallLikeness::None;  // by its name, class, properties or groups
  bool is_overhead = false;

  std::string_view name() const { return element->text("name"); }
  bool has_tiles() const { return element->kind == "layer"; }
};

// Of tiles and of objects, from the bottom up.
std::vector<Layer> find_layers(const Element& map);

// Those of tiles or else of objects: by their path, else by their own name, else by either in any letter case.
std::vector<const Layer*> layers_called(const std::vector<Layer>& layers, const std::string& name, bool of_tiles);

}  // namespace npcsim::load::tiled
