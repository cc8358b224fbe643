// The first step of every cell's path to one goal.
#pragma once

#include <cstddef>
#include <vector>

#include "nav/weighted/flood.hpp"

namespace npcsim::nav {

class WeightedField {
 public:
  // For an open goal.
  WeightedField(const WeightedLayout& layout, Cell goal) : goal_(layout.costs().index(goal)) {
    const CostGrid& costs = layout.costs();
    CostFlood flood;
    flood.begin(costs, layout.lowest_cost(), {{0, goal_}});
    flood.run_pruned(layout);
    steps_.resize(costs.size());
    for (std::size_t i = 0; i < steps_.size(); ++i) steps_[i] = flood.toward(static_cast<CostGrid::Index>(i));
  }

  // These two are for a cell that is connected to the goal, and is not the goal.
  Cell next_turn(const CostGrid& costs, Cell from) const {
    CostGrid::Index cell = costs.index(from);
    const Direction direction = step(cell);
    std::int32_t steps = 0;
    for (; cell != goal_ && step(cell) == direction; ++steps) cell += costs.offset(direction);
    return moved(from, direction, steps);
  }

  Cost path_cost(const CostGrid& costs, Cell from) const {
    Cost cost = 0;
    for (CostGrid::Index cell = costs.index(from); cell != goal_; cell += costs.offset(step(cell)))
      cost += costs.step_cost(cell, step(cell));
    return cost;
  }

  std::size_t memory_bytes() const { return steps_.size(); }

 private:
  Direction step(CostGrid::Index cell) const { return steps_[static_cast<std::size_t>(cell)]; }

  CostGrid::Index goal_;
  std::vector<Direction> steps_;
};

}  // namespace npcsim::nav
