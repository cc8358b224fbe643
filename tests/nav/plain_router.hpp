// The rules of docs/routes.md, followed word for word and without haste. It shares no code with the navigator.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "nav/grid.hpp"

namespace npcsim::nav {

// Tests each cell of the line's box with `touches`.
bool plainly_clear(const Grid& grid, Point a, Point b, bool ignore_ends = false);

// All routes to one goal.
class PlainRouter {
 public:
  PlainRouter(Grid grid, Cell goal);

  std::optional<double> length(Cell from) const;
  // Empty if there is no way.
  std::vector<Point> route(Point from, Point to) const;

 private:
  bool can_step(Cell from, Cell step) const;
  std::size_t index(Cell cell) const {
    return static_cast<std::size_t>(std::ptrdiff_t{cell.y} * grid_.width() + cell.x);
  }
  std::vector<Cell> path(Cell from) const;

  Grid grid_;
  Cell goal_;
  std::vector<double> lengths_;
};

}  // namespace npcsim::nav
