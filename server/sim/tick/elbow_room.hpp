// Where the bodies of the [[spawn]] rows have been put, and the nearest spot that is still free for another.
#pragma once

#include <deque>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "nav/grid.hpp"
#include "sim/tick/cell_picker.hpp"

namespace npcsim::sim {

class ElbowRoom {
 public:
  bool is_free(Point place, std::int32_t radius) const;
  // It is free, and touches no wall either.
  bool fits(const nav::Grid& open, Point place, std::int32_t radius) const;
  void take(Point place, std::int32_t radius);

 private:
  struct Disc {
    Point centre;
    std::int32_t radius;
  };

  std::unordered_multimap<std::uint32_t, Disc> discs_;  // by each cell that their box meets
};

// Offers the spots of an area's cells in reading order, and then those of the open cells round it, the nearest first.
class Overflow {
 public:
  // The first that fits. Spots that it has passed can never fit again.
  std::optional<Point> next(const nav::Grid& open, const CellPicker& area, const ElbowRoom& room, std::int32_t radius);

 private:
  std::deque<Cell> cells_;
  std::unordered_set<std::uint32_t> seen_;
};

}  // namespace npcsim::sim
