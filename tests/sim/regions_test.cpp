// Parallel states and scored transitions, case by case.
#include "sim/support.hpp"

namespace npcsim::sim::test {
namespace {

// Each block that runs adds a digit to `trail`.
constexpr const char* kTwoRegions = R"toml(
  [machine.m]
  vars = { trail = 0, open = true }
  [machine.m.alive]
  parallel = true
  on.both = "dead"
  on.die = { to = "dead", do = "trail = trail * 10 + 9" }
  on.into = "alive.arms.busy"
  [machine.m.alive.legs]
  enter = "trail = trail * 10 + 1"
  exit = "trail = trail * 10 + 2"
  still.on.step = "alive.legs.walking"
  still.on.clash = "dead"
  still.on.shut = { to = "alive.legs.walking", do = "open = false" }
  walking.on.across = "alive.arms.busy"
  [machine.m.alive.arms]
  enter = "trail = trail * 10 + 3"
  exit = "trail = trail * 10 + 4"
  idle.on.both = "alive.arms.busy"
  idle.on.clash = "alive.arms.busy"
  idle.on.shut = { to = "alive.arms.busy", when = "open" }
  [machine.m.alive.arms.busy]
  [machine.m.dead]
)toml";

// The digits that these events add, and the innermost states after them.
std::string regions_after(const std::vector<std::string>& events) {
  World world = world_of(kTwoRegions + spawn_at({0, 0}));
  step_with(world, {SetVariable{0, "trail", Value::number(0)}});
  for (const std::string& event : events) send(world, 0, event);
  std::string found = ask(world, "trail", 0);
  world.for_each_innermost(0, [&](StateId state) { found += " " + world.program()->table().state(state).path; });
  return found;
}

TEST(Regions, EnterInWrittenOrder) { EXPECT_EQ(ask(world_of(kTwoRegions + spawn_at({0, 0})), "trail", 0), "13"); }
TEST(Regions, ExitInReverseAndTakeASharedTransitionOnce) { EXPECT_EQ(regions_after({"die"}), "429 dead"); }

TEST(Regions, ATransitionInsideOneLeavesTheOthersAlone) {
  EXPECT_EQ(regions_after({"step"}), "0 alive.legs.walking alive.arms.idle");
}

TEST(Regions, ATransitionIntoAnotherRestartsThemAll) {
  EXPECT_EQ(regions_after({"step", "across"}), "4213 alive.legs.still alive.arms.busy");
  EXPECT_EQ(regions_after({"step", "into"}), "4213 alive.legs.still alive.arms.busy");
}

TEST(Regions, TheInnerOfTwoThatConflictWinsAndOtherwiseTheFirst) {
  EXPECT_EQ(regions_after({"both"}), "0 alive.legs.still alive.arms.busy");
  EXPECT_EQ(regions_after({"clash"}), "42 dead");
}

TEST(Regions, AllGuardsAreReadBeforeAnyTransitionIsTaken) {
  EXPECT_EQ(regions_after({"shut"}), "0 alive.legs.walking alive.arms.busy");
}

TEST(Regions, AnErrorNamesEveryInnermostState) {
  const std::string toml = "[machine.m]\nparallel = true\n[machine.m.legs]\n[machine.m.arms]\nthink = 'speed = 1 / id'";
  EXPECT_TRUE(mentions(error_in_run(toml + spawn_at({0, 0})), "m.legs m.arms"));
}

TEST(Scores, TheHighestThatHoldsIsTakenAndTheFirstOfEquals) {
  World world = world_of(R"toml(
    [machine.m.idle]
    on.choose = [{ to = "low", score = "1" }, { to = "barred", score = "9", when = "false" },
                 { to = "first", score = "2" }, { to = "second", score = "2" }]
    [machine.m.low]
    [machine.m.barred]
    [machine.m.first]
    [machine.m.second]
  )toml" + spawn_at({0, 0}));
  send(world, 0, "choose");
  EXPECT_EQ(state_of(world, 0), "m.first");
}

}  // namespace
}  // namespace npcsim::sim::test
