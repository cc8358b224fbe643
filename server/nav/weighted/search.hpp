// Cheapest paths over ground of different costs, by A* from the goal to the start.
//
// Each cell keeps the preferred first step of its cheapest ways, and entries that could only tie are taken too. So
// neither the order of the search nor the quality of its estimates can change a route.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "nav/bucket_queue.hpp"
#include "nav/cell_table.hpp"
#include "nav/corners.hpp"
#include "nav/weighted/cell_landmarks.hpp"

namespace npcsim::nav {

class WeightedSearch {
 public:
  // For two different, connected cells. Gives the path's cost, or kNoWay if that is above `limit`.
  Cost find(const WeightedLayout& layout, const CellLandmarks& landmarks, const CellLandmarks::Discounts& discounts,
            Cell from, Cell to, Cost limit, Turns& turns);
  // How many entries the last search made.
  std::size_t work() const { return entries_.size(); }

 private:
  // A way from a cell: its cost, its first direction and how far that leads. The lowest is the one to keep.
  using Way = std::uint64_t;

  struct Entry {
    Way way;
    PackedCell cell;
  };

  class Frontier;

  void read_path(Cell from, Cell to, Turns& turns) const;

  CellTable ways_;
  std::vector<Entry> entries_;
  BucketQueue queue_;
};

}  // namespace npcsim::nav
