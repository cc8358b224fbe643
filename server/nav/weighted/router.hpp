// Routes over ground of different costs, which may change. A route depends on the costs, the start and the goal alone.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "nav/goal_fields.hpp"
#include "nav/scratch.hpp"
#include "nav/weighted/field.hpp"
#include "nav/weighted/landmark_upkeep.hpp"

namespace npcsim::nav {

// The first costs and their landmarks, which all routers of one map and table share. Any thread may call anything.
class FirstCosts {
 public:
  explicit FirstCosts(CostGrid costs) : layout_(std::move(costs)) {}

  const WeightedLayout& layout() const { return layout_; }
  const CellLandmarks& landmarks() const {
    std::call_once(measured_, [&] { landmarks_ = CellLandmarks::measure(layout_); });
    return landmarks_;
  }

 private:
  WeightedLayout layout_;
  mutable std::once_flag measured_;
  mutable CellLandmarks landmarks_;
};

struct CostChange {
  Cell cell;
  CellCost cost;
};

// Any number of threads may call the const functions at once. In all of them, `own` is the cost of the start's
// terrain: a blocked start counts as open for the first step.
class WeightedRouter {
 public:
  explicit WeightedRouter(std::shared_ptr<const FirstCosts> first)
      : first_(std::move(first)), layout_(&first_->layout()) {}

  // Lasts until the next `apply`.
  const WeightedLayout& layout() const { return *layout_; }

  // Measures the landmarks now, unless the map is very large. Otherwise they come as searches pay for them.
  void prepare();
  // For cells on the map.
  void apply(std::span<const CostChange> changes);

  // The start is on the map and the goal is open. These give false or kNoWay if no path costs at most `limit`.
  bool route(Point from, CellCost own, Point to, Cost limit, Scratch& scratch, std::vector<Point>& waypoints) const;
  Cost path_cost(Cell from, CellCost own, Cell to, Cost limit, Scratch& scratch) const;

  std::size_t memory_bytes() const;

 private:
  Cost find_path(Cell from, Cell to, Cost limit, Scratch::Memory& memory, Turns& turns) const;
  Cost leave_wall(Cell from, CellCost own, Cell to, Cost limit, Scratch::Memory& memory) const;

  std::shared_ptr<const FirstCosts> first_;
  std::optional<WeightedLayout> own_layout_;  // once a cost has changed
  const WeightedLayout* layout_;
  mutable LandmarkUpkeep landmarks_;
  GoalFields<WeightedField> fields_;
};

}  // namespace npcsim::nav
