// A Tiled map's objects as places and plain objects.
#pragma once

#include "load/map_draft.hpp"
#include "load/tiled/document.hpp"

namespace npcsim::load::tiled {

// From the screen to the map's cells.
struct Frame {
  Projection projection;
  Vector grid_offset;  // where the walls' grid lies on the screen
  Vector origin;       // Tiled's own coordinates of cell (0, 0)

  Vector cells_of(Vector screen) const { return projection.screen_to_grid(screen - grid_offset) - origin; }
  Shape cells_of(const Shape& shape) const {
    return shape.moved([&](Vector point) { return cells_of(point); });
  }
};

// `as_rules1` keeps the cells and names of the places that rules 1 knew.
void add_objects(const Document& document, const Frame& frame, bool as_rules1, MapDraft& draft);

}  // namespace npcsim::load::tiled
