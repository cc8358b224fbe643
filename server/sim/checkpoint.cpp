#include "sim/checkpoint.hpp"

#include <algorithm>

#include "sim/kernels.hpp"
#include "sim/phases.hpp"
#include "sim/state_reader.hpp"
#include "sim/walker.hpp"

namespace npcsim::sim {
namespace {

void save_npc(const Engine& engine, Slot slot, WorldState& state) {
  const NpcStore& npcs = engine.npcs;
  const program::MachineCode& machine = engine.machine_of(npcs.state[slot]);
  NpcRecord& record = state.npcs.emplace_back(NpcRecord{npcs.id[slot], npcs.state[slot], npcs.has(slot, kArrived),
                                                        npcs.controlled[slot] != 0, npcs.position(slot),
                                                        npcs.next_think[slot], npcs.draws[slot]});
  record.held = engine.terrain.held_by(record.id);
  for (std::size_t column = 0; column < machine.columns; ++column) state.values.push_back(npcs.values[column][slot]);
  for (std::size_t timer = 0; timer < machine.timers; ++timer) state.timers.push_back(npcs.timers[timer][slot]);
  for (std::size_t history = 0; history < machine.histories; ++history)
    state.histories.push_back(npcs.histories[history][slot]);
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
  npcs.place(slot, record.id, record.state, record.position);
  engine.count_in(record.state, 1);
  npcs.flags[slot] = record.arrived ? kArrived : 0;
  npcs.controlled[slot] = record.controlled ? 1 : 0;
  npcs.next_think[slot] = record.next_think;
  npcs.draws[slot] = record.draws;
  npcs.pause[slot] = engine.program->ticks_in(saved.values[lang::kThinkEveryColumn]);
  for (std::size_t column = 0; column < saved.values.size(); ++column) npcs.values[column][slot] = saved.values[column];
  npcs.publish_values(slot);
  for (std::size_t timer = 0; timer < saved.timers.size(); ++timer) {
    npcs.timers[timer][slot] = saved.timers[timer];
    npcs.next_timer[slot] = std::min(npcs.next_timer[slot], saved.timers[timer]);
  }
  for (std::size_t history = 0; history < saved.histories.size(); ++history)
    npcs.histories[history][slot] = saved.histories[history];
  if (record.held) engine.terrain.hold(record.id, record.held);
  if (saved.route.empty()) return;
  if (record.refused) npcs.flags[slot] |= kRefused;
  Walker(engine, engine.workers[0], slot)
      .follow(saved.route.front(), record.progress, saved.route.subspan(1, saved.route.size() - 2), saved.route.back());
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

WorldState save_state(const Engine& engine) {
  WorldState state{.seed = engine.options.seed,
                   .tick = engine.tick,
                   .next_id = engine.next_id,
                   .transition_count = engine.transition_count,
                   .world = engine.world,
                   .entered = engine.entered,
                   .taken = engine.taken,
                   .flipped_walls = engine.terrain.flipped_walls(),
                   .births = engine.births};
  state.npcs.reserve(engine.npcs.id.size());
  state.values.reserve(engine.npcs.id.size() * engine.npcs.values.size());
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
  for (const Birth& birth : state.births) {
    require_fit(birth.state < program.states.size() && map.contains(cell_of(birth.place)), "a spawn is misplaced");
  }
  NpcId lowest_free = 0;
  for_each_saved_npc(program, state, [&](const SavedNpc& saved) {
    require_fit(saved.record.id >= lowest_free && saved.record.id < state.next_id, "its ids are out of order");
    lowest_free = saved.record.id + 1;
    check_npc(program, state, saved);
  });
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
  for (const Cell cell : state.flipped_walls) engine.terrain.set_wall(cell, engine.terrain.walls().open(cell));
  Slot slot = engine.npcs.grow(state.npcs.size());
  for_each_saved_npc(*engine.program, state, [&](const SavedNpc& saved) { restore_npc(engine, slot++, saved); });
  engine.terrain.commit();
  engine.terrain.forget_changes();
  sort_storage(engine);
}

}  // namespace npcsim::sim
