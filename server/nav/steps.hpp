// The eight steps between cells, their order of preference and their exact costs.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "core/geometry.hpp"
#include "nav/grid.hpp"

namespace npcsim::nav {

// Of the steps that begin a shortest path, a route takes the first in this order. Users' hashes depend on it.
enum Direction : std::uint8_t { East, South, West, North, SouthEast, SouthWest, NorthWest, NorthEast };

inline constexpr std::array<Direction, 4> kStraights{East, South, West, North};
inline constexpr std::array<Cell, 8> kSteps{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};

using Directions = unsigned;  // a bit for each
inline constexpr Directions kAllDirections = 0xFF;
constexpr Directions only(Direction direction) { return 1U << direction; }

// The preferred one of some.
constexpr Direction first_of(Directions directions) { return static_cast<Direction>(std::countr_zero(directions)); }

constexpr Direction opposite(Direction direction) { return static_cast<Direction>(direction ^ 2); }
constexpr bool is_diagonal(Direction direction) { return direction >= SouthEast; }
// A straight direction, turned clockwise.
constexpr Direction turned(Direction straight, int quarters) {
  return static_cast<Direction>((straight + quarters) & 3);
}
// The diagonal that lies clockwise of a straight direction, and the straight direction of which that is so.
constexpr Direction diagonal_after(Direction straight) { return static_cast<Direction>(straight + SouthEast); }
constexpr Direction straight_before(Direction diagonal) { return static_cast<Direction>(diagonal - SouthEast); }

constexpr Cell moved(Cell cell, Direction direction, std::int32_t steps = 1) {
  return {cell.x + kSteps[direction].x * steps, cell.y + kSteps[direction].y * steps};
}

// The cell and its neighbours.
constexpr std::array<Cell, 9> square_round(Cell centre) {
  std::array<Cell, 9> cells{};
  for (std::int32_t i = 0; i < 9; ++i)
    cells[static_cast<std::size_t>(i)] = {centre.x + i % 3 - 1, centre.y + i / 3 - 1};
  return cells;
}

// The ratio of these two is so near to the root of 2 that their sums order all paths on any map as true lengths do.
using Cost = std::int64_t;
inline constexpr Cost kStraightCost = 1'311'738'121;
inline constexpr Cost kDiagonalCost = 1'855'077'841;
inline constexpr Cost kNoWay = (Cost{1} << 60) - 1;  // above the cost of any path

// The cost between two cells with no wall in the way.
inline Cost octile_cost(Cell a, Cell b, Cost straight = kStraightCost, Cost diagonal = kDiagonalCost) {
  const std::int32_t dx = std::abs(a.x - b.x);
  const std::int32_t dy = std::abs(a.y - b.y);
  return (dx + dy) * straight - std::min(dx, dy) * (2 * straight - diagonal);
}

// Steps in one direction.
struct Run {
  Direction direction;
  std::int32_t steps;
};

// How the way from one cell to another begins if it takes its straight steps first, then its diagonal ones.
inline Run first_run(Cell from, Cell to) {
  const std::int32_t dx = to.x - from.x;
  const std::int32_t dy = to.y - from.y;
  const std::int32_t excess = std::abs(dx) - std::abs(dy);
  if (excess > 0) return {dx > 0 ? East : West, excess};
  if (excess < 0) return {dy > 0 ? South : North, -excess};
  if (dy > 0) return {dx > 0 ? SouthEast : SouthWest, dy};
  return {dx > 0 ? NorthEast : NorthWest, -dy};
}

// The diagonal steps of that way.
inline Run diagonal_run(Cell from, Cell to) {
  const std::int32_t dx = to.x - from.x;
  const std::int32_t dy = to.y - from.y;
  const int quarter = static_cast<int>(dy < 0) * 2 + static_cast<int>((dx < 0) != (dy < 0));
  return {static_cast<Direction>(SouthEast + quarter), std::min(std::abs(dx), std::abs(dy))};
}

// A path of steps, as its first cell, each cell where it changes direction, and its last cell if that is another.
using Turns = std::vector<Cell>;

// Which of a cell's neighbours are open.
class Surroundings {
 public:
  static constexpr unsigned kKinds = 512;

  constexpr explicit Surroundings(unsigned kind) : kind_(kind) {}
  // The cell must be on the map.
  Surroundings(const Grid& grid, Cell cell)
      : kind_(static_cast<unsigned>((grid.bits(cell.x - 1, cell.y - 1) & 7) | (grid.bits(cell.x - 1, cell.y) & 7) << 3 |
                                    (grid.bits(cell.x - 1, cell.y + 1) & 7) << 6)) {}

  constexpr unsigned kind() const { return kind_; }
  constexpr bool open(Direction side) const { return (kind_ >> (4 + kSteps[side].x + 3 * kSteps[side].y) & 1) != 0; }

  constexpr bool can_step(Direction direction) const {
    return open(direction) && (!is_diagonal(direction) || sides_open(direction));
  }

  // Whether a wall's corner juts out on that diagonal, so that paths bend round it here.
  constexpr bool corner_at(Direction diagonal) const { return !open(diagonal) && sides_open(diagonal); }

 private:
  constexpr bool sides_open(Direction diagonal) const {
    return open(straight_before(diagonal)) && open(turned(straight_before(diagonal), 1));
  }

  unsigned kind_;  // the three rows of three cells
};

}  // namespace npcsim::nav
