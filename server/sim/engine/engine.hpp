// Everything behind a World. Workers read frozen state, and write only their NPCs' slots and their own Worker.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/worker_pool.hpp"
#include "nav/girth.hpp"
#include "program/program.hpp"
#include "sim/crowd/crowd.hpp"
#include "sim/engine/worker.hpp"
#include "sim/spatial/index_set.hpp"
#include "sim/store/landscape.hpp"
#include "sim/store/npc_store.hpp"
#include "sim/world_options.hpp"
#include "sim/world_state.hpp"

namespace npcsim::sim {

// What being in a state means, worked out once.
struct StatePlan {
  std::vector<StateId> path;      // from the top of its region down to it; the first region's top is the root
  std::vector<StateId> thinkers;  // those on the path that think or claim
  std::uint64_t name_hash = 0;
  const program::MachineCode* machine = nullptr;
  Fixed top_speed = kOne;  // of its machine's terrains
  nav::ViewId view = nav::kMapView;
  bool idle = true;          // an NPC in it has no thinker and no `next`
  bool has_regions = false;  // its machine does
};

struct Engine {
  Engine(std::shared_ptr<const program::Program> rules, const WorldOptions& chosen);

  // Empties the world of NPCs, for these rules.
  void adopt(std::shared_ptr<const program::Program> rules);
  void add_views();
  // Once the store was refilled or reordered.
  void drop_indexes();
  // Once anything has changed that NPCs see of each other or of the world.
  void drop_sieve_trees();

  const fsm::Table& table() const { return program->table(); }
  const program::MachineCode& machine_of(StateId state) const { return program->machine_of(state); }
  Membership members_of(StateId selector) const { return {npcs, selectors[static_cast<StateId>(selector + 1)]}; }
  std::uint32_t population_of(StateId selector) const {
    if (selector == lang::kAnyState) return static_cast<std::uint32_t>(npcs.size());
    std::uint32_t count = population[selector];
    for (const StateId heir : program->symbols.heirs[selector]) count += population[heir];
    return count;
  }
  const nav::View& view_of(Slot slot) const { return landscape.ground().view(plans[npcs.state[slot]].view); }
  // Its own, by a row of lang::kStoredFields that is optional.
  std::int64_t field_of(Slot slot, std::uint32_t row) const {
    const std::uint32_t column = plans[npcs.state[slot]].machine->field_columns[row];
    return column == lang::kNoColumn ? lang::kStoredFields[row].fallback : npcs.values.at(slot, column);
  }
  // One that is carried has no body.
  Fixed radius_of(Slot slot) const {
    return npcs.has_bodies && !npcs.has(slot, kCarried) ? field_of(slot, lang::kRadiusField) : 0;
  }
  nav::Girth girth_of(Slot slot) const { return {landscape.ground(), plans[npcs.state[slot]].view, radius_of(slot)}; }
  // After any change to what a body follows from: its NPC's place, route, speed, size or ground.
  void stir(Worker& worker, Slot slot) {
    if (!npcs.has_bodies || npcs.has(slot, kStirred) || (npcs.body[slot] == kNoBody && radius_of(slot) == 0)) return;
    npcs.flags[slot] |= kStirred;
    worker.stirred.push_back(npcs.id[slot]);
  }
  // In cells a second. Only while NpcStore::tracks_movement.
  Point velocity_of(Slot slot) const;
  // For an NPC in that state, whether or not the cell is held.
  bool can_stand(StateId state, Cell cell) const {
    return landscape.walls().contains(cell) && machine_of(state).terrain[landscape.ground().terrain(cell)].walk;
  }
  // In whole claims.
  std::int64_t capacity_of(Slot slot) const {
    const std::uint32_t column = machine_of(npcs.seen_state[slot]).field_columns[lang::kCapacityField];
    return column == lang::kNoColumn ? 1 : npcs.seen_values.at(slot, column) >> kFractionBits;
  }
  // Calls visit(state) with the innermost of each active region after the first.
  void for_later_regions(Slot slot, const ColumnSet<std::int64_t>& values, auto visit) const {
    const program::MachineCode& machine = machine_of(npcs.state[slot]);
    for (std::uint32_t region = 1; region < machine.regions; ++region) {
      if (const auto state = static_cast<StateId>(values.at(slot, machine.state_column(region))); state != kNoState)
        visit(state);
    }
  }
  // The full names of its innermost states, with a space between, for an error's message.
  std::string name_states(Slot slot) const;
  bool watches(NpcId npc) const { return !watched.empty() && std::ranges::binary_search(watched, npc); }
  // Counts it in the states of its region.
  void count_in(StateId innermost, int change);

  void share(std::size_t jobs, FunctionRef<void(Worker&, std::size_t job)> job);
  // Divides the slots from `begin` on among the workers.
  void for_slots(Slot begin, FunctionRef<void(Worker&, Slot begin, Slot end)> job);

  std::shared_ptr<const program::Program> program;
  WorldOptions options;
  std::vector<StatePlan> plans;  // by StateId
  Selectors selectors;
  bool has_slow_ground = false;  // some terrain changes some machine's speed
  bool has_facing = false;
  std::int32_t ticks_per_second = 0;

  const std::shared_ptr<const lang::Sieve> no_sieve;
  const std::shared_ptr<const lang::Sieve> empty_sieve = std::make_shared<lang::Sieve>();

  // Saved: the state that a checkpoint holds.
  Tick tick = 0;
  NpcId next_id = 0;
  NpcStore npcs;
  Crowd crowd;
  Landscape landscape;
  std::vector<std::int64_t> world;
  std::vector<Birth> births;
  std::vector<std::uint64_t> entered;
  std::vector<std::uint64_t> taken;
  std::uint64_t transition_count = 0;

  // Derived from it.
  std::vector<std::uint32_t> population;  // by seen state
  std::unique_ptr<IndexSet> indexes;
  SieveCache sieves;
  ClaimBook claims;
  std::vector<NpcId> carried;  // sorted; it may list some that have just let go
  std::uint64_t disorder = 0;  // how far storage has drifted from spatial order
  std::size_t live_waypoints = 0;
  bool may_have_halted = options.halts_failing_npcs;  // NPCs whose next think is kNever, since their code failed

  // Per tick.
  std::vector<Event> queue;
  std::vector<Event> round;  // being delivered
  std::vector<WorldWrite> writes;
  std::vector<NpcId> leaving;
  std::vector<Slot> teleported;
  std::uint64_t event_limit = 0;
  std::uint64_t events_merged = 0;
  std::atomic<std::uint64_t> events_queued = 0;  // those, and most of what workers have queued since
  std::vector<EventTrace> late_deliveries;
  std::optional<NpcFailure> failure;
  std::exception_ptr stopped;

  // For observers.
  std::vector<NpcId> watched;  // sorted
  TickLog log;
  NativeTap* native_tap = nullptr;
  std::int64_t work_limit = 0;  // while a World::WorkLimit lives

  std::vector<Worker> workers;
  WorkerPool pool;
};

}  // namespace npcsim::sim
