#include "sim/observing.hpp"

#include "core/hash.hpp"
#include "sim/interpreter.hpp"
#include "sim/walker.hpp"

namespace npcsim::sim {
namespace {

std::uint64_t hash_point(std::uint64_t hash, Point point) {
  return combine(hash, static_cast<std::uint64_t>(pack_point(point)));
}

std::uint64_t hash_route(std::uint64_t hash, const NpcStore& npcs, Slot slot) {
  hash = hash_point(hash_point(combine(hash, npcs.progress[slot]), leg_start(npcs, slot)), leg_end(npcs, slot));
  for (const Point waypoint : waypoints_of(npcs.tail[slot])) hash = hash_point(hash, waypoint);
  return hash_point(hash, goal_of(npcs, slot));
}

// The fields and their order are released: docs/determinism.md lists them.
std::uint64_t hash_npc(const Engine& engine, Slot slot) {
  const NpcStore& npcs = engine.npcs;
  const program::MachineCode& machine = engine.machine_of(npcs.state[slot]);
  const std::uint32_t marks = (npcs.has(slot, kArrived) ? 1U : 0U) | (npcs.controlled[slot] != 0 ? 2U : 0U) |
                              (npcs.has(slot, kRefused) ? 4U : 0U);
  std::uint64_t hash = combine(engine.plans[npcs.state[slot]].name_hash, pair_words(npcs.id[slot], marks));
  hash = hash_point(hash, npcs.position(slot));
  hash = combine(hash, pair_words(npcs.next_think[slot], npcs.draws[slot]));
  for (std::size_t column = 0; column < machine.columns; ++column)
    hash = combine(hash, static_cast<std::uint64_t>(npcs.values[column][slot]));
  for (std::size_t timer = 0; timer < machine.timers; ++timer) hash = combine(hash, npcs.timers[timer][slot]);
  for (std::size_t history = 0; history < machine.histories; ++history) {
    const StateId child = npcs.histories[history][slot];
    hash = combine(hash, child == kNoState ? 0 : engine.plans[child].name_hash);
  }
  return npcs.has(slot, kRouted) ? hash_route(hash, npcs, slot) : hash;
}

std::uint64_t hash_surroundings(const Engine& engine) {
  std::uint64_t hash = combine(0, pair_words(engine.tick, engine.next_id));
  for (const std::int64_t bits : engine.world) hash = combine(hash, static_cast<std::uint64_t>(bits));
  for (const Birth& birth : engine.births) {
    hash = hash_point(combine(combine(hash, engine.plans[birth.state].name_hash), birth.parent), birth.place);
  }
  for (const auto& [npc, cell] : engine.terrain.holds()) hash = hash_point(combine(hash, npc), centre_of(cell));
  for (const Cell cell : engine.terrain.flipped_walls()) hash = hash_point(hash, centre_of(cell));
  return hash;
}

}  // namespace

std::uint64_t hash_world(Engine& engine) {
  std::atomic<std::uint64_t> sum = hash_surroundings(engine);
  engine.for_slots(0, [&](Worker& /*worker*/, Slot begin, Slot end) {
    std::uint64_t part = 0;
    for (Slot slot = begin; slot < end; ++slot) part += hash_npc(engine, slot);
    sum += part;
  });
  return sum;
}

Value as_read(const Engine& engine, Value stored) {
  const bool is_gone = stored.type == Type::Npc && engine.npcs.slots.find(static_cast<NpcId>(stored.bits)) == kNil;
  return is_gone ? Value::nil() : stored;
}

NpcReport report_on(const Engine& engine, Slot slot) {
  const NpcStore& npcs = engine.npcs;
  const program::Program& program = *engine.program;
  const StateId state = npcs.state[slot];
  NpcReport report{npcs.id[slot],
                   state,
                   npcs.position(slot),
                   npcs.next_think[slot],
                   npcs.draws[slot],
                   npcs.has(slot, kArrived),
                   npcs.controlled[slot] != 0,
                   engine.terrain.held_by(npcs.id[slot])};
  report.values = {
      {"speed", Value::number(npcs.values[lang::kSpeedColumn][slot])},
      {"think_every", Value::duration(npcs.values[lang::kThinkEveryColumn][slot])},
      {"time_in_state", Value::duration(engine.tick * program.tick_length - npcs.values[lang::kEnteredColumn][slot])}};
  for (const lang::Symbol& variable : program.symbols.vars[engine.table().state(state).machine]) {
    report.values.push_back(
        {variable.name, as_read(engine, {variable.value.type, npcs.values[report.values.size()][slot]})});
  }
  for (const StateId active : engine.plans[state].path) {
    std::uint32_t column = program.states[active].first_timer;
    for (const TransitionId timer : engine.table().state(active).timers) {
      if (const Tick due = npcs.timers[column++][slot]; due != kNever) report.timers.push_back({timer, due});
    }
  }
  for (const Column<StateId>& children : npcs.histories) {
    if (children[slot] != kNoState) report.resumes.push_back(children[slot]);
  }
  if (npcs.has(slot, kRouted)) {
    report.route.push_back(leg_end(npcs, slot));
    for (const Point waypoint : waypoints_of(npcs.tail[slot])) report.route.push_back(waypoint);
  }
  return report;
}

std::vector<Slot> select_slots(Engine& engine, const lang::Selector& selector) {
  std::vector<Slot> chosen;
  if (engine.population_of(selector.state) == 0) return chosen;
  engine.npcs.slots.for_each([&](Slot slot) {
    if (!engine.selects(selector.state, engine.npcs.seen_state[slot])) return;
    if (selector.filter.empty() || observe(engine, selector.filter, slot).is_true()) chosen.push_back(slot);
  });
  return chosen;
}

Value observe(Engine& engine, const lang::Code& code, Slot subject, std::vector<NamedValue>* seen) {
  Actor actor = Actor::observer(engine, engine.workers[0], subject);
  try {
    return Interpreter::value_of(actor, code.type(), Interpreter::run(actor, code, seen));
  } catch (const InputError& error) {
    const Diagnostic& cause = error.diagnostics().front();
    const Slot culprit = actor.self();
    throw RunError(cause.where, cause.message, engine.tick, actor.id_of(culprit),
                   culprit == kNil ? "" : engine.table().state(engine.npcs.state[culprit]).full_name);
  }
}

}  // namespace npcsim::sim
