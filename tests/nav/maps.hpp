// Drawn and random maps for the tests of this layer.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <ostream>
#include <string>
#include <string_view>

#include "core/hash.hpp"
#include "nav/grid.hpp"

namespace npcsim {

inline void PrintTo(Cell cell, std::ostream* out) { *out << "cell " << cell.x << "," << cell.y; }
inline void PrintTo(Point point, std::ostream* out) {
  *out << "(" << to_double(point.x) << ", " << to_double(point.y) << ")";
}

}  // namespace npcsim

namespace npcsim::nav {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : seed_(seed) {}

  std::int32_t below(std::int32_t bound) {
    return static_cast<std::int32_t>(draw_below(combine(scramble(seed_), ++draws_), static_cast<std::uint64_t>(bound)));
  }
  std::int32_t between(std::int32_t low, std::int32_t high) { return low + below(high - low + 1); }
  Cell cell(const Grid& grid) { return {below(grid.width()), below(grid.height())}; }
  // Perhaps off the map.
  Cell cell_near(Cell cell, std::int32_t reach) {
    return {cell.x + between(-reach, reach), cell.y + between(-reach, reach)};
  }
  // Often on a border, or in the centre.
  Point point_in(Cell cell);

 private:
  std::uint64_t seed_;
  std::uint64_t draws_ = 0;
};

// '#' is blocked.
Grid drawn_grid(std::initializer_list<std::string_view> rows);

// By the seed: noise, blocks, thin walls with gaps, or diagonal walls, in sizes round those of a word and a tile.
Grid random_grid(std::uint64_t seed);

}  // namespace npcsim::nav
