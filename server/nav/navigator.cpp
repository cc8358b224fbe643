// Answers each question by the cheapest means that can: a line, a detour, the regions, a field, and only then a search.
#include "nav/navigator.hpp"

#include <algorithm>
#include <utility>

#include "nav/detour.hpp"
#include "nav/goal_fields.hpp"
#include "nav/landmark_supply.hpp"
#include "nav/line.hpp"
#include "nav/scratch_memory.hpp"
#include "nav/straighten.hpp"

namespace npcsim::nav {
namespace {

// A search that reaches fewer corners gains nothing from a field or from more landmarks.
constexpr std::size_t kLeastCountedWork = 48;

}  // namespace

class Navigator::State {
 public:
  explicit State(std::shared_ptr<const FirstWalls> first)
      : first_(std::move(first)), layout_(&first_->layout()), landmarks_(*first_) {}

  const Layout& layout() const { return *layout_; }
  const Grid& grid() const { return layout_->grid(); }

  void apply(std::span<const WallChange> changes) {
    for (const WallChange& change : changes) {
      if (!grid().contains(change.cell) || grid().open(change.cell) == change.open) continue;
      if (!own_layout_) layout_ = &own_layout_.emplace(*layout_);
      landmarks_.before_change(change.cell, change.open,
                               [&](const Grid& ever_open) { return saving_of_breach(change.cell, ever_open); });
      own_layout_->set_open(change.cell, change.open);
      fields_.clear();
    }
  }

  // From a cell on the map to another, open one. Gives kNoWay rather than a cost above `limit`.
  Cost find_path(Cell from, Cell to, Cost limit, Search& search, Turns& turns) const {
    Cost cost = find_detour(grid(), from, to, turns);
    if (cost == kNoWay)
      cost =
          grid().open(from) ? search_path(from, to, limit, search, turns) : leave_wall(from, to, limit, search, turns);
    return cost <= limit ? cost : kNoWay;
  }

  std::size_t memory_bytes() const {
    return first_->layout().memory_bytes() + (own_layout_ ? own_layout_->memory_bytes() : 0) +
           landmarks_.memory_bytes() + fields_.memory_bytes();
  }

 private:
  Cost search_path(Cell from, Cell to, Cost limit, Search& search, Turns& turns) const {
    const JumpGraph& graph = layout_->graph;
    if (!layout_->regions.connected(from, to)) return kNoWay;
    if (const auto field = fields_.find(to)) {
      if (const std::optional<Cost> cost = search.follow(*field, graph, from, turns)) return *cost;
      return search.find(graph, landmarks_.heuristic(graph, from), from, to, limit, turns);
    }
    const Cost cost = search.find(graph, landmarks_.heuristic(graph, from), from, to, limit, turns);
    if (search.work() >= kLeastCountedWork &&
        !fields_.pay(to, search.work(), graph.corners().size(), [&] { return Search::field(graph, to); }))
      landmarks_.pay(search.work());
    return cost;
  }

  // The graph does not hold the blocked cell, so this tries each first step. None ends on `to`: that is a detour.
  Cost leave_wall(Cell from, Cell to, Cost limit, Search& search, Turns& turns) const {
    const Surroundings around(grid(), from);
    Cost best = kNoWay;
    Turns onward;
    for (std::size_t i = 0; i < kSteps.size(); ++i) {
      const auto step = static_cast<Direction>(i);
      if (!around.can_step(step)) continue;
      const Cell next = moved(from, step);
      const Cost cost = octile_cost(from, next) + search_path(next, to, limit, search, onward);
      if (cost >= best) continue;
      best = cost;
      const bool goes_straight_on = first_run(onward[0], onward[1]).direction == step;
      turns.assign(1, from);
      turns.insert(turns.end(), onward.begin() + (goes_straight_on ? 1 : 0), onward.end());
    }
    return best;
  }

