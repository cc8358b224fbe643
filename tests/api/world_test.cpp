// Scenarios and worlds, through the public headers alone.
#include <gtest/gtest.h>

#include <cmath>
#include <npcsim/world.hpp>
#include <thread>

#include "api/support.hpp"

namespace npcsim::test {
namespace {

using namespace std::chrono_literals;

constexpr const char* kPasture = R"toml(
map = { size = [10, 10] }
[world]
alarm = false
[machine.sheep]
vars = { wool = 0, friend = "nil" }
on.grow = { do = "wool += value" }
on.lamb = { do = "spawn(sheep)" }
on.ask = { do = "wool = oracle(wool, 2s, here, self, nil, true)" }
[[spawn]]
machine = "sheep"
at = [1, 2]
)toml";

World make_pasture(NativeFunction oracle = [](const NativeCall&) { return 0.0; }) {
  return World(Scenario::parse(kPasture, {.functions = {{"oracle", std::move(oracle)}}}));
}

std::uint64_t hash_after(World world, Tick ticks) {
  while (world.tick() < ticks) world.step();
  return world.hash();
}

TEST(PublicWorld, ChangesWaitForTheNextStepAndApplyInOrder) {
  World world = make_pasture();
  world.set(0, "wool", 5.0);
  world.set(0, "think_every", 40ms);
  world.set_world("alarm", true);
  const NpcId added = world.spawn("sheep", {3.25, 4.5});
  world.remove(world.spawn("sheep", {0, 0}));
  world.send(added, "grow", 0.5);
  world.send_all("sheep", "grow", 1);
  EXPECT_EQ(world.get(0, "wool"), Datum(0.0));
  EXPECT_FALSE(world.find(added));

  world.step();
  EXPECT_EQ(world.get(0, "wool"), Datum(6.0));
  EXPECT_EQ(world.get(0, "think_every"), Datum(40ms));
  EXPECT_EQ(world.get(added, "wool"), Datum(1.5));
  EXPECT_EQ(world.evaluate("world.alarm"), Datum(true));
  EXPECT_EQ(world.npcs().size(), 2U);
  EXPECT_EQ(world.npcs().position(world.find(added).value()), (Vec2{3.25, 4.5}));
}

TEST(PublicWorld, ANewbornCanBeSetAtOnce) {
  World world = make_pasture();
  const NpcId added = world.spawn("sheep", {3.25, 4.5});
  world.set(added, "wool", 7.0);
  expect_error([&] { world.set(added, "horns", 2.0); }, "no variable 'horns'");
  expect_error([&] { world.set(added + 1, "wool", 2.0); }, "no NPC 2");
  world.step();
  EXPECT_EQ(world.get(added, "wool"), Datum(7.0));
}

TEST(PublicWorld, SpawnForeseesTheIdsThatBirthsTake) {
  World world = make_pasture();
  world.send(0, "lamb");
  world.step();
  const NpcId added = world.spawn("sheep", {8.5, 8.5});
  world.step();
  EXPECT_EQ(added, 2U);
  EXPECT_EQ(world.npcs().position(world.find(added).value()), (Vec2{8.5, 8.5}));
}

TEST(PublicWorld, RefusedCallsChangeNothing) {
  World world = make_pasture();
  expect_error([&] { world.spawn("shep", {1, 1}); }, "did you mean 'sheep'");
  expect_error([&] { world.spawn("sheep", {-1, 1}); }, "off the map");
  expect_error([&] { world.spawn("sheep", {NAN, 1}); }, "nan");
  expect_error([&] { world.send(1, "grow"); }, "no NPC 1");
  expect_error([&] { world.send(0, "grwo"); }, "did you mean 'grow'");
  expect_error([&] { world.send(0, "grow", 1e300); }, "not a number that a world can hold");
  expect_error([&] { world.remove(7); }, "no NPC 7");
  expect_error([&] { world.set(0, "wool", true); }, "is a number");
  expect_error([&] { world.get(0, "wol"); }, "did you mean 'wool'");
  expect_error([&] { world.evaluate("count(shep)"); }, "<expression>:1:7");
  EXPECT_EQ(hash_after(std::move(world), 3), hash_after(make_pasture(), 3));
  expect_error([&] { world.step(); }, "moved from");  // NOLINT(bugprone-use-after-move)
  expect_error([] { World(Scenario::load("tag"), {.threads = 0}); }, "threads");
}

TEST(PublicWorld, ANativeFunctionGetsEveryKindOfValue) {
  std::vector<Datum> arguments;
  World world = make_pasture([&](const NativeCall& call) {
    arguments.assign(call.arguments.begin(), call.arguments.end());
    return 10.0 * call.tick + call.npc.value();
  });
  world.send(0, "ask");
  world.step();
  EXPECT_EQ(arguments, (std::vector<Datum>{0.0, 2s, Vec2{1.5, 2.5}, Npc{0}, {}, true}));
  EXPECT_EQ(world.get(0, "wool"), Datum(10.0));
}

TEST(PublicWorld, AMistakeInANativeFunctionStopsTheRunWithItsLine) {
  World* caller = nullptr;
  const std::vector<std::pair<NativeFunction, const char*>> cases{
      {[](const NativeCall&) -> Datum { throw std::runtime_error("no wool"); }, "'oracle' failed: no wool"},
      {[](const NativeCall&) -> Datum { throw 1; }, "'oracle' threw"},
      {[](const NativeCall&) { return Vec2(); }, "expected a number"},
      {[&](const NativeCall&) { return caller->evaluate("1"); }, "may not use the world that calls it"},
  };
  for (const auto& [oracle, cause] : cases) {
    World world = make_pasture(oracle);
    caller = &world;
    world.send(0, "ask");
    expect_error([&] { world.step(); }, cause);
    expect_error([&] { world.step(); }, "scenario.toml:9:");
    EXPECT_EQ(world.npcs().size(), 1U);
  }
}

TEST(PublicWorld, WorldsOnSeveralThreadsDoNotTouchEachOther) {
  const Scenario scenario = Scenario::load("tag-lua");
  const std::uint64_t alone = hash_after(World(scenario), 300);
  std::vector<std::uint64_t> hashes(3);
  {
    std::vector<std::jthread> threads;
    threads.reserve(hashes.size());
    for (unsigned number = 0; number < hashes.size(); ++number) {
      threads.emplace_back([&, number] {
        hashes[number] = hash_after(World(scenario, {.seed = 1 + number / 2, .threads = 1 + number}), 300);
      });
    }
  }
  EXPECT_EQ(hashes[0], alone);
  EXPECT_EQ(hashes[1], alone);
  EXPECT_NE(hashes[2], alone);
}

TEST(PublicScenario, NamesStates) {
  const Scenario tag = Scenario::load("tag");
  EXPECT_EQ(tag.tick_length(), 20ms);
  EXPECT_EQ(tag.state_name(tag.state("tag.catcher.go")), "tag.catcher.go");
  EXPECT_TRUE(tag.holds(tag.state("tag.catcher"), tag.state("tag.catcher.go")));
  EXPECT_FALSE(tag.holds(tag.state("tag.escapee"), tag.state("tag.catcher.go")));
  expect_error([&] { tag.state("tag.cather"); }, "did you mean 'tag.catcher'");
}

TEST(PublicScenario, ReportsWhatIsWrong) {
  Machine dog("dog");
  dog.set_block("", Block::Think, "stop()\nwandr(3)");
  expect_error([&] { Scenario::load("tag", {.machines = {dog}}); }, "<dog think>:2:1");
  expect_error([] { Scenario::load("tag", {.machines = {Machine("tag")}}); }, "'tag' is defined twice");
  expect_error([] { Scenario::load("tag", {.params = {{"npc", "3"}}}); }, "did you mean 'npcs'");
  expect_error([] { Scenario::load("tag", {.functions = {{"empty", nullptr}}}); }, "needs a name and a body");
  expect_error([] { Scenario::load("absent.toml"); }, "absent.toml");
  expect_error([] { Scenario::parse("map = "); }, "scenario.toml:1");
}

}  // namespace
}  // namespace npcsim::test
