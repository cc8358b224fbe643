// Shapes, and the cells that they cover.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/function_ref.hpp"
#include "core/geometry.hpp"
#include "core/source.hpp"
#include "load/tiled/projection.hpp"

namespace npcsim::load::tiled {

struct Shape {
  enum class Form : std::uint8_t { Dot, Line, Polygon, Ellipse };

  Form form = Form::Dot;
  std::vector<Vector> points;  // at least one; for an ellipse, the corners of its box in turn

  template <class Move>
  Shape moved(const Move& move) const {
    Shape shape = *this;
    for (Vector& point : shape.points) point = move(point);
    return shape;
  }
};

Shape box_shape(Vector start, Vector size);

// Clockwise on the screen.
Vector rotated(Vector arm, double degrees);

// In whole cells, which may be negative or huge. `right` and `bottom` lie outside.
struct TileBox {
  std::int64_t left = 0;
  std::int64_t top = 0;
  std::int64_t right = 0;
  std::int64_t bottom = 0;
};

// The cells whose centres the upright box round the shape covers; if there are none, the one under its middle.
TileBox tiles_under(const Shape& shape);
// The cells that hold its points, and those between them.
TileBox tiles_round(const Shape& shape);
Vector middle_of(const Shape& shape);

// What lies within a map of that size.
std::optional<CellBox> cells_within(const TileBox& box, Cell map_size);
Point nearest_point_within(Vector position, Cell map_size);

class Rasteriser {
 public:
  Rasteriser(Cell map_size, Location where);

  // Visits the map's cells whose centres a shape covers. For a line, and a shape that covers no centre, it visits
  // those passed through. A cell may come twice. Throws InputError once all shapes together have taken too long.
  void cover(const Shape& shape, FunctionRef<void(Cell)> visit);

 private:
  bool fill_polygon(const Shape& shape, FunctionRef<void(Cell)> visit);
  bool fill_ellipse(const Shape& shape, FunctionRef<void(Cell)> visit);
  bool fill_span(std::int32_t y, double from, double to, FunctionRef<void(Cell)> visit);
  void trace(Vector from, Vector to, bool borders_count, FunctionRef<void(Cell)> visit);
  void spend(std::int64_t steps);

  Cell size_;
  Location where_;
  std::int64_t steps_left_;
};

}  // namespace npcsim::load::tiled