  // A path through the cell, which is still blocked, could go round it from one side to another instead.
  Cost saving_of_breach(Cell cell, const Grid& ever_open) const {
    std::vector<Cell> sides;
    for (const Direction side : kStraights) {
      if (ever_open.open(moved(cell, side))) sides.push_back(moved(cell, side));
    }
    const auto memory = std::make_unique<Scratch::Memory>();
    Cost longest = 0;
    for (std::size_t i = 0; i < sides.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (!grid().open(sides[i]) || !grid().open(sides[j])) return kNoWay;
        longest = std::max(longest, find_path(sides[i], sides[j], kNoWay, memory->search, memory->turns));
      }
    }
    return longest;
  }

  std::shared_ptr<const FirstWalls> first_;
  std::optional<Layout> own_layout_;  // once a wall has changed
  const Layout* layout_;
  LandmarkSupply landmarks_;
  GoalFields<Search> fields_;
};

Navigator::Navigator(Grid grid) : Navigator(std::make_shared<const FirstWalls>(std::move(grid))) {}
Navigator::Navigator(std::shared_ptr<const FirstWalls> first)
    : state_(std::make_unique<State>(std::move(first))), grid_(&state_->grid()) {}
Navigator::Navigator(Navigator&&) noexcept = default;
Navigator& Navigator::operator=(Navigator&&) noexcept = default;
Navigator::~Navigator() = default;

const Regions& Navigator::regions() const { return state_->layout().regions; }

void Navigator::apply(std::span<const WallChange> changes) {
  state_->apply(changes);
  grid_ = &state_->grid();
}

bool Navigator::connected(Cell a, Cell b) const {
  return grid().open(a) && grid().open(b) && regions().connected(a, b);
}

bool Navigator::route(Point from, Point to, Scratch& scratch, std::vector<Point>& waypoints) const {
  waypoints.clear();
  if (!grid().open(cell_of(to)) || !grid().contains(cell_of(from))) return false;
  if (state_->layout().clearings.hold_long_line(from, to) || in_sight(grid(), from, to)) {
    waypoints.push_back(to);
    return true;
  }
  Scratch::Memory& memory = scratch.memory();
  if (state_->find_path(cell_of(from), cell_of(to), kNoWay, memory.search, memory.turns) == kNoWay) return false;
  straighten(state_->layout().walls(), from, to, memory.turns, waypoints);
  return true;
}

bool Navigator::route_within(Point from, Point to, Cost limit, Scratch& scratch, std::vector<Point>& waypoints) const {
  waypoints.clear();
  const Cell start = cell_of(from);
  const Cell goal = cell_of(to);
  if (!grid().open(goal) || !grid().contains(start)) return false;
  // The cells that a clear line touches hold a path of straight steps.
  const bool is_clear = in_sight(grid(), from, to);
  const bool surely_within = is_clear && octile_cost(start, goal, kStraightCost, 2 * kStraightCost) <= limit;
  if (!surely_within && path_cost(start, goal, limit, scratch) == kNoWay) return false;
  if (is_clear) {
    waypoints.push_back(to);
  } else {
    straighten(state_->layout().walls(), from, to, scratch.memory().turns, waypoints);
  }
  return true;
}

Cost Navigator::path_cost(Cell from, Cell to, Cost limit, Scratch& scratch) const {
  if (!grid().contains(from) || !grid().open(to) || octile_cost(from, to) > limit) return kNoWay;
  if (from == to) return 0;
  Scratch::Memory& memory = scratch.memory();
  return state_->find_path(from, to, limit, memory.search, memory.turns);
}

std::optional<double> Navigator::shortest_length(Cell from, Cell to, Scratch& scratch) const {
  const Cost cost = grid().open(from) ? path_cost(from, to, kNoWay, scratch) : kNoWay;
  if (cost == kNoWay) return std::nullopt;
  return static_cast<double>(cost) / static_cast<double>(kStraightCost);
}

Grid Navigator::largest_region() const { return regions().largest(grid()); }

std::size_t Navigator::memory_bytes() const { return state_->memory_bytes(); }

}  // namespace npcsim::nav
