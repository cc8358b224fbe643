// The compiled table, and the batch call against the machine that it came from.
#include "fsm/table.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <random>

#include "core/error.hpp"
#include "fsm/batch.hpp"
#include "machines.hpp"

namespace npcsim::fsm {
namespace {

std::string kept_between(const std::string& from, const std::string& to) {
  const Machine machine = make_machine({"a", "a.x", "a.x.deep", "a.y", "b"}, {{from, "go", to}});
  const Table table({&machine, 1});
  const StateId kept = table.transition(0).kept;
  return kept == kNoState ? "nothing" : table.state(kept).full_name;
}

TEST(Table, KnowsWhichStatesATransitionLeaves) {
  EXPECT_EQ(kept_between("a.x", "a.y"), "m.a");
  EXPECT_EQ(kept_between("a.x.deep", "b"), "m");
  EXPECT_EQ(kept_between("a", "a.x.deep"), "m.a");
  EXPECT_EQ(kept_between("a.x", "a.x"), "m.a");
  EXPECT_EQ(kept_between("a.x.deep", "a"), "m");
  EXPECT_EQ(kept_between("a", ""), "nothing");
}

TEST(Table, ChainsTransitionsAsWrittenAndThenTheParents) {
  Machine machine = make_machine({"a", "b"}, {{"", "go", "b"}, {"a", "go", "a", "p"}, {"a", "go", "b", "q"}});
  machine.add_transition(kRoot, {.trigger = Trigger::Next});
  machine.add_transition(key_of(machine, "a"), {.trigger = Trigger::Every});
  machine.add_transition(key_of(machine, "a"), {.trigger = Trigger::Next});
  const Table table({&machine, 1});
  const auto chain = [&](TransitionId id) {
    std::string tried;
    for (; id != kNoTransition; id = table.transition(id).otherwise) {
      tried += table.state(table.transition(id).source).full_name + std::to_string(table.transition(id).index) + " ";
    }
    return tried;
  };
  const StateId a = table.find_state("m.a").value();
  EXPECT_EQ(chain(table.answer(a, 0)), "m.a0 m.a1 m0 ");
  EXPECT_EQ(chain(table.state(a).first_next), "m.a3 m1 ");
  EXPECT_EQ(chain(table.state(a).timers.at(0)), "m.a2 ");
  EXPECT_EQ(chain(table.answer(table.find_state("m.b").value(), 0)), "m0 ");
  EXPECT_EQ(chain(table.answer(a, 1)), "");
}

TEST(Table, RefusesTwoMachinesOfOneNameAndTooManyCells) {
  EXPECT_THROW(Table(std::vector{make_door(), make_door()}), InputError);
  Machine wide("wide");
  for (int number = 0; number < 4096; ++number) {
    wide.add_transition(wide.add_state(kRoot, std::to_string(number)), {.event = std::to_string(number)});
  }
  EXPECT_THROW(Table({&wide, 1}), InputError);
}

Machine randomly_edited_machine(std::mt19937& random) {
  Machine machine("m");
  const auto any_state = [&] { return machine.states()[random() % machine.states().size()]; };
  const auto events = 1 + random() % 9;
  for (auto edits = random() % 60; edits > 0; --edits) {
    const StateKey key = any_state();
    if (edits % 3 == 0) {
      machine.add_state(key, std::to_string(edits));
    } else if (edits % 11 == 0 && key != kRoot) {
      machine.disconnect(key);
      machine.remove_state(key);
    } else {
      machine.add_transition(key, {.event = std::to_string(random() % events), .target = any_state()});
    }
  }
  return machine;
}

void expect_batch_to_follow(Machine& machine, std::mt19937& random) {
  const Batch batch({&machine, 1});
  const Table& table = batch.table();
  std::vector<StateId> states;
  std::vector<EventId> events;
  std::vector<StateId> expected;
  for (int count = 0; count < 131; ++count) {
    states.push_back(count % 17 == 0 ? kNoState : static_cast<StateId>(random() % table.states().size()));
    events.push_back(static_cast<EventId>(random() % (table.events().size() + 1)));
    expected.push_back(states.back());
    if (states.back() == kNoState || events.back() == table.events().size()) continue;
    machine.set_current(table.state(states.back()).key);
    const std::string path = machine.path(machine.output(table.events()[events.back()]));
    expected.back() = table.find_state(path.empty() ? "m" : "m." + path).value();
  }
  batch.step(states, events);
  EXPECT_EQ(states, expected);
}

TEST(Batch, AgreesWithRandomMachinesOnEveryVectorTarget) {
  std::mt19937 random(1);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (int round = 0; round < 60; ++round) {
      Machine machine = randomly_edited_machine(random);
      expect_batch_to_follow(machine, random);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Batch, GivesOneEventToAll) {
  const Batch batch(std::vector{make_door()});
  std::vector<StateId> doors(2500, batch.table().find_state("m.closed").value());
  batch.step(doors, batch.table().find_event("hand").value());
  EXPECT_EQ(doors, std::vector<StateId>(2500, batch.table().find_state("m.open").value()));
}

TEST(Batch, RefusesWhatItCannotDecide) {
  EXPECT_THROW(Batch(std::vector{make_machine({"a"}, {{"a", "go", "a", "x > 1"}})}), InputError);
  Machine resuming = make_door();
  resuming.behaviour(kRoot).resume = true;
  EXPECT_THROW(Batch({&resuming, 1}), InputError);
}

}  // namespace
}  // namespace npcsim::fsm
