#include "nav/weighted/layout.hpp"

#include <utility>

namespace npcsim::nav {
namespace {

Grid cells_with_a_cost(const CostGrid& costs) {
  Grid grid(costs.width(), costs.height(), false);
  for (Cell cell; cell.y < costs.height(); ++cell.y) {
    for (cell.x = 0; cell.x < costs.width(); ++cell.x) grid.open_cells(cell.x, cell.y, costs.at(cell) != 0 ? 1 : 0);
  }
  return grid;
}

}  // namespace

WeightedLayout::WeightedLayout(CostGrid costs)
    : costs_(std::move(costs)),
      grid_(cells_with_a_cost(costs_)),
      regions_(grid_),
      pruning_(costs_),
      cells_by_cost_(kHighestCost + 1) {
  for (std::size_t i = 0; i < costs_.size(); ++i) ++cells_by_cost_[costs_.at(static_cast<CostGrid::Index>(i))];
  find_lowest_cost();
}

void WeightedLayout::set_cost(Cell cell, CellCost cost) {
  --cells_by_cost_[costs_.at(cell)];
  ++cells_by_cost_[cost];
  find_lowest_cost();
  costs_.set(cell, cost);
  pruning_.repair(costs_, cell);
  if (grid_.open(cell) == (cost != 0)) return;
  grid_.set_open(cell, cost != 0);
  regions_.repair(grid_, cell);
}

void WeightedLayout::find_lowest_cost() {
  lowest_cost_ = 1;
  while (lowest_cost_ < kHighestCost && cells_by_cost_[lowest_cost_] == 0) ++lowest_cost_;
}

std::size_t WeightedLayout::memory_bytes() const {
  return costs_.memory_bytes() + grid_.memory_bytes() + regions_.memory_bytes() + pruning_.memory_bytes();
}

}  // namespace npcsim::nav
