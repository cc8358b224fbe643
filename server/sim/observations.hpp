// What a world tells those who watch it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/value.hpp"

namespace npcsim::lang {
struct Code;
}

namespace npcsim::sim {

enum class Phase : std::uint8_t { Inputs, Think, Deliver, Move };

// The living NPCs in storage order, which means nothing and changes. Valid until the world next changes.
struct NpcColumns {
  std::span<const NpcId> id;
  std::span<const std::int32_t> x;  // as in Point
  std::span<const std::int32_t> y;
  std::span<const StateId> state;  // of the first region
};

struct TransitionRecord {
  NpcId npc = kNoNpc;
  NpcId sender = kNoNpc;
  StateId from = kNoState;  // both innermost: in the region that declares it, and in the region of its target
  StateId to = kNoState;
  TransitionId transition = kNoTransition;  // none if a script chose the state
};

// A transition without a target.
struct ActionRecord {
  NpcId npc = kNoNpc;
  TransitionId transition = kNoTransition;
};

struct NamedValue {
  std::string name;
  Value value;
  friend bool operator==(const NamedValue&, const NamedValue&) = default;
};

// Why a watched NPC did not take a transition.
struct Remark {
  NpcId npc = kNoNpc;
  StateId state = kNoState;
  EventId event = kNoEvent;  // none for `next` and timers
  NpcId sender = kNoNpc;
  TransitionId transition = kNoTransition;  // whose guard failed; none if nothing answers the event
  std::vector<NamedValue> seen;             // by that guard, or the argument of that move
  std::string_view refused_move;            // a function that found no way, in place of an event or a guard
  bool is_outscored = false;  // the transition's guard held, but another scored higher; `seen` has both scores
  bool is_claim = false;      // the state's claim is not granted; `seen` has the NPC wanted and who holds it
};

// A script's `print`.
struct Message {
  NpcId npc = kNoNpc;
  std::string text;
};

// A call of `emit`.
struct Emission {
  NpcId npc = kNoNpc;
  std::string name;
  Fixed value = 0;
  friend bool operator==(const Emission&, const Emission&) = default;
};

struct Cost {
  std::uint64_t calls = 0;
  std::uint64_t nanoseconds = 0;

  void operator+=(Cost more) {
    calls += more.calls;
    nanoseconds += more.nanoseconds;
  }
};

struct Profile {
  std::unordered_map<const lang::Code*, Cost> code;
  std::unordered_map<std::uint32_t, Cost> functions;  // by their numbers in Scenario::functions

  void operator+=(const Profile& more) {
    for (const auto& [block, cost] : more.code) code[block] += cost;
    for (const auto& [function, cost] : more.functions) functions[function] += cost;
  }
};

struct NpcReport {
  struct Timer {
    TransitionId transition = kNoTransition;
    Tick due = 0;
    friend bool operator==(const Timer&, const Timer&) = default;
  };

  NpcId id = kNoNpc;
  StateId state = kNoState;
  Point position;
  Tick next_think = 0;
  std::uint32_t draws = 0;
  bool arrived = false;
  bool controlled = false;
  std::optional<Cell> held;
  std::vector<NamedValue> values;  // speed, think_every, time_in_state, the machine's vars, then its optional fields
  std::vector<Timer> timers;
  std::vector<StateId> resumes;  // the children that states with `resume` would return to
  std::vector<Point> route;      // the waypoints left
  std::vector<StateId> states;   // the innermost of each active region; the first is `state`
};

}  // namespace npcsim::sim
