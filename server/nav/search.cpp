// The A* loop, and the choice among the shortest paths that it found.
#include "nav/search.hpp"

#include <algorithm>
#include <utility>

#include "nav/scan_origins.hpp"

namespace npcsim::nav {
namespace {

constexpr std::uint32_t kLastFirstSerial = 1U << 31;
constexpr std::size_t kLongSearchVisits = 256;
constexpr std::size_t kBatchVisits = 8;

// Estimates within a tenth of a cell are taken in any order. At worst, a corner is then expanded again.
std::int64_t queue_key(Cost estimate) { return estimate >> 27; }

}  // namespace

Cost Search::find(const JumpGraph& graph, const Heuristic& heuristic, Cell from, Cell to, Cost limit, Turns& turns) {
  begin(graph, from, to);
  visits_[kStart].cost = limit + 1;
  const Destination start(graph.scanner(), from);
  graph.scan(to, kAllDirections, scanned_);
  for (std::optional<VisitId> id = kGoal; id; id = next_visit(graph, heuristic)) {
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
      queue_.push(queue_key(cost + heuristic.lower_bound(point.corner(), cell)), reached);
    }
  }
  if (visits_[kStart].cost > limit) return kNoWay;
  candidates_.assign(1, kStart);
  choose_path(*this, from, turns);
  return visits_[kStart].cost;
}

Search Search::field(const JumpGraph& graph, Cell goal) {
  Search field;
  field.visits_.reserve(graph.corners().size() + 2);
  field.begin(graph, goal, goal);
  graph.scan(goal, kAllDirections, field.scanned_);
  for (std::optional<VisitId> id = kGoal; id; id = field.next_visit()) {
    const Visit here = field.visits_[*id];
    for (const JumpPoint& point : *id == kGoal ? field.scanned_ : graph.successors(here.point, field.scanned_)) {
      const Cost cost = here.cost + octile_cost(here.cell(), point.cell.unpacked());
      const VisitId reached = field.visit(point, *id, cost);
      if (reached == kGoal) continue;
      graph.prefetch(point);
      field.queue_.push(queue_key(cost), reached);
    }
  }
  field.queue_ = {};
  return field;
}

// The path's first corner is one of those whose scans pass over the start.
std::optional<Cost> Search::follow(const Search& field, const JumpGraph& graph, Cell from, Turns& turns) {
  const Destination start(graph.scanner(), from);
  Cost best = kNoWay;
  const auto consider = [&](VisitId id) {
    const Visit& visit = field.visits_[id];
    const Cost cost = visit.cost + octile_cost(visit.cell(), from);
    if (cost > best || visit.cell() == from || !start.reached_from(visit.cell())) return;
    if (std::exchange(best, cost) > cost) candidates_.clear();
    candidates_.push_back(id);
  };
  const auto consider_corner = [&](Cell cell, Direction) {
    const std::uint32_t serial = field.serial_of_corner_[graph.corners().find(cell)];
    if (serial >= field.first_serial_) consider(serial - field.first_serial_);
  };
  consider(kGoal);
  if (!for_each_scan_over(graph.scanner().walls(), from, consider_corner)) return std::nullopt;
  choose_path(field, from, turns);
  return best;
}

std::size_t Search::memory_bytes() const {
  return sizeof(Search) + serial_of_corner_.capacity() * sizeof(std::uint32_t) + visits_.capacity() * sizeof(Visit) +
         ties_.capacity() * sizeof(Tie);
}

void Search::begin(const JumpGraph& graph, Cell from, Cell to) {
  first_serial_ += static_cast<std::uint32_t>(visits_.size());
  if (first_serial_ > kLastFirstSerial) {
    serial_of_corner_.clear();
    first_serial_ = 1;
  }
  if (serial_of_corner_.size() < graph.corners().size()) serial_of_corner_.resize(graph.corners().size());
  ties_.clear();
  batch_.clear();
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

// A long search waits mostly for memory. It takes several visits at a time, and prefetches for all of them at once.
inline std::optional<Search::VisitId> Search::next_visit(const JumpGraph& graph, const Heuristic& heuristic) {
  if (visits_.size() < kLongSearchVisits) return next_visit();
  if (batch_.empty()) {
    const std::optional<VisitId> first = next_visit();
    if (!first) return std::nullopt;
    for (batch_.push_back(*first); batch_.size() < kBatchVisits && queue_.has_near_keys();) {
      const std::optional<VisitId> id = queue_.pop(queue_key(visits_[kStart].cost));
      if (!id) break;
      if (std::exchange(visits_[*id].waiting, false)) batch_.push_back(*id);
    }
    for (const VisitId id : batch_) {
      for (const JumpPoint& point : graph.stored_successors(visits_[id].point)) {
        heuristic.prefetch(point.corner());
        graph.prefetch_index(point);
        __builtin_prefetch(&serial_of_corner_[point.corner()]);
      }
    }
    std::ranges::reverse(batch_);
  }
  const VisitId id = batch_.back();
  batch_.pop_back();
  return id;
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
void Search::choose_path(const Search& tree, Cell cell, Turns& turns) {
  turns.assign(1, cell);
  for (int last_direction = -1; cell != tree.visits_[kGoal].cell();) {
    pass_cell(tree, cell);
    const auto run_to = [&](VisitId id) { return first_run(cell, tree.visits_[id].cell()); };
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
inline void Search::pass_cell(const Search& tree, Cell cell) {
  const auto here = [&](VisitId id) { return tree.visits_[id].cell() == cell; };
  const auto passed = std::find_if(candidates_.begin(), candidates_.end(), here);
  if (passed == candidates_.end()) return;
  const Visit& visit = tree.visits_[*passed];
  *passed = visit.next;
  if (candidates_.size() > 1) std::erase_if(candidates_, here);
  for (std::uint32_t tie = visit.tie; tie != kNoTie; tie = tree.ties_[tie].tie)
    candidates_.push_back(tree.ties_[tie].next);
}

}  // namespace npcsim::nav
