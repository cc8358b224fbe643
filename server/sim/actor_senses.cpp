// What an NPC can learn of others.
#include <utility>

#include "nav/line.hpp"
#include "sim/actor.hpp"
#include "sim/engine.hpp"

namespace npcsim::sim {

// An index meets candidates in no fixed order, and may meet some that cannot win. So a filter's error is held back,
// and raised again only for a candidate that the result does depend on.
class Actor::GuardedFilter {
 public:
  GuardedFilter(Actor& actor, Filter filter) : actor_(actor), filter_(filter), only_looking_(actor) {}

  // A candidate that it fails on passes.
  bool passes(Slot candidate) {
    try {
      return filter_(candidate);
    } catch (const InputError&) {
      if (actor_.id_of(candidate) < actor_.id_of(lowest_failed_)) lowest_failed_ = candidate;
      return true;
    }
  }
  Slot lowest_failed() const { return lowest_failed_; }
  void raise_error_of(Slot candidate) const {
    if (lowest_failed_ != kNil && candidate != kNil) filter_(candidate);
  }

 private:
  Actor& actor_;
  Filter filter_;
  Observing only_looking_;
  Slot lowest_failed_ = kNil;
};

Slot Actor::nearest(StateId selector, Fixed radius, Filter filter) {
  const Slot asker = own();
  if (radius < 0 || engine_.population_of(selector) == 0) return kNil;
  const SpatialIndex& index = engine_.indexes->of(selector);
  if (!filter) return index.nearest(asker, radius, {});
  GuardedFilter guarded(*this, filter);
  const Slot found = index.nearest(asker, radius, [&](Slot candidate) { return guarded.passes(candidate); });
  guarded.raise_error_of(found);
  return found;
}

Slot Actor::nearest_to(Slot npc) {
  return engine_.indexes->of(lang::kAnyState).nearest(existing(npc), lang::kNoRadius, {});
}

Slot Actor::nearest_visible(StateId selector, Fixed radius, Filter filter) {
  return nearest(selector, radius,
                 [&](Slot candidate) { return sees(place_of(candidate)) && (!filter || filter(candidate)); });
}

std::uint32_t Actor::count(StateId selector, Fixed radius, Filter filter) {
  const Slot asker = own();
  if (radius < 0 || engine_.population_of(selector) == 0) return 0;
  if (filter) {
    std::uint32_t found = 0;
    for_each(selector, radius, filter, [&](Slot /*member*/) { ++found; });
    return found;
  }
  if (radius < lang::kNoRadius) return engine_.indexes->of(selector).count(asker, radius);
  return engine_.population_of(selector) - (engine_.selects(selector, engine_.npcs.seen_state[asker]) ? 1 : 0);
}

std::uint32_t Actor::total(StateId selector) const { return engine_.population_of(selector); }

void Actor::broadcast(StateId selector, Fixed radius, EventId event, Fixed value, Filter filter) {
  if (radius < 0 || !may_send(event)) return;
  for_each(selector, radius, filter, [&](Slot receiver) { queue(receiver, event, kNoState, value); });
}

void Actor::for_each(StateId selector, Fixed radius, Filter filter, FunctionRef<void(Slot)> visit) {
  const SpatialIndex& index = engine_.indexes->of(selector);
  if (!filter) {
    index.for_each(self_, radius, visit);
    return;
  }
  std::vector<Slot> passed;
  GuardedFilter guarded(*this, filter);
  index.for_each(self_, radius, [&](Slot candidate) {
    if (id_of(candidate) < id_of(guarded.lowest_failed()) && guarded.passes(candidate)) passed.push_back(candidate);
  });
  guarded.raise_error_of(guarded.lowest_failed());
  for (const Slot member : passed) visit(member);
}

bool Actor::is(Slot npc, StateId selector) const { return npc != kNil && engine_.selects(selector, state_of(npc)); }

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

bool Actor::sees(Point place) const { return nav::in_sight(engine_.terrain.open_cells(), place_of(own()), place); }

bool Actor::moving() const { return engine_.npcs.has(own(), kRouted); }
bool Actor::arrived() const { return engine_.npcs.has(own(), kArrived); }

}  // namespace npcsim::sim
