#include "sim/state/report.hpp"

#include "sim/npc/actor.hpp"
#include "sim/npc/walker.hpp"

namespace npcsim::sim {
namespace {

void add_claims(Engine& engine, Slot slot, std::vector<NamedValue>& values) {
  const Actor actor = Actor::observer(engine, engine.workers[0], slot);
  values.push_back({"claimed", Value::npc(actor.id_of(actor.claimed(slot, {})))});
  values.push_back({"place_in_line()", Value::number(actor.place_in_line())});
}

}  // namespace

Value as_read(const Engine& engine, Type type, std::int64_t bits) {
  const bool is_gone = type == Type::Npc && engine.npcs.slots.find(static_cast<NpcId>(bits)) == kNil;
  return is_gone ? Value::nil() : engine.program->symbols.value_of(type, bits);
}

NpcReport report_on(Engine& engine, Slot slot) {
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
                   engine.landscape.held_by(npcs.id[slot])};
  const program::MachineCode& machine = engine.machine_of(state);
  for (std::uint32_t column = 0; column < machine.columns.size(); ++column) {
    const program::ValueColumn& about = machine.columns[column];
    if (about.role != program::ColumnRole::Named) continue;
    const std::int64_t bits = npcs.values.at(slot, column);
    const std::int64_t shown = column == lang::kEnteredColumn ? engine.tick * program.tick_length - bits : bits;
    report.values.push_back({about.name, as_read(engine, about.type, shown)});
  }
  if (engine.radius_of(slot) > 0 || program.usage.reads_velocity)
    report.values.push_back({"velocity", Value::point(engine.velocity_of(slot))});
  if (engine.radius_of(slot) > 0)
    report.values.push_back({"stuck()", Value::boolean(Actor::observer(engine, engine.workers[0], slot).stuck())});
  if (machine.claims > 0) add_claims(engine, slot, report.values);
  report.states.push_back(state);
  engine.for_later_regions(slot, npcs.values, [&](StateId innermost) { report.states.push_back(innermost); });
  for (const StateId innermost : report.states) {
    for (const StateId active : engine.plans[innermost].path) {
      std::uint32_t column = program.states[active].first_timer;
      for (const TransitionId timer : engine.table().state(active).timers) {
        if (const Tick due = npcs.timers.at(slot, column++); due != kNever) report.timers.push_back({timer, due});
      }
    }
  }
  for (std::size_t history = 0; history < machine.histories; ++history) {
    if (const StateId child = npcs.histories.at(slot, history); child != kNoState) report.resumes.push_back(child);
  }
  if (npcs.has(slot, kRouted)) {
    report.route.push_back(leg_end(npcs, slot));
    for (const Point waypoint : waypoints_of(npcs.tail[slot])) report.route.push_back(waypoint);
  }
  return report;
}

}  // namespace npcsim::sim
