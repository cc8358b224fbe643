// The A* loop, and the choice among the shortest paths that it found.
#include "nav/search.hpp"

#include <algorithm>
#include <functional>

#include "nav/scan.hpp"

namespace npcsim::nav {
namespace {

// An entry of the queue is a visit's id below the leading bits of its estimate.
constexpr int kVisitBits = 29;
constexpr int kDroppedCostBits = 25;

std::uint64_t queue_entry(Cost estimate, std::uint64_t visit) {
  return static_cast<std::uint64_t>(estimate) >> kDroppedCostBits << kVisitBits | visit;
}

bool diagonal_open(const Grid& grid, Cell cell, Run run) {
  for (; run.steps > 0; --run.steps) {
    const Cell next = moved(cell, run.direction);
    const std::int32_t left = std::min(cell.x, next.x);
    if ((grid.bits(left, cell.y) & grid.bits(left, next.y) & 3) != 3) return false;
    cell = next;
  }
  return true;
}

}  // namespace

Cost Search::find(const Map& map, Cell from, Cell to, Turns& turns) {
  begin(map, from, to);
  try_start(map.walls.rows, kGoal);
  scan<StopAt::JumpPoints>(map.walls, to, kAllDirections, [&](Cell cell, Direction heading) {
    reach(map, jump_point(map.graph.corners().find(cell), heading), cell, kGoal, octile_cost(to, cell));
  });
  // Entries that could only tie with the best path are taken too.
  while (!queue_.empty() && queue_.front() <= queue_entry(visits_[kStart].cost, low_bits(kVisitBits))) {
    const auto id = static_cast<VisitId>(queue_.front() & low_bits(kVisitBits));
    std::pop_heap(queue_.begin(), queue_.end(), std::greater<>());
    queue_.pop_back();
    if (visits_[id].waiting) expand(map, id);
  }
  choose_path(turns);
  return visits_[kStart].cost;
}

void Search::begin(const Map& map, Cell from, Cell to) {
  const Walls& walls = map.walls;
  start_ = from;
  start_clearance_ = {Lane<East>(walls, from).clearance(), Lane<South>(walls, from).clearance(),
                      Lane<West>(walls, from).clearance(), Lane<North>(walls, from).clearance()};
  start_bounds_ = map.landmarks.upper_bounds(walls, map.graph.corners(), from);
  if (visit_of_corner_.size() < map.graph.corners().size()) visit_of_corner_.resize(map.graph.corners().size());
  ties_.clear();
  queue_.clear();
  visits_.clear();
  visits_.push_back({0, kNoCorner, PackedCell::of(to), kGoal, kNoTie, false});
  visits_.push_back({kNoWay, kNoCorner, PackedCell::of(from), kGoal, kNoTie, false});
}

void Search::expand(const Map& map, VisitId id) {
  visits_[id].waiting = false;
  const Visit visit = visits_[id];
  try_start(map.walls.rows, id);
  for (const JumpPoint point : map.graph.successors(visit.point)) {
    const Cell cell = map.graph.corners().cell(corner_of(point));
    reach(map, point, cell, id, visit.cost + octile_cost(visit.cell.unpacked(), cell));
  }
}

// A corner has one visit, whatever the heading: each cheapest way there leads on to all that the chosen path needs.
inline void Search::reach(const Map& map, JumpPoint point, Cell cell, VisitId next, Cost cost) {
  VisitId& id = visit_of_corner_[corner_of(point)];
  if (id >= visits_.size() || corner_of(visits_[id].point) != corner_of(point)) {
    id = static_cast<VisitId>(visits_.size());
    visits_.push_back({cost, point, PackedCell::of(cell), next, kNoTie, true});
  } else if (improve(visits_[id], next, cost)) {
    visits_[id].point = point;
    visits_[id].waiting = true;
  } else {
    return;
  }
  const Cost rest = std::max(octile_cost(cell, start_), map.landmarks.lower_bound(corner_of(point), start_bounds_));
  queue_.push_back(queue_entry(cost + rest, id));
  std::push_heap(queue_.begin(), queue_.end(), std::greater<>());
}

inline bool Search::improve(Visit& visit, VisitId next, Cost cost) {
  if (cost > visit.cost) return false;
  if (cost == visit.cost) {
    ties_.push_back({next, visit.tie});
    visit.tie = static_cast<std::uint32_t>(ties_.size() - 1);
    return false;
  }
  visit.cost = cost;
  visit.next = next;
  visit.tie = kNoTie;
  return true;
}

// The start is not in the graph, so each visit asks whether straight steps and then diagonal ones lead to it from
// there.
inline void Search::try_start(const Grid& grid, VisitId id) {
  const Cell cell = visits_[id].cell.unpacked();
  const Run run = first_run(start_, cell);
  if (!is_diagonal(run.direction) && run.steps > start_clearance_[run.direction]) return;
  const Cell bend = is_diagonal(run.direction) ? start_ : moved(start_, run.direction, run.steps);
  if (cell == start_ || !diagonal_open(grid, bend, first_run(bend, cell))) return;
  improve(visits_[kStart], id, visits_[id].cost + octile_cost(start_, cell));
}

// Walks from the start. The candidates are the visits that a shortest path from the present cell can head for.
void Search::choose_path(Turns& turns) {
  turns.assign(1, start_);
  candidates_.assign(1, kStart);
  Cell cell = start_;
  for (int last_direction = -1; cell != visits_[kGoal].cell.unpacked();) {
    pass_cell(cell);
    const auto run_to = [&](VisitId id) { return first_run(cell, visits_[id].cell.unpacked()); };
    Run best = run_to(candidates_.front());
    if (candidates_.size() > 1) {
      for (const VisitId id : candidates_) {
        const Run run = run_to(id);
        if (run.direction != best.direction ? run.direction < best.direction : run.steps < best.steps) best = run;
      }
      std::erase_if(candidates_, [&](VisitId id) { return run_to(id).direction != best.direction; });
    }
    cell = moved(cell, best.direction, best.steps);
    if (best.direction == last_direction) turns.pop_back();
    turns.push_back(cell);
    last_direction = best.direction;
  }
}

// Replaces the candidate at this cell, if there is one, by the visits that it leads to.
inline void Search::pass_cell(Cell cell) {
  const auto here = [&](VisitId id) { return visits_[id].cell.unpacked() == cell; };
  const auto passed = std::find_if(candidates_.begin(), candidates_.end(), here);
  if (passed == candidates_.end()) return;
  const Visit& visit = visits_[*passed];
  *passed = visit.next;
  if (candidates_.size() > 1) std::erase_if(candidates_, here);
  for (std::uint32_t tie = visit.tie; tie != kNoTie; tie = ties_[tie].tie) candidates_.push_back(ties_[tie].next);
}

}  // namespace npcsim::nav
