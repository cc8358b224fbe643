// An NPC's own fields, events and writes to the world. Senses are in actor_senses.cpp, moves in actor_moves.cpp.
#include "sim/actor.hpp"

#include <fmt/core.h>

#include "core/hash.hpp"
#include "sim/behaviour.hpp"
#include "sim/engine.hpp"
#include "sim/walker.hpp"

namespace npcsim::sim {

const program::Program& Actor::program() const { return *engine_.program; }
Slot Actor::sender() const { return find(sender_); }
Tick Actor::tick() const { return engine_.tick; }
Micros Actor::time() const { return engine_.tick * program().tick_length; }
Slot Actor::find(NpcId id) const { return engine_.npcs.slots.find(id); }
NpcId Actor::id_of(Slot npc) const { return npc == kNil ? kNoNpc : engine_.npcs.id[npc]; }

void Actor::refuse_nil() { throw InputError("this NPC is nil; test it with 'if' first"); }
void Actor::refuse(const char* reason) { throw InputError(reason); }

Point Actor::place_of(Slot npc) const { return engine_.npcs.position(existing(npc)); }

StateId Actor::state_of(Slot npc) const {
  return (npc == self_ ? engine_.npcs.state : engine_.npcs.seen_state)[existing(npc)];
}

bool Actor::controlled(Slot npc) const { return engine_.npcs.controlled[existing(npc)] != 0; }

std::int64_t Actor::read(Slot npc, std::uint32_t column) const {
  const NpcStore& npcs = engine_.npcs;
  return (npc != self_ && npcs.shared[column] ? npcs.seen_values : npcs.values)[column][existing(npc)];
}

void Actor::write(std::uint32_t column, std::int64_t bits) {
  NpcStore& npcs = engine_.npcs;
  const Slot slot = own_to_change();
  if (column < lang::kEnteredColumn && bits < 0) {
    refuse(column == lang::kSpeedColumn ? "speed cannot be negative" : "think_every cannot be negative");
  }
  if (std::exchange(npcs.values[column][slot], bits) == bits) return;
  if (npcs.shared[column]) note_change();
  if (column == lang::kThinkEveryColumn) npcs.pause[slot] = program().ticks_in(bits);
  if (column == lang::kSpeedColumn && npcs.has(slot, kRouted)) Walker(engine_, worker_, slot).set_pace();
}

void Actor::note_change() {
  if (engine_.npcs.has(self_, kChanged)) return;
  engine_.npcs.flags[self_] |= kChanged;
  worker_.changed.push_back(self_);
}

std::uint64_t Actor::random_bits() {
  const Slot slot = own_to_change();
  return draw_bits(engine_.options.seed, Stream::Code, id_of(slot), engine_.tick, engine_.npcs.draws[slot]++);
}

void Actor::send(Slot receiver, EventId event, Fixed value) {
  if (receiver != kNil && may_send(event)) queue(receiver, event, kNoState, value);
}

void Actor::change_state(Slot npc, StateId target) {
  own_to_change();
  if (npc == kNil) return;
  const fsm::Table& table = engine_.table();
  const StateId root = table.root(table.state(state_of(npc)).machine);
  if (target == root || !table.holds(root, target)) {
    throw InputError(fmt::format("'{}' is no state of NPC {}'s machine '{}'", table.state(target).full_name, id_of(npc),
                                 table.state(root).full_name));
  }
  if (npc == self_ && thinking_) {
    chosen_state_ = target;
  } else if (may_send(kNoEvent)) {
    queue(npc, kNoEvent, target, 0);
  }
}

// Past the limit nothing more is queued, since the run will stop when the phase ends.
bool Actor::may_send(EventId event) {
  const NpcId id = id_of(own_to_change());
  if (id < worker_.lowest_sender.npc) worker_.lowest_sender = {id, engine_.npcs.state[self_], event};
  return engine_.events_queued.load(std::memory_order_relaxed) <= engine_.event_limit;
}

void Actor::queue(Slot receiver, EventId event, StateId target, Fixed value) {
  constexpr std::size_t kCountedTogether = 4096;
  worker_.outbox.push_back(
      {.receiver = receiver, .sender = id_of(self_), .event = event, .target = target, .value = value});
  if (worker_.outbox.size() % kCountedTogether == 0)
    engine_.events_queued.fetch_add(kCountedTogether, std::memory_order_relaxed);
}

std::int64_t Actor::read_world(std::uint32_t variable) const { return engine_.world[variable]; }

void Actor::set_world(std::uint32_t variable, std::int64_t bits) {
  worker_.writes.push_back({id_of(own_to_change()), WorldWrite::Kind::Set, variable, bits});
}

void Actor::add_to_world(std::uint32_t variable, std::int64_t amount) {
  worker_.writes.push_back({id_of(own_to_change()), WorldWrite::Kind::Add, variable, amount});
}

void Actor::spawn(StateId state, Point place) {
  if (!engine_.terrain.walls().open(cell_of(place)) && cell_of(place) != cell_of(place_of(own()))) {
    throw InputError(fmt::format("cannot spawn at {}, which is a wall or off the map", to_string(Value::point(place))));
  }
  worker_.writes.push_back({id_of(own_to_change()), WorldWrite::Kind::Spawn, state, pack_point(place)});
}

void Actor::despawn() {
  worker_.writes.push_back({id_of(own_to_change()), WorldWrite::Kind::Despawn});
  engine_.npcs.flags[self_] |= kHalted;
}

void Actor::block() { worker_.writes.push_back({id_of(own_to_change()), WorldWrite::Kind::Block}); }
void Actor::unblock() { worker_.writes.push_back({id_of(own_to_change()), WorldWrite::Kind::Unblock}); }

void Actor::note_runaway() {
  if (!observing_) worker_.failure_count += kFailuresEndingAPhase;
}

void Actor::print(std::string text) {
  if (!observing_) worker_.log.messages.push_back({id_of(self_), std::move(text)});
}

}  // namespace npcsim::sim
