// A view's ground for bodies more than one cell wide: a cell is open where the whole square round it is.
#pragma once

#include <cstdint>

#include "nav/ground.hpp"

namespace npcsim::nav {

// A square of even size has its extra column on the right and its extra row below.
class WideGround {
 public:
  WideGround(const View& plain, std::int32_t size, const PreparedMap& prepared);

  const View& view() const { return ground_.view(); }
  // For each changed cell, once the plain view has seen them all.
  void follow(Cell changed);
  void commit();

 private:
  Ground erode(const PreparedMap& prepared) const;
  // Bit i, for i below 32, tells whether the square round (x + i, y) is open.
  std::uint32_t open_squares(std::int32_t x, std::int32_t y) const;
  TerrainId terrain_of(Cell open_cell) const;

  const View& plain_;
  std::int32_t size_;
  TerrainTable terrains_;  // ground, wall, and one for each other cost
  Ground ground_;
};

}  // namespace npcsim::nav
