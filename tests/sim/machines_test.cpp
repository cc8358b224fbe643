// Which transition is taken, what runs on the way, and when thinks and timers fall due.
#include "sim/support.hpp"

namespace npcsim::sim::test {
namespace {

// Each block appends its digit to `trail`.
constexpr const char* kNested = R"(
[machine.m]
vars = { trail = 0 }
on.reset = { do = "trail = 0" }
on.home = "a"
on.asked = { do = "trail = 1" }
[machine.m.a]
enter = "trail = trail * 10 + 1"
exit = "trail = trail * 10 + 2"
on.inward = "a.y"
on.again = "a"
on.asked = { when = "value < 3", do = "trail = 2" }
[machine.m.a.x]
enter = "trail = trail * 10 + 3"
exit = "trail = trail * 10 + 4"
on.across = { to = "b", do = "trail = trail * 10 + 9" }
on.sibling = "a.y"
on.same = "a.x"
on.upward = "a"
on.stay = { do = "trail = 9" }
on.asked = [{ when = "value < 1", do = "trail = 3" }, { when = "value < 2", do = "trail = 4" }]
[machine.m.a.y]
enter = "trail = trail * 10 + 5"
[machine.m.b]
enter = "trail = trail * 10 + 6"
initial = "second"
on.elsewhere = "a"
[machine.m.b.first]
[machine.m.b.second]
enter = "trail = trail * 10 + 7"
[[spawn]]
machine = "m"
)";

std::string trail_after(const std::string& event, int value = 0) {
  World world = world_of(kNested);
  step_with(world, {SendEvent{0U, "reset"}, SendEvent{0U, event, to_fixed(value)}});
  return ask(world, "trail", 0) + " " + state_of(world, 0);
}

TEST(Transitions, SpawningRunsItsDoAndThenEntersFromTheOutsideIn) {
  EXPECT_EQ(ask(world_of(std::string(kNested) + "do = 'trail = 8'"), "trail", 0), "813");
  EXPECT_EQ(ask(world_of(std::string(kNested) + "state = 'b'"), "trail", 0), "67");
}

TEST(Transitions, ExitsRunInsideOutThenDoThenEntriesDownThroughInitial) {
  EXPECT_EQ(trail_after("across"), "42967 m.b.second");
}

TEST(Transitions, AStateThatHoldsBothEndsIsNotLeft) {
  EXPECT_EQ(trail_after("sibling"), "45 m.a.y");
  EXPECT_EQ(trail_after("inward"), "45 m.a.y");
}

TEST(Transitions, TheDeclaringStateOrItsParentIsLeftAndEnteredAgain) {
  EXPECT_EQ(trail_after("same"), "43 m.a.x");
  EXPECT_EQ(trail_after("upward"), "4213 m.a.x");
  EXPECT_EQ(trail_after("again"), "4213 m.a.x");
  EXPECT_EQ(trail_after("home"), "4213 m.a.x");
}

TEST(Transitions, OneWithoutATargetRunsOnlyItsDo) { EXPECT_EQ(trail_after("stay"), "9 m.a.x"); }

TEST(Transitions, AnUnansweredEventChangesNothing) { EXPECT_EQ(trail_after("elsewhere"), "0 m.a.x"); }

TEST(Transitions, TheFirstThatHoldsIsTakenFromTheInnermostStateOutward) {
  EXPECT_EQ(trail_after("asked", 0), "3 m.a.x");
  EXPECT_EQ(trail_after("asked", 1), "4 m.a.x");
  EXPECT_EQ(trail_after("asked", 2), "2 m.a.x");
  EXPECT_EQ(trail_after("asked", 3), "1 m.a.x");
}

TEST(Transitions, AreLoggedAndCountedOnlyWithATarget) {
  World world = world_of(kNested, {.log_transitions = true});
  step_with(world, {SendEvent{0U, "stay"}, SendEvent{0U, "across"}});
  ASSERT_EQ(world.transitions().size(), 1U);
  const TransitionRecord& record = world.transitions()[0];
  EXPECT_EQ(cause_of(*world.program(), record), "across");
  EXPECT_EQ(world.program()->table().state(record.from).path, "a.x");
  EXPECT_EQ(world.program()->table().state(record.to).path, "b.second");
  EXPECT_EQ(world.transition_count(), 1U);
}

TEST(Transitions, AnEventRaisedOnTheWayWaitsForTheEnd) {
  World world = world_of(R"toml(
    [machine.m.a]
    exit = "raise(echo)"
    on.go = "b"
    on.echo = "wrong"
    [machine.m.b]
    on.echo = "right"
    [machine.m.wrong]
    [machine.m.right])toml" +
                         spawn_at({0, 0}));
  send(world, 0, "go");
  EXPECT_EQ(state_of(world, 0), "m.right");
}

TEST(Transitions, ResumeReturnsToTheLastChildButNotToItsChildren) {
  World world = world_of(R"(
    [machine.m]
    on.break = "pause"
    on.back = "work"
    on.deep = "work.b.two"
    on.first = "work.a"
    [machine.m.work]
    resume = true
    [machine.m.work.a]
    [machine.m.work.b.one]
    [machine.m.work.b.two]
    [machine.m.pause])" + spawn_at({0, 0}));
  std::string states;
  for (const char* event : {"deep", "break", "back", "break", "first", "break", "back"}) {
    send(world, 0, event);
    states += state_of(world, 0).substr(2) + " ";
  }
  EXPECT_EQ(states, "work.b.two pause work.b.one pause work.a pause work.a ");
}

