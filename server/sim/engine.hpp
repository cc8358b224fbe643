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
#include "program/program.hpp"
#include "sim/index_set.hpp"
#include "sim/npc_store.hpp"
#include "sim/terrain.hpp"
#include "sim/worker.hpp"
#include "sim/world.hpp"

namespace npcsim::sim {

// What being in a state means, worked out once.
struct StatePlan {
  std::vector<StateId> path;                        // from the root down to it
  std::vector<const program::StateCode*> thinkers;  // those on the path that think
  std::uint64_t name_hash = 0;
  bool idle = true;  // no thinker and no `next`
};

struct Engine {
  Engine(std::shared_ptr<const program::Program> rules, const WorldOptions& chosen);

  // Empties the world of NPCs, for these rules.
  void adopt(std::shared_ptr<const program::Program> rules);
  // Once the store was refilled or reordered.
  void drop_indexes();

  const fsm::Table& table() const { return program->table(); }
  const program::MachineCode& machine_of(StateId state) const {
    return program->machines[table().state(state).machine];
  }
  bool selects(StateId selector, StateId state) const {
    return selector == lang::kAnyState || table().holds(selector, state);
  }
  std::uint32_t population_of(StateId selector) const {
    return selector == lang::kAnyState ? static_cast<std::uint32_t>(npcs.size()) : population[selector];
  }
  bool watches(NpcId npc) const { return !watched.empty() && std::ranges::binary_search(watched, npc); }
  void count_in(StateId innermost, int change);

  void share(std::size_t jobs, FunctionRef<void(Worker&, std::size_t job)> job);
  // Divides the slots from `begin` on among the workers.
  void for_slots(Slot begin, FunctionRef<void(Worker&, Slot begin, Slot end)> job);

  std::shared_ptr<const program::Program> program;
  WorldOptions options;
  std::vector<StatePlan> plans;  // by StateId

  // The state that a checkpoint holds.
  Tick tick = 0;
  NpcId next_id = 0;
  NpcStore npcs;
  Terrain terrain;
  std::vector<std::int64_t> world;
  std::vector<Birth> births;
  std::vector<std::uint64_t> entered;
  std::vector<std::uint64_t> taken;
  std::uint64_t transition_count = 0;

  // Derived from it.
  std::vector<std::uint32_t> population;  // by seen state
  std::unique_ptr<IndexSet> indexes;
  std::uint64_t disorder = 0;  // how far storage has drifted from spatial order
  std::size_t live_waypoints = 0;

  // Within a tick.
  std::vector<Event> queue;
  std::vector<Event> round;  // being delivered
  std::vector<WorldWrite> writes;
  std::vector<NpcId> leaving;
  std::uint64_t event_limit = 0;
  std::uint64_t events_merged = 0;
  std::atomic<std::uint64_t> events_queued = 0;  // those, and most of what workers have queued since
  std::vector<EventTrace> late_deliveries;
  std::optional<Failure> failure;
  std::exception_ptr stopped;

  // For observers.
  std::vector<NpcId> watched;  // sorted
  TickLog log;

  std::vector<Worker> workers;
  WorkerPool pool;
};

}  // namespace npcsim::sim
