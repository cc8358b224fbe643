// Straight steps jump over even ground. A cell's way is stored only when its entry leaves the queue, as most never do.
#include "nav/weighted/search.hpp"

#include <algorithm>
#include <bit>

namespace npcsim::nav {
namespace {

// Jumps end on every row and column that is a multiple of this, wherever they began.
constexpr std::int32_t kFenceCells = 256;
// A long search waits mostly for memory, so it expands several entries before it looks up their landmarks: one for
// each so many that it has made.
constexpr std::size_t kEntriesPerBatched = 64;
constexpr std::size_t kMostBatched = 4;

// Of two jumps along one line, the shorter may end on a cell that the route passes over, so the longer is preferred.
std::uint64_t pack_way(Cost cost, Direction toward, std::int32_t steps) {
  return (static_cast<std::uint64_t>(cost) * 8 + toward) * kFenceCells +
         static_cast<std::uint64_t>(kFenceCells - steps);
}
Cost way_cost(std::uint64_t way) { return static_cast<Cost>(way / kFenceCells / 8); }
Run way_run(std::uint64_t way) {
  return {static_cast<Direction>(way / kFenceCells % 8), kFenceCells - static_cast<std::int32_t>(way % kFenceCells)};
}

// To the next fence, or to `stop` if that comes first.
std::int32_t longest_jump(Cell from, Direction straight, Cell stop) {
  const auto [dx, dy] = kSteps[straight];
  const std::int32_t to_fence = kFenceCells - ((from.x * dx + from.y * dy) & (kFenceCells - 1));
  const std::int32_t to_stop = (stop.x - from.x) * dx + (stop.y - from.y) * dy;
  const bool in_line = dx == 0 ? stop.x == from.x : stop.y == from.y;
  return in_line && to_stop > 0 ? std::min(to_stop, to_fence) : to_fence;
}

}  // namespace

// One search as it spreads from the goal.
class WeightedSearch::Frontier {
 public:
  Frontier(WeightedSearch& memory, const WeightedLayout& layout, const CellLandmarks& landmarks,
           const CellLandmarks::Discounts& discounts, Cell start, Cost limit)
      : ways_(memory.ways_),
        entries_(memory.entries_),
        queue_(memory.queue_),
        costs_(layout.costs()),
        pruning_(layout.pruning()),
        landmarks_(landmarks),
        discounts_(discounts),
        start_lanes_(landmarks.empty() ? CellLandmarks::Lanes{} : landmarks.at(start)),
        start_(start),
        least_straight_(even_straight_cost(layout.lowest_cost())),
        least_diagonal_(even_diagonal_cost(layout.lowest_cost())),
        key_bits_(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(least_straight_))) - 5),
        best_(limit) {}

  // Gives the path's cost, if the start has a way afterwards.
  [[gnu::flatten]] Cost run_from(Cell goal) {
    ways_.reset(costs_.width(), costs_.height());
    entries_.assign(1, {0, PackedCell::of(goal)});
    queue_.reset(rest_from(goal) >> key_bits_);
    for (std::size_t queued = 0;;) {
      for (; queued < entries_.size(); ++queued) {
        const Cost estimate = way_cost(entries_[queued].way) + rest_from(entries_[queued].cell.unpacked());
        if (estimate <= best_) queue_.push(estimate >> key_bits_, static_cast<std::uint32_t>(queued));
      }
      std::optional<std::uint32_t> next;
      for (std::size_t left = std::clamp<std::size_t>(queued / kEntriesPerBatched, 1, kMostBatched); left > 0; --left) {
        next = queue_.pop(best_ >> key_bits_);
        if (!next) break;
        expand(entries_[*next].cell.unpacked(), entries_[*next].way);
        if (!queue_.has_near_keys()) break;
      }
      if (!next && queued == entries_.size()) return best_;
    }
  }

 private:
  Cost rest_from(Cell cell) const {
    const Cost plain = octile_cost(cell, start_, least_straight_, least_diagonal_);
    if (landmarks_.empty()) return plain;
    return std::max(plain, landmarks_.lower_bound(landmarks_.at(cell), start_lanes_, discounts_));
  }

  void expand(Cell cell, Way way) {
    if (way >= ways_.get(cell)) return;
    ways_.set(cell, way);
    const CostGrid::Index index = costs_.index(cell);
    const Direction toward = way_run(way).direction;
    if (is_diagonal(toward) && pruning_.is_even(index)) {
      switch (opposite(toward)) {
        case SouthEast: return follow_diagonal<SouthEast>(cell, way_cost(way));
        case SouthWest: return follow_diagonal<SouthWest>(cell, way_cost(way));
        case NorthWest: return follow_diagonal<NorthWest>(cell, way_cost(way));
        default: return follow_diagonal<NorthEast>(cell, way_cost(way));
      }
    }
    Directions onward = way == 0 ? costs_.legal_steps(index) : pruning_.onward(costs_, index, toward);
    for (; onward != 0; onward &= onward - 1) {
      const Direction step = first_of(onward);
      go_on(cell, way_cost(way), step, costs_.step_cost(index, step));
    }
  }

  // Most cells are reached diagonally over even ground. Such a line is followed without the queue, for as long as its
  // estimate has risen by no more than a step.
  template <Direction kStep>
  void follow_diagonal(Cell cell, Cost cost) {
    const Cost straight = even_straight_cost(costs_.at(cell));
    const Cost diagonal = even_diagonal_cost(costs_.at(cell));
    const Cost highest_estimate = std::min(best_, cost + rest_from(cell) + least_straight_);
    while (true) {
      const Cell next = moved(cell, kStep);
      const bool stays_even = pruning_.is_even(costs_.index(next));
      if (stays_even && !landmarks_.empty()) __builtin_prefetch(&landmarks_.at(moved(next, kStep)));
      go_on(cell, cost, straight_before(kStep), straight);
      go_on(cell, cost, turned(straight_before(kStep), 1), straight);
      if (!stays_even || next == start_ || cost + diagonal + rest_from(next) > highest_estimate)
        return go_on(cell, cost, kStep, diagonal);
      cell = next;
      cost += diagonal;
      const Way way = pack_way(cost, opposite(kStep), 1);
      if (way >= ways_.get(cell)) return;
      ways_.set(cell, way);
    }
  }

  void go_on(Cell cell, Cost cost_so_far, Direction step, Cost step_cost) {
    const std::int32_t steps = is_diagonal(step) ? 1 : pruning_.jump(cell, step, longest_jump(cell, step, start_));
    const Cell next = moved(cell, step, steps);
    const Cost cost = cost_so_far + step_cost * steps;
    const Way way = pack_way(cost, opposite(step), steps);
    if (cost > best_) return;
    if (next == start_) {
      best_ = cost;
      ways_.set(next, std::min(way, ways_.get(next)));
    } else if (way < ways_.get(next)) {
      Entry& added = entries_.emplace_back();
      added.way = way;
      added.cell = PackedCell::of(next);
      if (!landmarks_.empty()) __builtin_prefetch(&landmarks_.at(next));
      costs_.prefetch(costs_.index(next));
      pruning_.prefetch(costs_.index(next));
    }
  }

  CellTable& ways_;
  std::vector<Entry>& entries_;
  BucketQueue& queue_;
  const CostGrid& costs_;
  const Pruning& pruning_;
  const CellLandmarks& landmarks_;
  const CellLandmarks::Discounts discounts_;
  const CellLandmarks::Lanes start_lanes_;
  const Cell start_;
  const Cost least_straight_;
  const Cost least_diagonal_;
  // Estimates within a fraction of the cheapest step are taken in any order. At worst, a cell is then expanded again.
  const int key_bits_;
  Cost best_;  // only paths that cost no more matter
};

Cost WeightedSearch::find(const WeightedLayout& layout, const CellLandmarks& landmarks,
                          const CellLandmarks::Discounts& discounts, Cell from, Cell to, Cost limit, Turns& turns) {
  const Cost cost = Frontier(*this, layout, landmarks, discounts, from, limit).run_from(to);
  if (ways_.get(from) == CellTable::kUnset) return kNoWay;
  read_path(from, to, turns);
  return cost;
}

void WeightedSearch::read_path(Cell from, Cell to, Turns& turns) const {
  turns.assign(1, from);
  for (int last_direction = -1; turns.back() != to;) {
    const Run run = way_run(ways_.get(turns.back()));
    const Cell next = moved(turns.back(), run.direction, run.steps);
    if (run.direction == last_direction) turns.pop_back();
    turns.push_back(next);
    last_direction = run.direction;
  }
}

}  // namespace npcsim::nav
