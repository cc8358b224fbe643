#include "sim/state/checkpoint.hpp"

#include <algorithm>

#include "core/angles.hpp"
#include "sim/npc/walker.hpp"
#include "sim/state/body_records.hpp"
#include "sim/state/state_reader.hpp"
#include "sim/store/kernels.hpp"
#include "sim/tick/phases.hpp"

namespace npcsim::sim {
namespace {

void save_npc(const Engine& engine, Slot slot, WorldState& state) {
  const NpcStore& npcs = engine.npcs;
  const program::MachineCode& machine = engine.machine_of(npcs.state[slot]);
  NpcRecord& record = state.npcs.emplace_back(NpcRecord{npcs.id[slot], npcs.state[slot], npcs.has(slot, kArrived),
                                                        npcs.controlled[slot] != 0, npcs.position(slot),
                                                        npcs.next_think[slot], npcs.draws[slot]});
  record.held = engine.landscape.held_by(record.id);
  for (std::size_t column = 0; column < machine.columns.size(); ++column)
    state.values.push_back(npcs.values.at(slot, column));
  for (std::size_t timer = 0; timer < machine.timers; ++timer) state.timers.push_back(npcs.timers.at(slot, timer));
  for (std::size_t history = 0; history < machine.histories; ++history)
    state.histories.push_back(npcs.histories.at(slot, history));
  if (npcs.has_bodies && npcs.body[slot] != kNoBody) state.bodies.push_back(record_of_body(engine, slot));
  if (npcs.tracks_movement)
    state.movements.push_back({npcs.x[slot] - npcs.last_x[slot], npcs.y[slot] - npcs.last_y[slot]});
  if (!npcs.has(slot, kRouted)) return;
  const std::span<const Point> tail = waypoints_of(npcs.tail[slot]);
  state.route_points.insert(state.route_points.end(), {leg_start(npcs, slot), leg_end(npcs, slot)});
  state.route_points.insert(state.route_points.end(), tail.begin(), tail.end());
  state.route_points.push_back(goal_of(npcs, slot));
  record.route_points = static_cast<std::uint32_t>(tail.size() + 3);
  record.progress = npcs.progress[slot];
  record.refused = npcs.has(slot, kRefused);
}

void restore_npc(Engine& engine, Slot slot, const SavedNpc& saved) {
  NpcStore& npcs = engine.npcs;
  const NpcRecord& record = saved.record;
  npcs.place(slot, record.id, record.state, record.position, engine.machine_of(record.state));
  engine.count_in(record.state, 1);
  npcs.flags[slot] = record.arrived ? kArrived : 0;
  npcs.controlled[slot] = record.controlled ? 1 : 0;
  npcs.next_think[slot] = record.next_think;
  engine.may_have_halted |= record.next_think == kNever;
  npcs.draws[slot] = record.draws;
  npcs.pause[slot] = engine.program->ticks_in(saved.values[lang::kThinkEveryColumn]);
  for (std::size_t column = 0; column < saved.values.size(); ++column)
    npcs.values.at(slot, column) = saved.values[column];
  npcs.publish_values(slot);
  engine.for_later_regions(slot, npcs.values, [&](StateId state) { engine.count_in(state, 1); });
  const std::uint32_t carrier = engine.machine_of(record.state).field_columns[lang::kCarrierField];
  if (carrier != lang::kNoColumn && saved.values[carrier] != kNilBits) {
    npcs.flags[slot] |= kCarried;
    engine.carried.push_back(record.id);
  }
  for (std::size_t timer = 0; timer < saved.timers.size(); ++timer) {
    npcs.timers.at(slot, timer) = saved.timers[timer];
    npcs.next_timer[slot] = std::min(npcs.next_timer[slot], saved.timers[timer]);
  }
  for (std::size_t history = 0; history < saved.histories.size(); ++history)
    npcs.histories.at(slot, history) = saved.histories[history];
  if (record.held) engine.landscape.hold(record.id, record.held);
  if (saved.route.empty()) return;
  if (record.refused) npcs.flags[slot] |= kRefused;
  Walker(engine, engine.workers[0], slot)
      .follow(saved.route.front(), record.progress, saved.route.subspan(1, saved.route.size() - 2), saved.route.back());
}

void check_name(const program::Program& program, Type type, std::uint32_t enumeration, std::int64_t bits) {
  require_fit(type != Type::Enum || program.symbols.enums[enumeration].has(bits), "a value is not of its enum");
}

// Its innermost states must be just those that entering its machine by way of them would give.
void check_regions(const program::Program& program, const SavedNpc& saved) {
  const fsm::Table& table = program.table();
  const program::MachineCode& machine = program.machine_of(saved.record.state);
  std::vector<std::int64_t> wanted(machine.regions, kNoState);
  const auto child_of = [&](StateId state) {
    const StateId child = table.child_toward(state, innermost_in(program, saved, table.state(state).region));
    return child != kNoState ? child : table.state(state).initial;
  };
  table.walk_down(table.root(table.state(saved.record.state).machine), child_of,
                  [&](StateId state) { wanted[table.state(state).region] = state; });
  for (std::uint32_t region = 0; region < machine.regions; ++region) {
    const std::int64_t found = region == 0 ? saved.record.state : saved.values[machine.state_column(region)];
    require_fit(found == wanted[region] && saved.values[machine.entered_column(region)] >= 0,
                "an NPC's regions do not fit together");
  }
}

// Carriers and the targets of claims must exist.
void check_optional_columns(const program::Program& program, const WorldState& state, const SavedNpc& saved) {
  const program::MachineCode& machine = program.machine_of(saved.record.state);
  for (std::size_t column = machine.required_columns; column < machine.columns.size(); ++column) {
    const program::ValueColumn& about = machine.columns[column];
    const std::int64_t bits = saved.values[column];
    require_fit(
        about.admits(bits) && (column != machine.field_columns[lang::kFacingField] || bits == within_turn(bits)),
        "a field is out of its range");
    require_fit(
        about.type != Type::Npc || bits == kNilBits ||
            std::ranges::binary_search(state.npcs, bits, {}, [](const NpcRecord& npc) { return npc_bits(npc.id); }),
        "an NPC is tied to one that is gone");
    require_fit(about.role != program::ColumnRole::Claim || about.type == Type::Npc ||
                    (bits >= 0 && bits <= to_fixed(state.tick)),
                "a claim is from the future");
  }
  if (machine.regions > 1) check_regions(program, saved);
}

void check_npc(const program::Program& program, const WorldState& state, const SavedNpc& saved) {
  const NpcRecord& record = saved.record;
  const nav::Grid& map = program.scenario.map->walls;
  const auto on_map = [&](Point point) { return map.contains(cell_of(point)); };
  require_fit(on_map(record.position) && (!record.held || map.contains(*record.held)), "an NPC is off the map");
  require_fit(saved.values[lang::kSpeedColumn] >= 0 && saved.values[lang::kThinkEveryColumn] >= 0 &&
                  saved.values[lang::kEnteredColumn] >= 0,
              "a speed or a time is negative");
  require_fit(
      record.next_think > state.tick && std::ranges::all_of(saved.timers, [&](Tick due) { return due > state.tick; }),
      "a think or a timer is overdue");
  require_fit(saved.route.empty() ||
                  (saved.route.size() >= 3 && record.progress < kWholeLeg && std::ranges::all_of(saved.route, on_map)),
              "a route is malformed");
  const fsm::Table& table = program.table();
  for (std::size_t history = 0; history < saved.histories.size(); ++history) {
    const StateId child = saved.histories[history];
    if (child == kNoState) continue;
    require_fit(child < table.states().size() && table.state(child).machine == table.state(record.state).machine &&
                    table.state(child).parent != kNoState &&
                    program.states[table.state(child).parent].history == history,
                "a state to resume is misplaced");
  }
}

}  // namespace

void save_ground(const Engine& engine, WorldState& state) {
  const nav::Grid& map = engine.program->scenario.map->walls;
  for (const nav::CellTerrain& changed : engine.landscape.ground().changed_terrain()) {
    if (changed.terrain == (map.open(changed.cell) ? nav::kWall : nav::kGround)) {
      state.flipped_walls.push_back(changed.cell);
    } else {
      state.changed_terrain.push_back(changed);
    }
  }
}

WorldState save_state(const Engine& engine) {
  WorldState state{.seed = engine.options.seed,
                   .tick = engine.tick,
                   .next_id = engine.next_id,
                   .transition_count = engine.transition_count,
                   .world = engine.world,
                   .entered = engine.entered,
                   .taken = engine.taken,
                   .births = engine.births};
  save_ground(engine, state);
  state.npcs.reserve(engine.npcs.id.size());
  std::size_t values = 0;
  for (std::size_t machine = 0; machine < engine.program->machines.size(); ++machine) {
    values += engine.population[engine.table().root(machine)] * engine.program->machines[machine].columns.size();
  }
  state.values.reserve(values);
  engine.npcs.slots.for_each([&](Slot slot) { save_npc(engine, slot, state); });
  return state;
}

void check_state(const program::Program& program, const WorldState& state) {
  const nav::Grid& map = program.scenario.map->walls;
  require_fit(state.tick <= kLastTick, "its tick is past the last");
  require_fit(state.world.size() == program.symbols.world.size() && state.entered.size() == program.states.size() &&
                  state.taken.size() == program.transitions.size(),
              "it has other variables, states or transitions");
  require_fit(
      state.npcs.size() + state.births.size() <= program::kMaxNpcs && state.next_id + state.births.size() <= kNoNpc,
      "it has too many NPCs");
  for (const Cell cell : state.flipped_walls) require_fit(map.contains(cell), "a wall is off the map");
  for (const auto& [cell, terrain] : state.changed_terrain) {
    require_fit(map.contains(cell) && terrain < program.scenario.map->terrains.size(),
                "a terrain is unknown or off the map");
  }
  for (std::size_t number = 0; number < state.world.size(); ++number) {
    const lang::Symbol& variable = program.symbols.world[number];
    check_name(program, variable.value.type, variable.enumeration, state.world[number]);
  }
  for (const Birth& birth : state.births) {
    require_fit(birth.state < program.states.size() && map.contains(cell_of(birth.place)), "a spawn is misplaced");
  }
  NpcId lowest_free = 0;
  for_each_saved_npc(program, state, [&](const SavedNpc& saved) {
    require_fit(saved.record.id >= lowest_free && saved.record.id < state.next_id, "its ids are out of order");
    lowest_free = saved.record.id + 1;
    check_npc(program, state, saved);
    check_optional_columns(program, state, saved);
    const std::vector<program::ValueColumn>& columns = program.machine_of(saved.record.state).columns;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      check_name(program, columns[column].type, columns[column].enumeration, saved.values[column]);
    }
  });
  check_bodies(program, state);
}

