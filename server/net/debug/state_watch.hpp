// Who enters or leaves one state, in whichever region it is, and the same state of each subtype.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "sim/world.hpp"

namespace npcsim::net {

class StateWatch {
 public:
  // `only` limits it to one NPC. The first question only tells it how things stand.
  StateWatch(const program::Program& program, StateId state, std::optional<NpcId> only);

  // One who did so in the last tick. Ask one of the two, after every tick.
  std::optional<NpcId> who_entered(const sim::World& world);
  std::optional<NpcId> who_left(const sim::World& world);

 private:
  bool concerns(NpcId npc) const { return !only_ || only_ == npc; }
  std::uint64_t count_entries(const sim::World& world) const;
  bool is_inside(const sim::World& world, std::size_t index) const;
  bool enters(const sim::World& world, const sim::TransitionRecord& record) const;
  bool leaves(const fsm::Table& table, const sim::TransitionRecord& record) const;
  NpcId youngest_inside(const sim::World& world) const;
  void find_those_inside(const sim::World& world);

  std::vector<StateId> states_;
  std::optional<NpcId> only_;
  bool has_regions_ = false;
  std::optional<std::uint64_t> entries_;  // at the last question
  Tick tick_ = 0;
  std::set<NpcId> inside_;  // kept by `who_left`, since a record tells the old state of one region only
};

}  // namespace npcsim::net