TEST(Thinking, RunsTheOutermostBlockFirstAndThenOneNext) {
  World world = world_of(R"(
    [machine.m]
    vars = { trail = 0 }
    think_every = "20ms"
    think = "trail = trail * 10 + 1"
    [machine.m.a]
    think = "trail = trail * 10 + 2"
    next = { when = "trail == 12", to = "b" }
    [machine.m.b]
    think = "trail = trail * 10 + 3"
    next = "c"
    [machine.m.c])" + spawn_at({0, 0}));
  EXPECT_EQ(ask(world, "trail", 0), "0");
  world.step();
  EXPECT_EQ(ask(world, "trail", 0) + " " + state_of(world, 0), "12 m.b");
  world.step();
  EXPECT_EQ(ask(world, "trail", 0) + " " + state_of(world, 0), "1213 m.c");
}

TEST(Thinking, PausesRoundToTheNearestTickAndLastAtLeastOne) {
  const auto ticks_between_thinks = [](const std::string& pause) {
    World world = world_of("[machine.m]\nvars = { n = 0 }\n[machine.m.a]\nthink = 'n += 1; think_every = " + pause +
                           "'" + spawn_at({0, 0}));
    const Tick first = run_until(world, "n == 1", 0);
    return run_until(world, "n == 2", 0) - first;
  };
  EXPECT_EQ(ticks_between_thinks("0ms"), 1U);
  EXPECT_EQ(ticks_between_thinks("49ms"), 2U);
  EXPECT_EQ(ticks_between_thinks("50ms"), 3U);
  EXPECT_EQ(ticks_between_thinks("3s"), 150U);
}

TEST(Thinking, FirstThinksAreSpreadEvenlyOverTheFirstPause) {
  World world = world_of("[machine.m.a]\nnext = 'b'\n[machine.m.b]\n[[spawn]]\nmachine = 'm'\ncount = 5000");
  for (int tick = 1; tick <= 5; ++tick) {
    world.step();
    EXPECT_NEAR(std::stoi(ask(world, "count(m.b)")), tick * 1000, 120);
  }
  EXPECT_EQ(ask(world, "count(m.a)"), "0");
}

constexpr const char* kTimed = R"(
tick = "1s"
[machine.m]
vars = { beats = 0 }
[machine.m.a]
after = [{ delay = "10s", to = "late" }, { every = "3s", do = "beats += 1" }]
on.again = "a"
on.inner = "a.y"
on.leave = "away"
[machine.m.a.x]
[machine.m.a.y]
[machine.m.late]
[machine.m.away]
[[spawn]]
machine = "m"
)";

TEST(Timers, CountFromEnteringAndMayRepeat) {
  World world = world_of(kTimed);
  EXPECT_EQ(run_until(world, "beats == 2", 0), 6U);
  EXPECT_EQ(run_until(world, "is(self, late)", 0), 10U);
  run_to(world, 30);
  EXPECT_EQ(ask(world, "beats", 0), "3");
}

TEST(Timers, RestartOnReentryRunOnThroughChildrenAndEndOnLeaving) {
  const auto late_at = [](const char* event) {
    World world = world_of(kTimed);
    run_to(world, 4);
    send(world, 0, event);
    return run_until(world, "is(self, late)", 0);
  };
  EXPECT_EQ(late_at("again"), 15U);
  EXPECT_EQ(late_at("inner"), 10U);
  EXPECT_EQ(late_at("leave"), kNever);
}

TEST(Timers, FireInnermostFirstAndBeforeThinksAndEvents) {
  World world = world_of(R"(
    [machine.m]
    vars = { trail = 0 }
    think_every = "20ms"
    think = "trail = trail * 10 + 4"
    after = { delay = "0ms", do = "trail = trail * 10 + 3" }
    on.poke = { do = "trail = trail * 10 + 5" }
    [machine.m.a]
    after = [{ delay = "20ms", do = "trail = trail * 10 + 1" },
             { delay = "20ms", when = "trail == 0", do = "trail = 9" },
             { delay = "20ms", do = "trail = trail * 10 + 2", to = "b" },
             { delay = "20ms", do = "trail = 9" }]
    [machine.m.b])" + spawn_at({0, 0}));
  send(world, 0, "poke");
  EXPECT_EQ(ask(world, "trail", 0), "12345");
}

TEST(Timers, TimeInStateIsThatOfTheInnermostState) {
  World world = world_of(kTimed);
  send(world, 0, "inner");
  run_to(world, 4);
  EXPECT_EQ(ask(world, "time", 0) + " " + ask(world, "time_in_state", 0), "4s 3s");
}

TEST(Timers, FeedingRunsNone) {
  World world = world_of(kTimed);
  for (int fed = 0; fed < 20; ++fed) world.feed(0, "inner");
  EXPECT_EQ(ask(world, "beats", 0) + " " + state_of(world, 0), "0 m.a.y");
}

}  // namespace
}  // namespace npcsim::sim::test
