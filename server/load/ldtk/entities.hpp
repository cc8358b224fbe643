// An LDtk level's entities as places and plain objects.
#pragma once

#include <span>

#include "load/map_draft.hpp"
#include "load/tiled/element.hpp"
#include "load/tiled/shapes.hpp"

namespace npcsim::load::ldtk {

// From a layer's own pixels to the map's cells.
struct LayerFrame {
  const tiled::Element* layer = nullptr;
  tiled::Vector offset;  // in pixels
  double own_grid = 1;
  double map_grid = 1;

  tiled::Vector cells_of(tiled::Vector pixels) const {
    return {(pixels.x + offset.x) / map_grid, (pixels.y + offset.y) / map_grid};
  }
  tiled::Shape box(tiled::Vector start, tiled::Vector size) const {
    return tiled::box_shape(start, size).moved([&](tiled::Vector point) { return cells_of(point); });
  }
};

tiled::Shape entity_box(const tiled::Element& entity, const LayerFrame& frame);

void add_entities(std::span<const LayerFrame> layers, MapDraft& draft);

}  // namespace npcsim::load::ldtk
