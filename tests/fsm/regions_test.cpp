// Parallel states in a machine on its own, and in a batch.
#include <gtest/gtest.h>

#include "core/error.hpp"
#include "fsm/batch.hpp"
#include "machines.hpp"

namespace npcsim::fsm {
namespace {

Machine make_sentry() {
  Machine machine = make_machine(
      {"up", "up.legs", "up.legs.still", "up.legs.running", "up.gun", "up.gun.ready", "up.gun.empty", "dead"},
      {{"up.legs.still", "seen", "up.legs.running"},
       {"up.gun.ready", "seen", "up.gun.empty"},
       {"up.gun.empty", "load", "up.gun.ready"},
       {"up.legs.running", "trip", "up.gun.empty"},
       {"up.gun.ready", "blast", "up.gun.empty"},
       {"up", "blast", "dead"},
       {"dead", "load", "up.legs.running"}});
  machine.behaviour(key_of(machine, "up")).parallel = true;
  return machine;
}

std::string active_paths(const Machine& machine) {
  std::string paths;
  for (const StateKey key : machine.configuration()) paths += (paths.empty() ? "" : " ") + machine.path(key);
  return paths;
}

TEST(Regions, AnswerSideBySideAndSettleConflictsAsScxmlDoes) {
  Machine machine = make_sentry();
  EXPECT_EQ(active_paths(machine), "up.legs.still up.gun.ready");
  for (const auto& [event, expected] : std::vector<std::pair<std::string, std::string>>{
           {"seen", "up.legs.running up.gun.empty"},
           {"load", "up.legs.running up.gun.ready"},
           {"trip", "up.legs.still up.gun.empty"},  // from one region into another restarts both
           {"load", "up.legs.still up.gun.ready"},
           {"blast", "up.legs.still up.gun.empty"},  // the inner transition wins
           {"blast", "dead"},
           {"load", "up.legs.running up.gun.ready"},
       }) {
    const StateKey foreseen = machine.output(event);
    EXPECT_EQ(machine.take(event), foreseen);
    EXPECT_EQ(active_paths(machine), expected) << event;
  }
}

TEST(Regions, AreSetOneAtATime) {
  Machine machine = make_sentry();
  machine.set_current(key_of(machine, "up.gun.empty"));
  machine.set_current(key_of(machine, "up.legs.running"));
  EXPECT_EQ(active_paths(machine), "up.legs.running up.gun.empty");
  machine.set_current(key_of(machine, "up"));
  EXPECT_EQ(active_paths(machine), "up.legs.still up.gun.ready");
}

TEST(Regions, ABatchRefusesMoreCombinationsThanItCanNumber) {
  Machine machine("m");
  machine.behaviour(kRoot).parallel = true;
  // Two rings with no common factor pass through every pair of states.
  for (const StateKey length : {256U, 257U}) {
    const StateKey ring = machine.add_state(kRoot, std::to_string(length));
    for (StateKey step = 0; step < length; ++step) machine.add_state(ring, std::to_string(step));
    for (StateKey step = 0; step < length; ++step) {
      machine.add_transition(ring + 1 + step, {.event = "turn", .target = ring + 1 + (step + 1) % length});
    }
  }
  EXPECT_THROW(Batch({&machine, 1}), InputError);
}

}  // namespace
}  // namespace npcsim::fsm
