// The last few transitions of one NPC, or of anyone, by name: what a report shows of how things came about.
#pragma once

#include <deque>
#include <string>

#include "sim/world.hpp"

namespace npcsim::replay {

struct PastTransition {
  Tick tick = 0;
  NpcId npc = kNoNpc;
  std::string from;  // both as "machine.path"
  std::string to;
  std::string cause;
  NpcId sender = kNoNpc;
};

// "tick 50: NPC 0 door.locked -> door.closed (use_key from NPC 3)".
std::string to_string(const PastTransition& transition);

class TransitionLog {
 public:
  static constexpr std::size_t kLength = 5;

  TransitionLog() = default;  // everyone's
  explicit TransitionLog(NpcId npc) : npc_(npc) {}

  // After each tick of a world that logs its transitions.
  void add_tick(const sim::World& world);
  const std::deque<PastTransition>& transitions() const { return transitions_; }

 private:
  NpcId npc_ = kNoNpc;
  std::deque<PastTransition> transitions_;
};

}  // namespace npcsim::replay
