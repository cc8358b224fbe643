// Answers each question by the cheapest means that can: a line, the regions, a field, and only then a search.
#include "nav/weighted/router.hpp"

#include <algorithm>

#include "nav/line.hpp"
#include "nav/scratch_memory.hpp"
#include "nav/weighted/line_cost.hpp"

namespace npcsim::nav {
namespace {

constexpr std::int32_t kMostCellsPreparedAtOnce = 2048 * 2048;
// A search that makes fewer entries gains nothing from a field or from better landmarks.
constexpr std::size_t kLeastCountedEntries = 128;
// A field takes about as long for this many cells as a search does for one entry.
constexpr std::size_t kFieldCellsPerEntry = 3;

// No path that comes within a step of one of these cells costs less.
Cost least_cost_by_way_of(std::span<const Cell> cells, Cell from, Cell to, CellCost lowest) {
  const Cost straight = even_straight_cost(lowest);
  const Cost diagonal = even_diagonal_cost(lowest);
  Cost least = kNoWay;
  for (const Cell cell : cells) {
    least = std::min(least, octile_cost(from, cell, straight, diagonal) + octile_cost(cell, to, straight, diagonal));
  }
  return least - 2 * diagonal;
}

}  // namespace

void WeightedRouter::prepare() {
  const CostGrid& costs = layout_->costs();
  if (landmarks_.started() || costs.width() * costs.height() > kMostCellsPreparedAtOnce) return;
  landmarks_.adopt(first_->landmarks(), first_->layout().costs());
  if (!own_layout_) return;
  for (Cell cell; cell.y < costs.height(); ++cell.y) {
    for (cell.x = 0; cell.x < costs.width(); ++cell.x) landmarks_.note_cost(cell, costs.at(cell));
  }
  landmarks_.repair_some(*layout_);
}

void WeightedRouter::apply(std::span<const CostChange> changes) {
  for (const auto [cell, cost] : changes) {
    if (layout_->costs().at(cell) == cost) continue;
    if (!own_layout_) layout_ = &own_layout_.emplace(*layout_);
    own_layout_->set_cost(cell, cost);
    landmarks_.note_cost(cell, cost);
    fields_.clear();
  }
  landmarks_.repair_some(*layout_);
}

bool WeightedRouter::route(Point from, CellCost own, Point to, Cost limit, Scratch& scratch,
                           std::vector<Point>& waypoints) const {
  const Cell start = cell_of(from);
  const Cell goal = cell_of(to);
  const bool is_open = layout_->grid().open(start);
  if (start == goal || (own == layout_->lowest_cost() && line_keeps_to(layout_->costs(), from, to, own) &&
                        in_sight(layout_->grid(), from, to))) {
    if (limit != kNoWay && path_cost(start, own, goal, limit, scratch) == kNoWay) return false;
    waypoints.assign(1, to);
    return true;
  }
  Scratch::Memory& memory = scratch.memory();
  if (is_open && !layout_->regions().connected(start, goal)) return false;
  if (const auto field = is_open ? fields_.find(goal) : nullptr) {
    if (limit != kNoWay && field->path_cost(layout_->costs(), start) > limit) return false;
    memory.straightener.follow(*layout_, field, from, to, memory.turns, waypoints);
    return true;
  }
  const Cost cost =
      is_open ? find_path(start, goal, limit, memory, memory.turns) : leave_wall(start, own, goal, limit, memory);
  if (cost != kNoWay) memory.straightener.straighten(*layout_, from, own, to, memory.turns, waypoints);
  return cost != kNoWay;
}

Cost WeightedRouter::path_cost(Cell from, CellCost own, Cell to, Cost limit, Scratch& scratch) const {
  Scratch::Memory& memory = scratch.memory();
  return layout_->grid().open(from) ? find_path(from, to, limit, memory, memory.turns)
                                    : leave_wall(from, own, to, limit, memory);
}

// Between open cells.
Cost WeightedRouter::find_path(Cell from, Cell to, Cost limit, Scratch::Memory& memory, Turns& turns) const {
  if (limit < 0 || !layout_->regions().connected(from, to)) return kNoWay;
  turns.assign(1, from);
  if (from == to) return 0;
  const CostGrid& costs = layout_->costs();
  if (const auto field = fields_.find(to)) {
    while (turns.back() != to) turns.push_back(field->next_turn(costs, turns.back()));
    const Cost cost = field->path_cost(costs, from);
    return cost <= limit ? cost : kNoWay;
  }
  std::size_t work = 0;
  const Cost cost = [&] {
    const LandmarkUpkeep::Reading reading = landmarks_.read();
    const auto search = [&](const CellLandmarks::Discounts& discounts, Cost most) {
      const Cost found = memory.weighted_search.find(*layout_, reading.landmarks, discounts, from, to, most, turns);
      work += memory.weighted_search.work();
      return found;
    };
    // Ground that has just become cheaper need not blunt the estimates of a route that lies far from it.
    if (!reading.unrepaired.empty()) {
      const Cost unaffected = least_cost_by_way_of(reading.unrepaired, from, to, layout_->lowest_cost()) - 1;
      const Cost found = search(reading.discounts_elsewhere, std::min(limit, unaffected));
      if (found != kNoWay || limit <= unaffected) return found;
    }
    return search(reading.discounts, limit);
  }();
  if (work >= kLeastCountedEntries &&
      !fields_.pay(to, work, costs.size() / kFieldCellsPerEntry, [&] { return WeightedField(*layout_, to); }))
    landmarks_.pay(*layout_, work);
  return cost;
}

Cost WeightedRouter::leave_wall(Cell from, CellCost own, Cell to, Cost limit, Scratch::Memory& memory) const {
  const CostGrid& costs = layout_->costs();
  Cost best = kNoWay;
  Turns onward;
  for (Directions steps = costs.legal_steps(costs.index(from)); steps != 0; steps &= steps - 1) {
    const Direction step = first_of(steps);
    const Cost first = costs.first_step_cost(costs.index(from), own, step);
    const Cost rest = find_path(moved(from, step), to, std::min(limit, best - 1) - first, memory, onward);
    if (rest == kNoWay) continue;
    best = first + rest;
    const bool goes_straight_on = onward.size() > 1 && first_run(onward[0], onward[1]).direction == step;
    memory.turns.assign(1, from);
    memory.turns.insert(memory.turns.end(), onward.begin() + (goes_straight_on ? 1 : 0), onward.end());
  }
  return best;
}

std::size_t WeightedRouter::memory_bytes() const {
  return first_->layout().memory_bytes() + (own_layout_ ? own_layout_->memory_bytes() : 0) + landmarks_.memory_bytes() +
         fields_.memory_bytes();
}

}  // namespace npcsim::nav
