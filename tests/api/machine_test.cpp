// Machines and batches, through the public headers alone.
#include <gtest/gtest.h>

#include <npcsim/machine.hpp>
#include <random>

#include "api/support.hpp"

namespace npcsim::test {
namespace {

using Names = std::vector<std::string>;

Machine make_door() {
  Machine door("door");
  for (const char* path : {"shut", "shut.free", "shut.locked", "open"}) door.add_state(path);
  door.add_transition({"shut.free", "push", "open"});
  door.add_transition({"shut.free", "key", "shut.locked"});
  door.add_transition({"shut.locked", "key", "shut.free"});
  door.add_transition({"open", "push", "shut"});
  door.add_transition({"", "kick", "open"});
  return door;
}

TEST(PublicMachine, StepsThroughNestedStates) {
  Machine door = make_door();
  EXPECT_EQ(door.states(), (Names{"shut", "shut.free", "shut.locked", "open"}));
  EXPECT_EQ(door.output("key"), "shut.locked");
  EXPECT_EQ(door.current(), "shut.free");
  EXPECT_EQ(door.take("key"), "shut.locked");
  EXPECT_EQ(door.take("push"), "shut.locked");
  EXPECT_EQ(door.take("kick"), "open");
  door.set_initial("shut.locked");
  door.set_current("shut");
  EXPECT_EQ(door.current(), "shut.locked");
}

TEST(PublicMachine, EditsLeaveCopiesAloneAndHandBackWhatTheyTake) {
  const Machine original = make_door();
  Machine door("other");
  door = original;
  EXPECT_EQ(door.remove_transition("shut.free", 1), (Transition{"shut.free", "key", "shut.locked"}));
  EXPECT_EQ(door.disconnect("shut.locked"), (std::vector<Transition>{{"shut.locked", "key", "shut.free"}}));
  door.remove_state("shut.locked");
  EXPECT_FALSE(door.has_state("shut.locked"));
  EXPECT_EQ(door.name(), "door");
  EXPECT_TRUE(original.has_state("shut.locked"));
  EXPECT_EQ(original.transitions("shut.free").size(), 2U);
}

TEST(PublicMachine, RefusedEditsChangeNothing) {
  Machine door = make_door();
  expect_error([] { Machine(""); }, "needs a name");
  expect_error([] { Machine("a.b"); }, "has a dot");
  expect_error([&] { door.add_state("open"); }, "already has a state 'open'");
  expect_error([&] { door.add_state("shot.ajar"); }, "did you mean 'shut'");
  expect_error([&] { door.add_state(".ajar"); }, "has a dot");
  expect_error([&] { door.add_state("shut."); }, "needs a name");
  expect_error([&] { door.remove_state("open"); }, "cannot be removed");
  expect_error([&] { door.set_initial(""); }, "not a child");
  expect_error([&] { door.add_transition({"open", "push", "gone"}); }, "no state 'gone'");
  expect_error([&] { door.add_transition({"open", "", "shut"}); }, "an event needs a name");
  expect_error([&] { door.remove_transition("open", 1); }, "no transition number 1");
  EXPECT_EQ(door.states(), make_door().states());
  EXPECT_EQ(door.transitions("open"), make_door().transitions("open"));
}

TEST(PublicBatch, AgreesWithMachinesSteppedOneByOne) {
  const Names events{"push", "key", "kick"};
  std::vector<Machine> doors(100, make_door());
  const Batch batch(doors[0]);
  std::vector<StateId> states(doors.size(), batch.state());
  std::mt19937 random(1);
  for (int round = 0; round < 20; ++round) {
    std::vector<EventId> given;
    for (Machine& door : doors) {
      const std::string& event = events[random() % events.size()];
      door.take(event);
      given.push_back(batch.event(event));
    }
    batch.step(states, given);
    for (std::size_t at = 0; at < doors.size(); ++at) ASSERT_EQ(batch.state_name(states[at]), doors[at].current());
  }
}

TEST(PublicBatch, RefusesWhatItCannotDo) {
  Machine door = make_door();
  const Batch batch(door);
  std::vector<StateId> states(3);
  expect_error([&] { batch.step(states, std::vector<EventId>(2)); }, "3 states, but 2 events");
  expect_error([&] { batch.event("puhs"); }, "did you mean 'push'");
  expect_error([&] { batch.state_name(99); }, "no state number 99");
  door.add_transition({.from = "open", .event = "wind", .to = "shut", .when = "chance(0.5)"});
  EXPECT_THROW(Batch{door}, Error);
}

}  // namespace
}  // namespace npcsim::test
