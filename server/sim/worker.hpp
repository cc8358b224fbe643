// What one thread gathers while it runs NPCs. The engine merges it after each phase, in an order that does not
// depend on which worker ran whom.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "nav/navigator.hpp"
#include "sim/extension.hpp"
#include "sim/observations.hpp"
#include "sim/slot.hpp"
#include "sim/waypoint_pool.hpp"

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
  enum class Kind : std::uint8_t { Set, Add, Spawn, Despawn, Block, Unblock };
  NpcId npc = kNoNpc;
  Kind kind = Kind::Set;
  std::uint32_t subject = 0;  // a world variable, or the state to spawn in
  std::int64_t bits = 0;      // a value, or a packed point
};

// An event that an NPC sent or received, kept to explain a loop.
struct EventTrace {
  NpcId npc = kNoNpc;
  StateId state = kNoState;
  EventId event = kNoEvent;
};

struct Failure {
  NpcId npc = kNoNpc;
  StateId state = kNoState;
  Diagnostic cause;
};

// What observers may read of one tick.
struct TickLog {
  void clear() {
    transitions.clear();
    actions.clear();
    remarks.clear();
    messages.clear();
  }

  std::vector<TransitionRecord> transitions;
  std::vector<ActionRecord> actions;
  std::vector<Remark> remarks;
  std::vector<Message> messages;
};

// Counts of which few change in any one tick.
class Tally {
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

struct alignas(128) Worker {
  Slot* room_for_slots(std::size_t count) {
    if (slots.size() < count) slots.resize(count);
    return slots.data();
  }

  std::vector<Event> outbox;
  std::vector<WorldWrite> writes;
  std::vector<Slot> changed;  // in what others read
  std::vector<Slot> crossed;  // a bucket's border
  std::vector<Slot> receivers;
  Tally entered;
  Tally taken;
  std::uint64_t transition_count = 0;

  TickLog log;

  EventTrace lowest_sender;
  std::vector<EventTrace> late_deliveries;
  std::optional<Failure> failure;  // the lowest id's
  std::uint32_t failure_count = 0;

  WaypointPool waypoint_pool;
  std::unique_ptr<Extension> extension;

  // Working memory.
  std::vector<Slot> slots;
  std::vector<Point> waypoints;
  std::vector<Value> dynamic_values;
  nav::Scratch search;
};

}  // namespace npcsim::sim
