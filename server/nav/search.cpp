// The A* loop, and the choice among the shortest paths that it found.
#include "nav/search.hpp"

#include <algorithm>
#include <utility>

namespace npcsim::nav {
namespace {

constexpr std::uint32_t kLastFirstSerial = 1U << 31;

// Estimates within a tenth of a cell are taken in any order. At worst, a corner is then expanded again.
std::int64_t queue_key(Cost estimate) { return estimate >> 27; }

}  // namespace

Cost Search::find(const JumpGraph& graph, const Landmarks& landmarks, Cell from, Cell to, Turns& turns) {
  begin(graph, from, to);
  const Destination start(graph.scanner(), from);
  const Landmarks::Target start_bounds = landmarks.locate(graph, from);
  graph.scan(to, kAllDirections, scanned_);
  for (std::optional<VisitId> id = kGoal; id; id = next_visit()) {
    const Cell here = visits_[*id].cell();
    const Cost spent = visits_[*id].cost;
    if (start.reached_from(here) && here != from) {
      improve(visits_[kStart], *id, spent + octile_cost(here, from));
    }
    for (const JumpPoint& point : *id == kGoal ? scanned_ : graph.successors(visits_[*id].point, scanned_)) {
      const Cell cell = point.cell.unpacked();
      const Cost cost = spent + octile_cost(here, cell);
      const VisitId reached = visit(point, *id, cost);
      if (reached == kGoal) continue;
      graph.prefetch(point);
      const Cost rest = std::max(octile_cost(cell, from), landmarks.lower_bound(point.corner(), start_bounds));
      queue_.push(queue_key(cost + rest), reached);
    }
  }
  choose_path(turns);
  return visits_[kStart].cost;
}

void Search::begin(const JumpGraph& graph, Cell from, Cell to) {
  first_serial_ += static_cast<std::uint32_t>(visits_.size());
  if (first_serial_ > kLastFirstSerial) {
    serial_of_corner_.clear();
    first_serial_ = 1;
  }
  if (serial_of_corner_.size() < graph.corners().size()) serial_of_corner_.resize(graph.corners().size());
  ties_.clear();
  queue_.reset(queue_key(octile_cost(from, to)));
  visits_.clear();
  visits_.emplace_back(0, JumpPoint{0, PackedCell::of(to)}, kGoal);
  visits_.emplace_back(kNoWay, JumpPoint{0, PackedCell::of(from)}, kGoal);
}

// Visits that could only tie with the best path are taken too.
inline std::optional<Search::VisitId> Search::next_visit() {
  while (true) {
    const std::optional<VisitId> id = queue_.pop(queue_key(visits_[kStart].cost));
    if (!id || std::exchange(visits_[*id].waiting, false)) return id;
  }
}

// Gives the corner's visit if this is the cheapest way to it so far, and otherwise kGoal. A corner has one visit,
// whatever the heading: each of its cheapest ways leads on to all that the chosen path needs.
inline Search::VisitId Search::visit(const JumpPoint& point, VisitId next, Cost cost) {
  std::uint32_t& serial = serial_of_corner_[point.corner()];
  if (serial < first_serial_) {
    const auto id = static_cast<VisitId>(visits_.size());
    serial = first_serial_ + id;
    visits_.emplace_back(cost, point, next);
    return id;
  }
  const VisitId id = serial - first_serial_;
  if (!improve(visits_[id], next, cost)) return kGoal;
  visits_[id].point = point;
  visits_[id].waiting = true;
  return id;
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

// Walks from the start. The candidates are the visits that a shortest path from the present cell can head for.
void Search::choose_path(Turns& turns) {
  Cell cell = visits_[kStart].cell();
  turns.assign(1, cell);
  candidates_.assign(1, kStart);
  for (int last_direction = -1; cell != visits_[kGoal].cell();) {
    pass_cell(cell);
    const auto run_to = [&](VisitId id) { return first_run(cell, visits_[id].cell()); };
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
  const auto here = [&](VisitId id) { return visits_[id].cell() == cell; };
  const auto passed = std::find_if(candidates_.begin(), candidates_.end(), here);
  if (passed == candidates_.end()) return;
  const Visit& visit = visits_[*passed];
  *passed = visit.next;
  if (candidates_.size() > 1) std::erase_if(candidates_, here);
  for (std::uint32_t tie = visit.tie; tie != kNoTie; tie = ties_[tie].tie) candidates_.push_back(ties_[tie].next);
}

}  // namespace npcsim::nav
