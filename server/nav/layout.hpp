// All that is prepared from one set of walls and can be repaired when they change.
#pragma once

#include <cstddef>
#include <utility>

#include "nav/clearings.hpp"
#include "nav/jump_graph.hpp"
#include "nav/regions.hpp"

namespace npcsim::nav {

struct Layout {
  explicit Layout(Grid grid) : clearings(grid), regions(grid), graph(std::move(grid)) {}

  const Walls& walls() const { return graph.scanner().walls(); }
  const Grid& grid() const { return walls().rows; }

  // For a cell on the map that is not so yet.
  void set_open(Cell cell, bool open) {
    graph.set_open(cell, open);
    clearings.repair(grid(), cell);
    regions.repair(grid(), cell);
  }

  std::size_t memory_bytes() const { return clearings.memory_bytes() + regions.memory_bytes() + graph.memory_bytes(); }

  Clearings clearings;
  Regions regions;
  JumpGraph graph;
};

}  // namespace npcsim::nav
