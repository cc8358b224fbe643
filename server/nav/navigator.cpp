// Answers each question by the cheapest means that can: a line, a detour, the regions, and only then a search.
#include "nav/navigator.hpp"

#include <utility>

#include "nav/clearings.hpp"
#include "nav/detour.hpp"
#include "nav/jump_graph.hpp"
#include "nav/landmarks.hpp"
#include "nav/line.hpp"
#include "nav/regions.hpp"
#include "nav/search.hpp"
#include "nav/straighten.hpp"

namespace npcsim::nav {

struct Scratch::Memory {
  Search search;
  Turns turns;
};

Scratch::Scratch() = default;
Scratch::Scratch(Scratch&&) noexcept = default;
Scratch& Scratch::operator=(Scratch&&) noexcept = default;
Scratch::~Scratch() = default;

Scratch::Memory& Scratch::memory() {
  if (!memory_) memory_ = std::make_unique<Memory>();
  return *memory_;
}

class Navigator::Prepared {
 public:
  explicit Prepared(Grid grid)
      : first_walls_(grid), clearings_(grid), regions_(grid), graph_(std::move(grid)), landmarks_(graph_, regions_) {}

  const Walls& walls() const { return graph_.scanner().walls(); }
  const Grid& grid() const { return walls().rows; }
  const Clearings& clearings() const { return clearings_; }
  const Regions& regions() const { return regions_; }

  void apply(std::span<const WallChange> changes) {
    for (const auto [cell, open] : changes) {
      if (!grid().contains(cell) || grid().open(cell) == open) continue;
      graph_.set_open(cell, open);
      clearings_.repair(grid(), cell);
      regions_.repair(grid(), cell);
      if (!first_walls_.open(cell)) breaches_ += open ? 1 : -1;
    }
  }

  // From a cell on the map to another, open one.
  Cost find_path(Cell from, Cell to, Search& search, Turns& turns) const {
    if (const Cost cost = find_detour(grid(), from, to, turns); cost != kNoWay) return cost;
    return grid().open(from) ? search_path(from, to, search, turns) : leave_wall(from, to, search, turns);
  }

  std::size_t memory_bytes() const {
    return first_walls_.memory_bytes() + clearings_.memory_bytes() + regions_.memory_bytes() + graph_.memory_bytes() +
           landmarks_.memory_bytes();
  }

 private:
  Cost search_path(Cell from, Cell to, Search& search, Turns& turns) const {
    if (!regions_.connected(from, to)) return kNoWay;
    const Landmarks none;
    return search.find(graph_, breaches_ == 0 ? landmarks_ : none, from, to, turns);
  }

  // The graph does not hold the blocked cell, so this tries each first step. None ends on `to`: that is a detour.
  Cost leave_wall(Cell from, Cell to, Search& search, Turns& turns) const {
    const Surroundings around(grid(), from);
    Cost best = kNoWay;
    Turns onward;
    for (std::size_t i = 0; i < kSteps.size(); ++i) {
      const auto step = static_cast<Direction>(i);
      if (!around.can_step(step)) continue;
      const Cost cost = octile_cost(from, moved(from, step)) + search_path(moved(from, step), to, search, onward);
      if (cost >= best) continue;
      best = cost;
      const bool goes_straight_on = first_run(onward[0], onward[1]).direction == step;
      turns.assign(1, from);
      turns.insert(turns.end(), onward.begin() + (goes_straight_on ? 1 : 0), onward.end());
    }
    return best;
  }

  Grid first_walls_;
  Clearings clearings_;
  Regions regions_;
  JumpGraph graph_;
  Landmarks landmarks_;
  std::int64_t breaches_ = 0;  // first walls that are open now, and make the landmarks' bounds untrue
};

Navigator::Navigator(Grid grid) : prepared_(std::make_unique<Prepared>(std::move(grid))), grid_(&prepared_->grid()) {}
Navigator::Navigator(Navigator&&) noexcept = default;
Navigator& Navigator::operator=(Navigator&&) noexcept = default;
Navigator::~Navigator() = default;

void Navigator::apply(std::span<const WallChange> changes) { prepared_->apply(changes); }

bool Navigator::connected(Cell a, Cell b) const {
  return grid().open(a) && grid().open(b) && prepared_->regions().connected(a, b);
}

bool Navigator::route(Point from, Point to, Scratch& scratch, std::vector<Point>& waypoints) const {
  waypoints.clear();
  if (!grid().open(cell_of(to)) || !grid().contains(cell_of(from))) return false;
  if (prepared_->clearings().hold_long_line(from, to) || in_sight(grid(), from, to)) {
    waypoints.push_back(to);
    return true;
  }
  auto& [search, turns] = scratch.memory();
  if (prepared_->find_path(cell_of(from), cell_of(to), search, turns) == kNoWay) return false;
  straighten(prepared_->walls(), from, to, turns, waypoints);
  return true;
}

std::optional<double> Navigator::shortest_length(Cell from, Cell to, Scratch& scratch) const {
  if (!grid().open(from) || !grid().open(to)) return std::nullopt;
  if (from == to) return 0.0;
  auto& [search, turns] = scratch.memory();
  const Cost cost = prepared_->find_path(from, to, search, turns);
  if (cost == kNoWay) return std::nullopt;
  return static_cast<double>(cost) / static_cast<double>(kStraightCost);
}

Grid Navigator::largest_region() const { return prepared_->regions().largest(grid()); }

std::size_t Navigator::memory_bytes() const { return prepared_->memory_bytes(); }

}  // namespace npcsim::nav
