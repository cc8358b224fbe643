// The rules of docs/routes.md for ground of different costs, followed word for word. It shares no code with the views.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "nav/grid.hpp"

namespace npcsim::nav {

struct PlainTerrain {
  Grid open;
  std::vector<std::int64_t> costs;  // of every cell's terrain, blocked or not: sixteenths, in reading order

  std::size_t index(Cell cell) const {
    return static_cast<std::size_t>(std::ptrdiff_t{cell.y} * open.width() + cell.x);
  }
  std::int64_t cost(Cell cell) const { return costs[index(cell)]; }
  // In sixteenths of a Fixed.
  std::int64_t line_cost(Point a, Point b) const;
};

// All routes to one goal. Where every terrain on the map that can be walked on costs the same, PlainRouter applies.
class PlainTerrainRouter {
 public:
  PlainTerrainRouter(PlainTerrain terrain, Cell goal);

  std::optional<Fixed> cost(Cell from) const;
  // The start, the centres of the path's first cell, turns and last cell, and the goal. Empty if there is no way.
  std::vector<Point> points(Point from, Point to) const;
  // Empty if there is no way.
  std::vector<Point> route(Point from, Point to) const;

 private:
  std::optional<std::int64_t> step_cost(Cell from, Cell step) const;
  std::int64_t cost_by(Cell from, Cell step) const;
  Cell first_step(Cell from) const;

  PlainTerrain terrain_;
  Cell goal_;
  std::vector<std::int64_t> to_goal_;
};

}  // namespace npcsim::nav