std::optional<WorldState> with_optional_columns(const program::Program& program, const WorldState& state) {
  std::size_t required = 0;
  std::size_t all = 0;
  for (const NpcRecord& npc : state.npcs) {
    if (npc.state >= program.states.size()) return std::nullopt;
    required += program.machine_of(npc.state).required_columns;
    all += program.machine_of(npc.state).columns.size();
  }
  if (required == all || state.values.size() != required) return std::nullopt;
  WorldState wider = state;
  wider.values.clear();
  auto next = state.values.begin();
  for (const NpcRecord& npc : state.npcs) {
    const program::MachineCode& machine = program.machine_of(npc.state);
    for (std::size_t column = 0; column < machine.columns.size(); ++column) {
      wider.values.push_back(column < machine.required_columns ? *next++ : machine.columns[column].fallback);
    }
  }
  return wider;
}

void restore_state(Engine& engine, std::shared_ptr<const program::Program> program, const WorldState& state) {
  engine.adopt(std::move(program));
  engine.options.seed = state.seed;
  engine.tick = state.tick;
  engine.next_id = state.next_id;
  engine.transition_count = state.transition_count;
  engine.world = state.world;
  engine.entered = state.entered;
  engine.taken = state.taken;
  engine.births = state.births;
  for (const Cell cell : state.flipped_walls) engine.landscape.set_wall(cell, engine.landscape.walls().open(cell));
  for (const auto& [cell, terrain] : state.changed_terrain) engine.landscape.ground().set_terrain(cell, terrain);
  Slot slot = engine.npcs.grow(state.npcs.size());
  for_each_saved_npc(*engine.program, state, [&](const SavedNpc& saved) { restore_npc(engine, slot++, saved); });
  restore_bodies(engine, state);
  rebuild_claims(engine);
  engine.landscape.commit();
  engine.landscape.forget_changes();
  sort_storage(engine);
}

}  // namespace npcsim::sim
