// What an NPC can learn of others.
#include <utility>

#include "core/angles.hpp"
#include "lang/arithmetic.hpp"
#include "sim/engine/engine.hpp"
#include "sim/npc/actor.hpp"
#include "sim/npc/query.hpp"

namespace npcsim::sim {
namespace {

// Of World::WorkLimit.
constexpr std::int64_t kStepsToSearchIndex = 16;

}  // namespace

Slot Actor::nearest(const Selection& selection, Fixed radius) {
  if (selection.criteria != nullptr) return Query(*this, selection, radius).nearest();
  const Slot asker = own();
  if (radius < 0 || engine_.population_of(selection.state) == 0) return kNil;
  spend(kStepsToSearchIndex);
  return engine_.indexes->of(selection.state).nearest(asker, radius, {});
}

Slot Actor::nearest_to(Slot npc) {
  return engine_.indexes->of(lang::kAnyState).nearest(existing(npc), lang::kNoRadius, {});
}

Slot Actor::nearest_visible(const Selection& selection, Fixed radius) {
  return Query(*this, selection, radius, true).nearest();
}

Fixed Actor::count(const Selection& selection, Fixed radius) {
  if (selection.criteria != nullptr) return to_fixed(Query(*this, selection, radius).summarise().count);
  const std::uint32_t population = engine_.population_of(selection.state);
  if (selection.everyone) return to_fixed(population);
  const Slot asker = own();
  if (radius < 0 || population == 0) return 0;
  if (radius >= lang::kNoRadius) return to_fixed(population - (engine_.members_of(selection.state).has(asker) ? 1 : 0));
  if (observing_) spend(kStepsToSearchIndex + root_down(population));
  return to_fixed(engine_.indexes->of(selection.state).count(asker, radius));
}

Fixed Actor::entered(const Selection& selection) const {
  if (selection.state == lang::kAnyState) return to_fixed(engine_.next_id);
  std::uint64_t entries = engine_.entered[selection.state];
  for (const StateId heir : program().symbols.heirs[selection.state]) entries += engine_.entered[heir];
  return to_fixed(static_cast<std::int64_t>(entries % (1ULL << 47)));
}

std::int64_t Actor::sum(const Selection& selection, Fixed radius) {
  return lang::narrow(Query(*this, selection, radius).summarise().sum);
}

std::int64_t Actor::mean(const Selection& selection, Fixed radius) {
  const Summary summary = Query(*this, selection, radius).summarise();
  return summary.count == 0 ? 0 : lang::narrow(divide_down<Int128>(summary.sum, summary.count));
}

std::int64_t Actor::lowest(const Selection& selection, Fixed radius) {
  const Summary summary = Query(*this, selection, radius).summarise();
  return summary.count == 0 ? 0 : summary.lowest;
}

std::int64_t Actor::highest(const Selection& selection, Fixed radius) {
  const Summary summary = Query(*this, selection, radius).summarise();
  return summary.count == 0 ? 0 : summary.highest;
}

Slot Actor::least(const Selection& selection, Fixed radius) { return Query(*this, selection, radius).best(false); }
Slot Actor::most(const Selection& selection, Fixed radius) { return Query(*this, selection, radius).best(true); }

Slot Actor::pick(const Selection& selection, Fixed radius) {
  const std::uint64_t bits = random_bits();
  return Query(*this, selection, radius).pick(bits);
}

void Actor::broadcast(const Selection& selection, Fixed radius, EventId event, Fixed value) {
  if (radius < 0 || !may_send(event)) return;
  for_each(selection, radius, [&](Slot receiver) { queue(receiver, event, kNoState, value); });
}

void Actor::for_each(const Selection& selection, Fixed radius, FunctionRef<void(Slot)> visit) {
  if (selection.criteria != nullptr || selection.everyone) {
    for (const Slot member : Query(*this, selection, radius).all()) visit(member);
  } else if (const Slot asker = own(); radius >= 0) {
    engine_.indexes->of(selection.state).for_each(asker, radius, visit);
  }
}

bool Actor::is(Slot npc, const Selection& selection) {
  if (npc == kNil || engine_.members_of(selection.state).match(npc, npc == self_) == nullptr) return false;
  const Observing only_looking(*this);
  return selection.criteria == nullptr || selection.criteria->accepts(npc);
}

Fixed Actor::distance(Point place) const {
  if (place == lang::kNowhere) refuse_nil();
  const Point here = place_of(own());
  const Int128 dx = Int128{place.x} - here.x;
  const Int128 dy = Int128{place.y} - here.y;
  const Int128 squared = dx * dx + dy * dy;
  if (squared <= INT64_MAX) return root_up(static_cast<std::int64_t>(squared));
  // Only for a point far off the map.
  Fixed root = 4 * root_down(static_cast<std::int64_t>(squared / 16));
  while (Int128{root} * root < squared) ++root;
  return root;
}

bool Actor::sees(Point place) const {
  constexpr int kRowsPerStep = 8;
  const Point here = place_of(own());
  if (observing_ && place != lang::kNowhere) spend(std::abs(cell_of(place).y - cell_of(here).y) / kRowsPerStep);
  return (!engine_.has_facing || is_in_view(place)) && view().in_sight(here, place);
}

bool Actor::is_in_view(Point place) const {
  const Fixed fov = engine_.field_of(self_, lang::kFovField);
  const std::optional<Fixed> bearing = fov >= kFullTurn ? std::nullopt : bearing_between(place_of(self_), place);
  return !bearing || 2 * std::abs(turn_between(engine_.field_of(self_, lang::kFacingField), *bearing)) <= fov;
}

// Seen from outside, a box spans less than half a turn, and its corners bound it.
bool Actor::may_be_in_view(Point low, Point high) const {
  constexpr Fixed kRounding = kOne / 100;
  const Fixed fov = engine_.has_facing ? engine_.field_of(self_, lang::kFovField) : kFullTurn;
  const Point here = place_of(self_);
  if (fov >= kFullTurn ||
      (here.x >= low.x - kOne && here.x <= high.x + kOne && here.y >= low.y - kOne && here.y <= high.y + kOne))
    return true;
  const Fixed first = bearing_between(here, low).value_or(0);
  Fixed left = 0;
  Fixed right = 0;
  for (const Point corner : {high, Point{low.x, high.y}, Point{high.x, low.y}}) {
    const Fixed turn = turn_between(first, bearing_between(here, corner).value_or(0));
    left = std::min(left, turn);
    right = std::max(right, turn);
  }
  const Fixed off_centre = turn_between(engine_.field_of(self_, lang::kFacingField), first + (left + right) / 2);
  return 2 * std::abs(off_centre) <= fov + right - left + kRounding;
}

bool Actor::stuck() const {
  constexpr std::int32_t kSeconds = 3;
  return moving() && engine_.radius_of(self_) > 0 &&
         engine_.crowd[engine_.npcs.body[self_]].stalled_ticks >= kSeconds * engine_.ticks_per_second;
}

bool Actor::moving() const { return engine_.npcs.has(own(), kRouted); }
bool Actor::arrived() const { return engine_.npcs.has(own(), kArrived); }

}  // namespace npcsim::sim
