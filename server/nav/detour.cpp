// A depth-first search under a rising limit on cost. It tries steps in their order of preference, so the first of the
// cheapest paths that it meets is the route.
#include "nav/detour.hpp"

#include <algorithm>
#include <bit>

#include "nav/line.hpp"

namespace npcsim::nav {
namespace {

constexpr Cost kFarthestPlainGoal = 64 * kStraightCost;
constexpr Cost kFarthestDetourGoal = 8 * kStraightCost;
constexpr std::array<Cost, 2> kDetourAllowances{kStraightCost * 3 / 2, 4 * kStraightCost};
constexpr std::size_t kMostDetourSteps = 12;  // all that the largest limit pays for
constexpr int kMostDetourCells = 100;

// The steps that can follow `last` on a route. Any other has a shorter way round, or one that goes straight sooner.
constexpr Directions steps_after(Surroundings around, Direction last) {
  const auto if_blocked = [&](Direction wall, Direction step) { return around.open(wall) ? 0 : only(step); };
  if (is_diagonal(last)) {
    const Direction left = straight_before(last);
    const Direction right = turned(left, 1);
    return only(last) | if_blocked(diagonal_after(turned(left, 3)), left) | if_blocked(diagonal_after(right), right);
  }
  const Direction left = turned(last, 3);
  const Direction right = turned(last, 1);
  return only(last) | only(diagonal_after(last)) | only(diagonal_after(left)) |
         if_blocked(diagonal_after(right), right) | if_blocked(diagonal_after(turned(last, 2)), left);
}

constexpr std::size_t kNoLastStep = 8;

// By the last step and the surroundings.
constexpr auto kNextSteps = [] {
  std::array<std::array<std::uint8_t, Surroundings::kKinds>, kNoLastStep + 1> table{};
  for (unsigned kind = 0; kind < Surroundings::kKinds; ++kind) {
    const Surroundings around(kind);
    Directions legal = 0;
    for (unsigned step = 0; step < kNoLastStep; ++step)
      legal |= around.can_step(static_cast<Direction>(step)) ? 1U << step : 0;
    table[kNoLastStep][kind] = static_cast<std::uint8_t>(legal);
    for (unsigned last = 0; last < kNoLastStep; ++last) {
      table[last][kind] = static_cast<std::uint8_t>(legal & steps_after(around, static_cast<Direction>(last)));
    }
  }
  return table;
}();

// Straight steps and then diagonal ones are the route wherever no wall is in their way.
bool take_plain_path(const Grid& grid, Cell from, Cell to, Turns& turns) {
  const Run diagonal = diagonal_run(from, to);
  const Cell bend = moved(to, diagonal.direction, -diagonal.steps);
  if (bend != from && !grid.open(bend)) return false;
  if (!in_sight(grid, centre_of(from), centre_of(bend)) || !in_sight(grid, centre_of(bend), centre_of(to)))
    return false;
  turns.assign({from, bend, to});
  turns.erase(std::unique(turns.begin(), turns.end()), turns.end());
  return true;
}

class Detour {
 public:
  Detour(const Grid& grid, Cell from, Cell to) : grid_(grid), from_(from), to_(to) {}

  Cost find(Turns& turns) {
    for (const Cost allowance : kDetourAllowances) {
      limit_ = octile_cost(from_, to_) + allowance;
      explore(from_, kNoLastStep, 0, 0);
      if (cells_left_ < 0) break;
      if (best_size_ == 0) continue;
      list_turns(turns);
      return limit_;
    }
    return kNoWay;
  }

 private:
  void explore(Cell cell, std::size_t last, std::size_t depth, Cost cost) {
    if (--cells_left_ < 0) return;
    for (Directions steps = kNextSteps[last][Surroundings(grid_, cell).kind()]; steps != 0; steps &= steps - 1) {
      const auto step = static_cast<Direction>(std::countr_zero(steps));
      const Cell next = moved(cell, step);
      const Cost spent = cost + (is_diagonal(step) ? kDiagonalCost : kStraightCost);
      if (spent + octile_cost(next, to_) >= limit_) continue;
      path_[depth] = step;
      if (next != to_) {
        explore(next, step, depth + 1, spent);
        continue;
      }
      best_ = path_;
      best_size_ = depth + 1;
      limit_ = spent;
    }
  }

  void list_turns(Turns& turns) const {
    turns.assign(1, from_);
    Cell cell = from_;
    for (std::size_t i = 0; i < best_size_; ++i) {
      cell = moved(cell, best_[i]);
      if (i + 1 == best_size_ || best_[i + 1] != best_[i]) turns.push_back(cell);
    }
  }

  const Grid& grid_;
  Cell from_;
  Cell to_;
  Cost limit_ = 0;  // only cheaper paths count
  int cells_left_ = kMostDetourCells;
  std::array<Direction, kMostDetourSteps> path_{};
  std::array<Direction, kMostDetourSteps> best_{};
  std::size_t best_size_ = 0;
};

static_assert(kFarthestDetourGoal + kDetourAllowances.back() <= Cost{kMostDetourSteps} * kStraightCost);

}  // namespace

Cost find_detour(const Grid& grid, Cell from, Cell to, Turns& turns) {
  if (octile_cost(from, to) > kFarthestPlainGoal) return kNoWay;
  if (take_plain_path(grid, from, to, turns)) return octile_cost(from, to);
  return octile_cost(from, to) <= kFarthestDetourGoal ? Detour(grid, from, to).find(turns) : kNoWay;
}

}  // namespace npcsim::nav
