// An NPC's own fields, events and writes to the world. The rest is in the files named actor_*.cpp.
#include "sim/npc/actor.hpp"

#include <fmt/core.h>

#include "core/angles.hpp"
#include "core/hash.hpp"
#include "sim/engine/engine.hpp"
#include "sim/npc/walker.hpp"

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
  return (npc != self_ && npcs.shared[column] != 0 ? npcs.seen_values : npcs.values).at(existing(npc), column);
}

void Actor::write(std::uint32_t column, std::int64_t bits) {
  NpcStore& npcs = engine_.npcs;
  const Slot slot = own_to_change();
  if (column < lang::kEnteredColumn && bits < 0) {
    refuse(column == lang::kSpeedColumn ? "speed cannot be negative" : "think_every cannot be negative");
  }
  if (column >= engine_.plans[npcs.state[slot]].machine->required_columns) return write_optional_column(column, bits);
  if (std::exchange(npcs.values.at(slot, column), bits) == bits) return;
  if (npcs.shared[column] != 0) note_change();
  if (column == lang::kThinkEveryColumn) npcs.pause[slot] = program().ticks_in(bits);
  if (column != lang::kSpeedColumn) return;
  engine_.stir(worker_, slot);
  if (npcs.has(slot, kRouted)) Walker(engine_, worker_, slot).set_pace();
}

void Actor::write_optional_column(std::uint32_t column, std::int64_t bits) {
  NpcStore& npcs = engine_.npcs;
  const program::MachineCode& machine = *engine_.plans[npcs.state[self_]].machine;
  const auto is_field = [&](std::uint32_t row) { return column == machine.field_columns[row]; };
  const program::ValueColumn& about = machine.columns[column];
  if (!about.admits(bits)) throw InputError(fmt::format("{} {}", about.name, about.why_not(bits)));
  if (is_field(lang::kFacingField)) {
    bits = within_turn(bits);
    gaze_at(lang::kNowhere);
  }
  const std::int64_t before = std::exchange(npcs.values.at(self_, column), bits);
  if (before == bits) return;
  note_change();
  if (is_field(lang::kRadiusField) || is_field(lang::kPushableField)) engine_.stir(worker_, self_);
  if (is_field(lang::kRadiusField) && nav::size_for(before) != nav::size_for(bits) && npcs.has(self_, kRouted))
    Walker(engine_, worker_, self_).replan();
}

void Actor::gaze_at(Point place) {
  const std::uint32_t column = engine_.plans[engine_.npcs.state[self_]].machine->gaze_column;
  if (column != lang::kNoColumn) write_optional_column(column, pack_point(place));
}

Point Actor::velocity(Slot npc) const {
  if (!engine_.npcs.tracks_movement)
    refuse("velocities are not kept, since this scenario has no bodies and reads none");
  return engine_.velocity_of(existing(npc));
}

std::int64_t Actor::read_optional(Slot npc, std::uint32_t field) const {
  const std::uint32_t column = engine_.machine_of(state_of(npc)).field_columns[field];
  return column == lang::kNoColumn ? lang::kStoredFields[field].fallback : read(npc, column);
}

void Actor::write_optional(std::uint32_t field, std::int64_t bits) {
  const std::uint32_t column = engine_.machine_of(state_of(own_to_change())).field_columns[field];
  if (column == lang::kNoColumn) {
    throw InputError(
        fmt::format("this NPC has no '{}', since no script spells out a use of it", lang::kStoredFields[field].name));
  }
  write(column, bits);
}

void Actor::spend(std::int64_t steps) const { worker_.spend(steps); }
bool Actor::is_metered() const { return engine_.work_limit != 0; }

void Actor::note_change() {
  if (engine_.npcs.has(self_, kChanged)) return;
  engine_.npcs.flags[self_] |= kChanged;
  worker_.changed.push_back(self_);
}

std::uint64_t Actor::random_bits() {
  const Slot slot = own_to_change();
  return draw_bits(engine_.options.seed, Stream::Code, id_of(slot), engine_.tick, engine_.npcs.draws[slot]++);
}

std::int64_t Actor::random(std::int64_t low, std::int64_t high) {
  const auto first = static_cast<std::uint64_t>(std::min(low, high));
  return static_cast<std::int64_t>(first +
                                   draw_below(random_bits(), static_cast<std::uint64_t>(std::max(low, high)) - first));
}

// That of the region in which `asking` is active, or else the first region's.
Micros Actor::time_in_state(Slot npc, const Selection& asking) const {
  std::uint32_t column = lang::kEnteredColumn;
  if (engine_.plans[state_of(npc)].has_regions) {
    const SelectedStates* part = engine_.members_of(asking.state).match(npc, npc == self_);
    if (part != nullptr && part->column != lang::kNoColumn) column = part->column + 1;
  }
  return time() - read(npc, column);
}

void Actor::emit_text(std::string name, Fixed value) {
  worker_.log.emissions.push_back({id_of(own_to_change()), std::move(name), value});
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

void Actor::spawn(const Selection& machine, Point place, Fixed value) {
  if (!engine_.can_stand(machine.state, cell_of(place)) && cell_of(place) != cell_of(place_of(own()))) {
    throw InputError(fmt::format("cannot spawn at {}, which is a wall or off the map", to_string(Value::point(place))));
  }
  worker_.writes.push_back({id_of(own_to_change()), WorldWrite::Kind::Spawn, machine.state, pack_point(place), value});
}

void Actor::despawn() {
  worker_.writes.push_back({id_of(own_to_change()), WorldWrite::Kind::Despawn});
  engine_.npcs.flags[self_] |= kHalted;
}

void Actor::block() {
  worker_.writes.push_back({id_of(own_to_change()), WorldWrite::Kind::Block});
  engine_.stir(worker_, self_);
}

void Actor::unblock() {
  worker_.writes.push_back({id_of(own_to_change()), WorldWrite::Kind::Unblock});
  engine_.stir(worker_, self_);
}

void Actor::note_runaway() {
  if (!observing_) worker_.failure_count += kFailuresEndingAPhase;
}

void Actor::print(std::string text) {
  if (!observing_) worker_.log.messages.push_back({id_of(self_), std::move(text)});
}

}  // namespace npcsim::sim
