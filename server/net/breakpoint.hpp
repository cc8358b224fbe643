// One breakpoint on a state, a transition or a condition. Each check compares the world with the last one.
#pragma once

#include <optional>
#include <vector>

#include "net/renumbering.hpp"
#include "proto/wire.pb.h"
#include "sim/world.hpp"

namespace npcsim::net {

class Breakpoint {
 public:
  // Throws InputError if it does not fit the world's rules.
  Breakpoint(proto::Breakpoint asked, const sim::World& world);
  // The same for new rules.
  void renumber(const Renumbering& renumbering, const sim::World& world);

  // Who hit it since the last check: kNoNpc if that was the world, or is not known. Expectations are judged elsewhere.
  std::optional<NpcId> check(const sim::World& world);

  const proto::Breakpoint& message() const { return asked_; }

 private:
  void compile(const sim::World& world);
  std::string compile_state(const program::Program& program);
  std::string compile_transition(const program::Program& program) const;
  std::string compile_condition(const sim::World& world);
  std::string compile_expectation(const program::Program& program) const;

  bool concerns(NpcId npc) const { return !asked_.has_npc() || asked_.npc() == npc; }
  std::optional<NpcId> who_entered(const sim::World& world);
  std::optional<NpcId> who_took(const sim::World& world) const;
  std::optional<NpcId> who_turned_true(const sim::World& world);
  std::vector<NpcId> subjects(const sim::World& world) const;

  proto::Breakpoint asked_;
  StateId state_ = kNoState;
  std::optional<std::uint64_t> entries_;  // into the state, at the last check under these rules
  std::optional<lang::Selector> selector_;
  lang::Code condition_;
  std::vector<NpcId> holding_;  // those for whom the condition held; kNoNpc for the world
};

}  // namespace npcsim::net
