// The walls that a body could touch in one step, each as a line that it must stay behind.
#pragma once

#include <cstdint>
#include <vector>

#include "nav/grid.hpp"
#include "sim/crowd/body.hpp"

namespace npcsim::sim {

struct NearWall {
  Point normal;  // toward the wall
  std::int32_t gap = 0;
};

// Quick, and false only if no blocked cell lies within `reach` of the place, which is on the map.
inline bool may_be_near_walls(const nav::Grid& open, Point place, std::int32_t reach) {
  const Cell first = cell_of({place.x - reach, place.y - reach});
  const Cell last = cell_of({place.x + reach, place.y + reach});
  if (first.y < 0 || last.y >= open.height()) return true;
  std::uint64_t rows = open.bits(first.x, first.y) & open.bits(first.x, last.y);
  for (std::int32_t y = first.y + 1; y < last.y; ++y) rows &= open.bits(first.x, y);
  return (~rows & nav::low_bits(last.x - first.x + 1)) != 0;
}

// Appends those with a gap below `step`. A body whose own cell is blocked gets a wall behind it, which drives it out:
// toward the nearest open side, or else through cells that are open on the `map` itself.
void find_near_walls(const nav::Grid& open, const nav::Grid& map, Point place, std::int32_t radius, std::int32_t step,
                     std::vector<NearWall>& walls);

}  // namespace npcsim::sim
