// The answers, and the way to them that tries each candidate.
#include "sim/npc/query.hpp"

namespace npcsim::sim {

Query::Query(Actor& actor, const Selection& selection, Fixed radius, bool in_sight)
    : actor_(actor),
      engine_(actor.engine_),
      selection_(selection),
      radius_(std::min(radius, lang::kNoRadius)),
      in_sight_(in_sight),
      asker_(selection.everyone ? actor.self() : actor.own()),
      centre_(asker_ == kNil ? Point{} : engine_.npcs.position(asker_)),
      only_looking_(actor),
      cost_(selection.criteria == nullptr ? 1 : selection.criteria->cost()) {}

Slot Query::nearest() {
  if (is_empty()) return kNil;
  Best best{radius_ * radius_};
  if (use_tree({.by_place = true})) {
    search_nearest(0, best);
  } else {
    const SpatialIndex& index = engine_.indexes->of(selection_.state);
    best.slot = index.nearest(asker_, radius_, [&](Slot candidate) { return passes_or_fails(candidate); });
    note_work({.by_place = true});
  }
  if (lowest_failed_ != kNil && best.slot != kNil) selection_.criteria->accepts(best.slot);
  return best.slot;
}

Summary Query::summarise() {
  Summary summary;
  if (is_empty()) return summary;
  const auto visit = [&](Slot candidate) {
    try_out(candidate, [&] {
      const std::int64_t value = selection_.criteria->measure(candidate);
      summary.add(1, value, value, value);
    });
  };
  const auto takes_whole = [&](std::uint32_t node, const lang::Range& measure) {
    if (measure.may_fail || (!measure.is_exact() && !sieve_->measured_term())) return false;
    const std::int64_t count = tree_->node(node).group.count;
    summary.add(count, measure.is_exact() ? Int128{count} * measure.low : tree_->sum(node), measure.low, measure.high);
    return true;
  };
  const TreeKind kind{.by_place = radius_ < lang::kNoRadius, .in_turns = true};
  if (use_tree(kind)) {
    search_all(0, takes_whole, visit);
    if (selection_.everyone && askers_place_ != SieveTree::kAbsent) visit(asker_);
  } else {
    for_each_candidate(visit);
    note_work(kind);
  }
  raise_error_of(lowest_failed_);
  return summary;
}

std::vector<Slot> Query::all() {
  std::vector<Slot> accepted;
  if (is_empty()) return accepted;
  const auto visit = [&](Slot candidate) { try_out(candidate, [&] { accepted.push_back(candidate); }); };
  if (use_tree({.by_place = true})) {
    search_all(0, {}, visit);
  } else {
    for_each_candidate(visit);
    // A tree saves nothing on those who are accepted.
    tried_ -= accepted.size();
    note_work({.by_place = true});
  }
  raise_error_of(lowest_failed_);
  return accepted;
}

bool Query::passes_or_fails(Slot candidate) {
  ++tried_;
  actor_.spend(cost_);
  if (in_sight_ && !actor_.sees(engine_.npcs.position(candidate))) return false;
  try {
    return selection_.criteria == nullptr || selection_.criteria->accepts(candidate);
  } catch (const InputError&) {
    lowest_failed_ = candidate;
    return true;
  }
}

void Query::try_out(Slot candidate, FunctionRef<void()> work) {
  ++tried_;
  if (lowest_failed_ != kNil && engine_.npcs.id[candidate] > engine_.npcs.id[lowest_failed_]) return;
  actor_.spend(cost_);
  try {
    if (selection_.criteria == nullptr || selection_.criteria->accepts(candidate)) work();
  } catch (const InputError&) {
    lowest_failed_ = candidate;
    actor_.self_ = asker_;  // a measure may have been running as the candidate
  }
}

// Observers ask too seldom to be worth an index's upkeep.
void Query::for_each_candidate(FunctionRef<void(Slot)> visit) {
  if (!selection_.everyone) {
    engine_.indexes->of(selection_.state).for_each(asker_, radius_, visit);
    return;
  }
  const std::int64_t scan = engine_.npcs.size() / kSlotsScannedPerStep;
  actor_.spend(scan);
  tried_ += static_cast<std::uint64_t>(scan);
  engine_.members_of(selection_.state).for_each(visit);
}

void Query::raise_error_of(Slot candidate) {
  if (candidate != kNil && selection_.criteria->accepts(candidate)) selection_.criteria->measure(candidate);
}

}  // namespace npcsim::sim
