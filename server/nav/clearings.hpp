// The tiles of the map that have no wall in or beside them. Through those, a long line is known to be clear from one
// bit a tile.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "nav/grid.hpp"
#include "nav/line.hpp"

namespace npcsim::nav {

class Clearings {
 public:
  explicit Clearings(const Grid& grid)
      : tiles_((grid.width() + kSide - 1) / kSide, (grid.height() + kSide - 1) / kSide) {
    survey(grid, {}, {grid.width(), grid.height()});
  }

  // After that cell changed.
  void repair(const Grid& grid, Cell cell) { survey(grid, {cell.x - 1, cell.y - 1}, {cell.x + 1, cell.y + 1}); }

  // For points on the map. A short line is not looked at, since testing its cells is as quick.
  bool hold_long_line(Point a, Point b) const {
    return std::abs(a.y - b.y) > to_fixed(kSide) &&
           clear_line(tiles_, {a.x / kSide, a.y / kSide}, {b.x / kSide, b.y / kSide});
  }

  std::size_t memory_bytes() const { return tiles_.memory_bytes(); }

 private:
  static constexpr std::int32_t kSide = 32;

  void survey(const Grid& grid, Cell first, Cell last) {
    for (std::int32_t y = first.y / kSide; y <= last.y / kSide && y < tiles_.height(); ++y) {
      for (std::int32_t x = first.x / kSide; x <= last.x / kSide && x < tiles_.width(); ++x) {
        tiles_.set_open({x, y}, is_clearing(grid, {x, y}));
      }
    }
  }

  // The ring of cells round the tile covers the rounding of a line's ends.
  static bool is_clearing(const Grid& grid, Cell tile) {
    const std::int32_t left = std::max(tile.x * kSide - 1, 0);
    const std::uint64_t columns = low_bits(std::min((tile.x + 1) * kSide + 1, grid.width()) - left);
    const std::int32_t bottom = std::min((tile.y + 1) * kSide + 1, grid.height());
    for (std::int32_t y = std::max(tile.y * kSide - 1, 0); y < bottom; ++y) {
      if ((~grid.bits(left, y) & columns) != 0) return false;
    }
    return true;
  }

  Grid tiles_;
};

}  // namespace npcsim::nav
