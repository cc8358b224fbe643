// What one thread gathers while it runs NPCs. The engine merges it after each phase, in an order that does not
// depend on which worker ran whom.
#pragma once

#include <cstdint>
#include <deque>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "fsm/table.hpp"
#include "nav/navigator.hpp"
#include "sim/crowd/squad_step.hpp"
#include "sim/engine/profiler.hpp"
#include "sim/extension.hpp"
#include "sim/observations.hpp"
#include "sim/spatial/sieve_cache.hpp"
#include "sim/store/claim_book.hpp"
#include "sim/store/slot.hpp"
#include "sim/store/waypoint_pool.hpp"

namespace npcsim::sim {

struct Event {
  Slot receiver = kNil;
  NpcId sender = kNoNpc;
  std::uint32_t order = 0;  // of sending
  EventId event = kNoEvent;
  StateId target = kNoState;  // for a script's change of state, which is delivered like an event
  Fixed value = 0;
};

struct WorldWrite {
  enum class Kind : std::uint8_t { Set, Add, Spawn, Despawn, Block, Unblock, Teleport, Terrain };
  NpcId npc = kNoNpc;
  Kind kind = Kind::Set;
  std::uint32_t subject = 0;  // a world variable, the state to spawn in, or a terrain
  std::int64_t bits = 0;      // a value, or a packed point
  Fixed value = 0;            // for the newcomer
};

// A change of state that an NPC with regions is about to make, perhaps together with others.
struct Step {
  TransitionId transition = kNoTransition;  // none for a script's
  StateId source = kNoState;
  StateId target = kNoState;
  fsm::StateRange left;
  StateId from = kNoState;
};

// An event that an NPC sent or received, kept to explain a loop.
struct EventTrace {
  NpcId npc = kNoNpc;
  StateId state = kNoState;
  EventId event = kNoEvent;
};

// After this many failures in one phase the run stops there, rather than finish the tick for everyone.
inline constexpr std::uint32_t kFailuresEndingAPhase = 1000;

struct NpcFailure {
  NpcId npc = kNoNpc;
  std::string states;
  Diagnostic cause;
};

// What observers may read of one tick.
struct TickLog {
  void clear() {
    transitions.clear();
    actions.clear();
    remarks.clear();
    messages.clear();
    emissions.clear();
    leaps.clear();
    halted.clear();
    births = 0;
    deaths.clear();
  }

  std::vector<TransitionRecord> transitions;
  std::vector<ActionRecord> actions;
  std::vector<Remark> remarks;
  std::vector<Message> messages;
  std::vector<Emission> emissions;
  std::vector<NpcId> leaps;
  std::vector<Message> halted;
  std::uint32_t births = 0;  // they have the newest ids
  std::vector<NpcId> deaths;
};

// Counts of which few change in any one tick.
class SparseCounts {
 public:
  void add(std::uint32_t key) {
    if (key >= counts_.size()) counts_.resize(key + 1);
    if (counts_[key]++ == 0) keys_.push_back(key);
  }
  void move_into(std::span<std::uint64_t> totals) {
    for (const std::uint32_t key : keys_) totals[key] += std::exchange(counts_[key], 0);
    keys_.clear();
  }

 private:
  std::vector<std::uint64_t> counts_;
  std::vector<std::uint32_t> keys_;
};

// Thrown when Worker::work_left runs out. It is no InputError, which a query would blame on one candidate.
struct WorkSpent : std::exception {};

// A plain pass over this many slots is one step of work.
inline constexpr Slot kSlotsScannedPerStep = 32;

struct alignas(128) Worker {
  void spend(std::int64_t work) {
    work_left -= work;
    if (work_left < 0) throw WorkSpent();
  }
  Slot* room_for_slots(std::size_t count) {
    if (slots.size() < count) slots.resize(count);
    return slots.data();
  }

  std::vector<Event> outbox;
  std::vector<WorldWrite> writes;
  std::vector<Slot> changed;  // in what others read
  std::vector<Slot> crossed;  // a bucket's border
  std::vector<Slot> receivers;
  std::vector<ClaimChange> claim_changes;
  std::vector<NpcId> attached;
  std::vector<NpcId> stirred;
  std::vector<PartyChange> party_changes;
  bool outdates_grid = false;
  SparseCounts entered;
  SparseCounts taken;
  std::uint64_t transition_count = 0;

  TickLog log;

  EventTrace lowest_sender;
  std::vector<EventTrace> late_deliveries;
  std::optional<NpcFailure> failure;  // the lowest id's
  std::uint32_t failure_count = 0;

  SieveUses sieve_uses;
  std::int64_t work_left = INT64_MAX;  // see World::WorkLimit
  Profiler profiler;

  WaypointPool waypoint_pool;
  std::unique_ptr<Extension> extension;

  // Working memory.
  std::vector<Slot> slots;
  std::vector<Point> waypoints;
  std::vector<Step> steps;
  std::vector<StateId> states;
  std::vector<Value> dynamic_values;
  std::span<const Value> entry_arguments;  // these two while a lang::EntryCall runs
  Value entry_result;
  SquadWork squad_work;
  nav::Scratch search;
  std::deque<nav::Scratch> outer_searches;  // for those that run code as they go
  std::size_t outer_depth = 0;
};

}  // namespace npcsim::sim
