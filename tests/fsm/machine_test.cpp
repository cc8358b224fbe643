// Building, editing and stepping one machine.
#include <gtest/gtest.h>

#include "core/error.hpp"
#include "machines.hpp"

namespace npcsim::fsm {
namespace {

std::string current_path(const Machine& machine) { return machine.path(machine.current()); }

TEST(Machine, GivesTheOutputOfEveryCellWithoutMoving) {
  Machine door = make_door();
  for (const Row& cell : std::initializer_list<Row>{{"locked", "key", "closed"},
                                                    {"locked", "hand", "locked"},
                                                    {"closed", "key", "locked"},
                                                    {"closed", "hand", "open"},
                                                    {"open", "key", "open"},
                                                    {"open", "hand", "closed"},
                                                    {"open", "unheard_of", "open"}}) {
    door.set_current(key_of(door, cell.from));
    EXPECT_EQ(door.path(door.output(cell.event)), cell.to);
    EXPECT_EQ(current_path(door), cell.from);
    EXPECT_EQ(door.path(door.take(cell.event)), cell.to);
    EXPECT_EQ(current_path(door), cell.to);
  }
}

TEST(Machine, AsksTheInnermostStateFirstAndTheFirstGuardThatHolds) {
  const Machine machine =
      make_machine({"a", "a.x", "b", "c", "d"}, {{"", "go", "d"}, {"a.x", "go", "b", "no"}, {"a", "go", "c", "yes"}});
  EXPECT_EQ(current_path(machine), "a.x");
  EXPECT_EQ(machine.path(machine.output("go")), "d");
  EXPECT_EQ(machine.path(machine.output("go", [](const SourceText& guard) { return guard.text == "yes"; })), "c");
  EXPECT_EQ(machine.path(machine.output("go", [](const SourceText&) { return true; })), "b");
}

TEST(Machine, ResumesTheLastChildUntilThatIsRemoved) {
  Machine machine = make_machine({"work", "work.dig", "work.carry", "rest"}, {{"", "go", "work"}, {"", "nap", "rest"}});
  machine.behaviour(key_of(machine, "work")).resume = true;
  machine.set_current(key_of(machine, "work.carry"));
  machine.take("nap");
  EXPECT_EQ(machine.path(machine.take("go")), "work.carry");
  machine.remove_state(key_of(machine, "work.carry"));
  EXPECT_EQ(current_path(machine), "work.dig");
}

TEST(Machine, KeepsAStateThatATransitionLeadsToOrFrom) {
  Machine machine = make_machine({"a", "b", "b.x", "c"}, {{"a", "in", "b.x"}, {"b", "out", "c"}, {"a", "by", "c"}});
  const StateKey b = key_of(machine, "b");
  EXPECT_THROW(machine.remove_state(b), InputError);
  EXPECT_EQ(machine.remove_transition(key_of(machine, "a"), 0).event, "in");
  EXPECT_THROW(machine.remove_state(b), InputError);
  EXPECT_EQ(machine.states().size(), 5U);

  const std::vector<RemovedTransition> removed = machine.disconnect(b);
  ASSERT_EQ(removed.size(), 1U);
  EXPECT_EQ(removed[0].from, "b");
  EXPECT_EQ(removed[0].transition.event, "out");
  machine.remove_state(b);
  EXPECT_FALSE(machine.find("b.x"));
  EXPECT_EQ(machine.path(machine.take("by")), "c");
  EXPECT_NE(machine.add_state(kRoot, "b"), b);
  EXPECT_THROW(machine.state(b), InputError);
}

TEST(Machine, FallsBackToTheFirstChildWhenTheInitialOneIsRemoved) {
  Machine machine = make_machine({"a", "b"}, {});
  machine.set_initial(kRoot, key_of(machine, "b"));
  EXPECT_EQ(current_path(machine), "b");
  machine.remove_state(key_of(machine, "b"));
  EXPECT_EQ(current_path(machine), "a");
}

TEST(Machine, RefusesEditsThatMakeNoSense) {
  Machine machine = make_machine({"a", "a.x"}, {});
  EXPECT_THROW(machine.add_state(kRoot, "a"), InputError);
  EXPECT_THROW(machine.add_state(kRoot, ""), InputError);
  EXPECT_THROW(machine.add_state(kRoot, "b.c"), InputError);
  EXPECT_THROW(machine.add_state(99, "b"), InputError);
  EXPECT_THROW(machine.add_transition(kRoot, {.event = "go", .target = 99}), InputError);
  EXPECT_THROW(machine.add_transition(kRoot, {}), InputError);
  EXPECT_THROW(machine.remove_transition(kRoot, 0), InputError);
  EXPECT_THROW(machine.set_initial(kRoot, key_of(machine, "a.x")), InputError);
  EXPECT_THROW(machine.remove_state(kRoot), InputError);
  EXPECT_EQ(machine.states().size(), 3U);
  EXPECT_TRUE(machine.state(kRoot).transitions.empty());

  StateKey deepest = kRoot;
  for (std::size_t depth = 0; depth < Machine::kMaxDepth; ++depth) deepest = machine.add_state(deepest, "in");
  EXPECT_THROW(machine.add_state(deepest, "in"), InputError);
}

}  // namespace
}  // namespace npcsim::fsm
