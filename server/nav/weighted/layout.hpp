// All that is prepared from one grid of costs and can be repaired when they change.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "nav/regions.hpp"
#include "nav/weighted/cost_grid.hpp"
#include "nav/weighted/pruning.hpp"

namespace npcsim::nav {

class WeightedLayout {
 public:
  explicit WeightedLayout(CostGrid costs);

  const CostGrid& costs() const { return costs_; }
  const Grid& grid() const { return grid_; }
  const Regions& regions() const { return regions_; }
  const Pruning& pruning() const { return pruning_; }
  // Of any open cell.
  CellCost lowest_cost() const { return lowest_cost_; }

  // For a cell on the map.
  void set_cost(Cell cell, CellCost cost);

  std::size_t memory_bytes() const;

 private:
  void find_lowest_cost();

  CostGrid costs_;
  Grid grid_;
  Regions regions_;
  Pruning pruning_;
  std::vector<std::uint32_t> cells_by_cost_;
  CellCost lowest_cost_ = 1;
};

}  // namespace npcsim::nav
