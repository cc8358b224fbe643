// One breakpoint on a state, a transition or a condition. Each check compares the world with the last one.
#pragma once

#include <optional>
#include <vector>

#include "net/debug/allowance.hpp"
#include "net/debug/renumbering.hpp"
#include "net/debug/state_watch.hpp"
#include "proto/wire.pb.h"
#include "sim/world.hpp"

namespace npcsim::net {

class Breakpoint {
 public:
  // Throws InputError if it does not fit the world's rules. The first `check` only tells it what holds already.
  Breakpoint(proto::Breakpoint asked, const sim::World& world);
  // The same for new rules.
  void renumber(const Renumbering& renumbering, const sim::World& world);

  // Who hit it since the last check: kNoNpc if that was the world, or is not known. Expectations are judged elsewhere.
  // A condition that uses up the allowance is not hit, and is compared with its last whole check next time.
  std::optional<NpcId> check(const sim::World& world, Allowance& allowance);

  const proto::Breakpoint& message() const { return asked_; }

 private:
  void compile(const sim::World& world);
  std::string compile_state(const program::Program& program);
  std::string compile_transition(const program::Program& program);
  std::string compile_condition(const sim::World& world);
  std::string compile_expectation(const program::Program& program) const;

  bool concerns(NpcId npc) const { return !asked_.has_npc() || asked_.npc() == npc; }
  std::optional<NpcId> who_took(const sim::World& world) const;
  std::optional<NpcId> who_turned_true(const sim::World& world, Allowance& allowance);
  std::vector<NpcId> subjects(const sim::World& world) const;

  proto::Breakpoint asked_;
  std::optional<StateWatch> state_;
  std::vector<TransitionId> transitions_;
  std::optional<lang::Selector> selector_;
  lang::Code condition_;
  std::vector<NpcId> holding_;  // those for whom the condition held; kNoNpc for the world
};

}  // namespace npcsim::net
