// Keeps the view's grids and routers in step with the cells, and hands each question to the right router.
#include "nav/view.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "nav/cheapest_first.hpp"
#include "nav/scratch_memory.hpp"
#include "nav/weighted/router.hpp"

namespace npcsim::nav {
namespace {

// The cell if it is open, and otherwise the open cells on its sides. Between them they reach all that it does.
template <class Visit>
void for_each_way_out(const Grid& open, Cell cell, const Visit& visit) {
  if (open.open(cell)) return visit(cell);
  for (const Direction side : kStraights) {
    if (open.open(moved(cell, side))) visit(moved(cell, side));
  }
}

}  // namespace

void sort_in_reading_order(std::vector<Cell>& cells) {
  std::ranges::sort(cells, {}, reading_rank);
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
}

View::View(const TerrainCells& cells, TerrainTable traits, PreparedMap prepared)
    : cells_(cells),
      traits_(std::move(traits)),
      prepared_(std::move(prepared)),
      open_(cells.original_cells_with(traits_, &TerrainTraits::walk)) {
  if (std::ranges::any_of(traits_, [](const TerrainTraits& terrain) { return terrain.walk != terrain.see; }))
    sight_ = cells.original_cells_with(traits_, &TerrainTraits::see);
  for (const Cell cell : cells_unlike_the_map()) refresh(cell);
  find_one_cost();
}

View::~View() = default;

std::vector<Cell> View::cells_unlike_the_map() const {
  std::vector<Cell> cells;
  cells.reserve(cells_.originals().size() + cells_.holders().size());
  for (const auto& changed : cells_.originals()) cells.push_back(cell_of_rank(changed.first));
  for (const auto& held : cells_.holders()) cells.push_back(cell_of_rank(held.first));
  return cells;
}

void View::refresh(Cell cell) {
  const TerrainTraits& terrain = traits_[cells_.at(cell)];
  const bool is_free = !cells_.is_held(cell);
  open_.set_open(cell, terrain.walk && is_free);
  if (sight_) sight_->set_open(cell, terrain.see && is_free);
}

void View::find_one_cost() {
  std::optional<std::uint16_t> cost;
  for (std::size_t id = 0; id < traits_.size(); ++id) {
    if (!traits_[id].walk || cells_.count(static_cast<TerrainId>(id)) == 0) continue;
    cost = cost.value_or(traits_[id].cost) == traits_[id].cost ? traits_[id].cost : 0;
  }
  one_cost_ = cost.value_or(kUnitCost);
}

void View::commit(std::span<const Change> changes) {
  std::vector<WallChange> walls;
  std::vector<CostChange> costs;
  for (const auto [cell, before] : changes) {
    const bool was_open = open_.open(cell);
    refresh(cell);
    const bool open = open_.open(cell);
    if (was_open && !open) closed_.push_back(cell);
    if (cost_of(cell) > traits_[before].cost) dearer_.push_back(cell);
    if (navigator_ && open != was_open) walls.push_back({cell, open});
    if (weighted_) costs.push_back({cell, open ? cost_of(cell) : CellCost{0}});
  }
  if (navigator_) {
    navigator_->apply(walls);
    shown_ = &navigator_->grid();
  }
  if (weighted_) weighted_->apply(costs);
  find_one_cost();
}

void View::forget_changes() {
  closed_.clear();
  dearer_.clear();
}

std::vector<Cell> View::newly_blocked() const {
  std::vector<Cell> cells;
  std::ranges::copy_if(closed_, std::back_inserter(cells), [this](Cell cell) { return !open_.open(cell); });
  sort_in_reading_order(cells);
  return cells;
}

std::vector<Cell> View::newly_dearer() const {
  std::vector<Cell> cells;
  std::ranges::copy_if(dearer_, std::back_inserter(cells), [this](Cell cell) { return open_.open(cell); });
  sort_in_reading_order(cells);
  return cells;
}

void View::prepare() {
  if (one_cost_ != 0) {
    shown_ = &navigator().grid();
  } else {
    weighted().prepare();
  }
}

// Both routers start from the map itself, since that is what other worlds can share.
const Navigator& View::navigator() const {
  if (const Navigator* const ready = ready_navigator_.load(std::memory_order_acquire)) [[likely]]
    return *ready;
  std::call_once(navigator_made_, [&] {
    navigator_.emplace(prepared_.first_walls(cells_.original_cells_with(traits_, &TerrainTraits::walk)));
    std::vector<WallChange> changes;
    for (const Cell cell : cells_unlike_the_map()) changes.push_back({cell, open_.open(cell)});
    navigator_->apply(changes);
    ready_navigator_.store(&*navigator_, std::memory_order_release);
  });
  return *navigator_;
}

WeightedRouter& View::weighted() const {
  std::call_once(weighted_made_, [&] {
    const auto cost_to_walk = [&](TerrainId terrain) {
      return traits_[terrain].walk ? traits_[terrain].cost : CellCost{0};
    };
    CostGrid costs(open_.width(), open_.height());
    for (Cell cell; cell.y < open_.height(); ++cell.y) {
      for (cell.x = 0; cell.x < open_.width(); ++cell.x) costs.set(cell, cost_to_walk(cells_.at(cell)));
    }
    std::vector<CostChange> changes;
    for (const Cell cell : cells_unlike_the_map()) {
      costs.set(cell, cost_to_walk(cells_.original(cell)));
      changes.push_back({cell, open_.open(cell) ? cost_of(cell) : CellCost{0}});
    }
    weighted_ = std::make_unique<WeightedRouter>(prepared_.first_costs(std::move(costs)));
    weighted_->apply(changes);
  });
  return *weighted_;
}

const Regions& View::regions() const { return one_cost_ != 0 ? navigator().regions() : weighted().layout().regions(); }

Cost View::Scale::most_within(Fixed limit) const {
  return limit < 0 ? -1 : static_cast<Cost>(std::min<Int128>(((Int128{limit} + 1) * cost - 1) / fixed, kNoWay));
}

View::Scale View::scale() const {
  return one_cost_ != 0 ? Scale{kOne / kUnitCost * one_cost_, kStraightCost} : Scale{kOne, kWeightedUnit};
}

Point View::onto_map(Point point) const {
  const auto within = [](Fixed along, std::int32_t side) {
    return static_cast<std::int32_t>(std::clamp<Fixed>(along, 0, to_fixed(side) - 1));
  };
  return {within(point.x, open_.width()), within(point.y, open_.height())};
}

bool View::route(Point from, Point to, Scratch& scratch, std::vector<Point>& waypoints) const {
  if (one_cost_ != 0) return navigator().route(from, to, scratch, waypoints);
  waypoints.clear();
  return can_ask(cell_of(from), cell_of(to)) &&
         weighted().route(from, cost_of(cell_of(from)), to, kNoWay, scratch, waypoints);
}

bool View::route_within(Point from, Point to, Fixed limit, Scratch& scratch, std::vector<Point>& waypoints) const {
  waypoints.clear();
  if (!can_ask(cell_of(from), cell_of(to))) return false;
  const Cost most = scale().most_within(limit);
  if (one_cost_ != 0) return navigator().route_within(from, to, most, scratch, waypoints);
  return weighted().route(from, cost_of(cell_of(from)), to, most, scratch, waypoints);
}

std::optional<Fixed> View::route_cost(Cell from, Cell to, Scratch& scratch) const {
  if (!can_ask(from, to)) return std::nullopt;
  const Cost cost = one_cost_ != 0 ? navigator().path_cost(from, to, kNoWay, scratch)
                                   : weighted().path_cost(from, cost_of(from), to, kNoWay, scratch);
  return cost == kNoWay ? std::nullopt : std::optional(scale().to_fixed(cost));
}

bool View::reachable(Cell from, Cell to) const {
  if (!can_ask(from, to)) return false;
  bool found = false;
  for_each_way_out(open_, from, [&](Cell cell) { found = found || regions().connected(cell, to); });
  return found;
}

void View::visit_by_cost(Cell from, Fixed limit, Scratch& scratch, FunctionRef<bool(Cell, Fixed)> visit) const {
  if (!open_.contains(from)) return;
  const Scale units = scale();
  const auto step_cost = [&](Cell cell, Direction step) {
    if (one_cost_ != 0) return is_diagonal(step) ? kDiagonalCost : kStraightCost;
    const Cell next = moved(cell, step);
    return (cost_of(cell) + cost_of({next.x, cell.y}) + cost_of({cell.x, next.y}) + cost_of(next)) * weight_of(step);
  };
  scratch.memory().cheapest_first.run(open_, from, units.most_within(limit), step_cost,
                                      [&](Cell cell, Cost cost) { return visit(cell, units.to_fixed(cost)); });
}

std::optional<Cell> View::nearest_reachable(Cell from, Point place) const {
  if (!open_.contains(from)) return std::nullopt;
  const Point aim = onto_map(place);
  const auto rank = [&](Cell cell) { return std::pair(squared_distance(centre_of(cell), aim), reading_rank(cell)); };
  std::optional<Cell> best;
  for_each_way_out(open_, from, [&](Cell member) {
    const Cell nearest = regions().nearest(member, aim);
    if (!best || rank(nearest) < rank(*best)) best = nearest;
  });
  return best;
}

Grid View::largest_region() const { return regions().largest(open_); }

std::size_t View::memory_bytes() const {
  return open_.memory_bytes() + (sight_ ? sight_->memory_bytes() : 0) + (navigator_ ? navigator_->memory_bytes() : 0) +
         (weighted_ ? weighted_->memory_bytes() : 0);
}

}  // namespace npcsim::nav
