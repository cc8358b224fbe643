// Regions, enums, claims, emits and terrain, through the public headers alone.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <npcsim/world.hpp>
#include <random>

#include "api/support.hpp"

namespace npcsim::test {
namespace {

// Nested regions, with transitions from anywhere to anywhere.
Machine make_random_chart(std::mt19937& random) {
  Machine machine("m");
  std::vector<std::string> paths{""};
  for (int number = 0; number < 12; ++number) {
    const std::string parent = paths[random() % paths.size()];
    paths.push_back((parent.empty() ? "s" : parent + ".s") + std::to_string(number));
    machine.add_state(paths.back());
  }
  for (const std::string& path : paths) machine.set_parallel(path, random() % 2 == 0);
  for (int number = 0; number < 20; ++number) {
    const std::string event(1, static_cast<char>('a' + number % 3));
    machine.add_transition({paths[random() % paths.size()], event, paths[random() % paths.size()]});
  }
  return machine;
}

TEST(PublicRegions, AMachineABatchAndAWorldAgree) {
  std::mt19937 random(1);
  std::size_t most_regions = 0;
  for (int round = 0; round < 60; ++round) {
    Machine machine = make_random_chart(random);
    const Batch batch(machine);
    std::vector<StateId> copies(40, batch.state());
    const Scenario scenario = Scenario::parse("map = { size = [1, 1] }", {.machines = {machine}});
    World world(scenario);
    const NpcId npc = world.spawn("m", {0.5, 0.5});
    for (int step = 0; step < 20; ++step) {
      const std::string event(1, static_cast<char>('a' + random() % 3));
      machine.take(event);
      batch.step(copies, batch.event(event));
      world.send(npc, event);
      world.step();

      std::vector<StateId> expected;
      std::string names;
      for (const std::string& path : machine.current_states()) {
        expected.push_back(scenario.state("m." + path));
        names += (names.empty() ? "" : " ") + path;
        ASSERT_TRUE(batch.is_in(copies.front(), path));
      }
      ASSERT_EQ(world.states(npc), expected) << "round " << round << ", step " << step;
      ASSERT_EQ(world.npcs().states[0], expected.front());
      ASSERT_EQ(batch.state_name(copies.back()), names);
      most_regions = std::max(most_regions, expected.size());
    }
  }
  EXPECT_GE(most_regions, 4U);
}

TEST(PublicEnums, GoByNameBothWays) {
  std::string heard;
  const NativeFunction promote = [&](const NativeCall& call) {
    for (const auto& name : call.names) heard += name.value_or("-") + " ";
    return call.name("hauler");
  };
  const Scenario scenario = Scenario::parse(R"toml(
    enums = { job = ["farmer", "hauler", "cook"] }
    world = { wanted = "farmer" }
    spawn = [{ machine = "person" }]
    [machine.person]
    vars = { job = "farmer" }
    on.promote = { do = 'job = promote(job, 1, "well done")' }
  )toml",
                                            {.functions = {{"promote", promote}}});
  EXPECT_EQ(scenario.enum_values("job"), (std::vector<std::string>{"farmer", "hauler", "cook"}));
  World world(scenario);
  EXPECT_EQ(world.get_name(0, "job"), "farmer");
  world.set_name(0, "job", "cook");
  world.set_world_name("wanted", "cook");
  world.send(0, "promote");
  world.step();
  EXPECT_EQ(heard, "cook - well done ");
  EXPECT_EQ(world.get_name(0, "job"), "hauler");
  EXPECT_EQ(world.evaluate_name("world.wanted"), "cook");
  expect_error([&] { world.set_name(0, "job", "king"); }, "(farmer, hauler, cook)");
  expect_error([&] { world.get(0, "job"); }, "use get_name");
  expect_error([&] { world.get_name(0, "speed"); }, "'speed' is a number");
  expect_error([&] { scenario.enum_values("jobs"); }, "did you mean 'job'");
}

TEST(PublicClaims, AreHeldUpToTheCapacity) {
  Machine bed("bed");
  bed.set_capacity("2");
  Machine person("person");
  person.add_state("tired");
  person.set_claim("tired", "nearest(bed)");
  World world(
      Scenario::parse("spawn = [{ machine = 'bed' }, { machine = 'person', count = 3 }]", {.machines = {bed, person}}));
  while (world.tick() < 10) world.step();
  int holders = 0;
  for (const NpcId npc : {1U, 2U, 3U}) {
    const bool holds = world.claimed(npc) == NpcId{0};
    holders += static_cast<int>(holds);
    EXPECT_EQ(world.evaluate_for(npc, "place_in_line()"), Datum(holds ? 0.0 : 1.0));
  }
  EXPECT_EQ(holders, 2);
  EXPECT_EQ(world.evaluate_for(0, "claims(self)"), Datum(3.0));
  EXPECT_FALSE(world.claimed(0));
  expect_error([&] { world.claimed(9); }, "there is no NPC 9");
}

TEST(PublicTerrain, IsReadAndSetAndNpcsTellOfIt) {
  World world(Scenario::parse(R"toml(
    map = { rows = ["..~"], legend = { "~" = "water" } }
    terrain = { water = { walk = false }, mud = { cost = 2 } }
    spawn = [{ machine = "m", at = [0, 0] }]
    machine.m.on.look = { when = "terrain() == mud", do = "emit(squelch, 1.5)" }
  )toml"));
  EXPECT_EQ(world.terrain({2.5, 0.5}), "water");
  world.set_terrain({0.5, 0.5}, "mud");
  EXPECT_EQ(world.terrain({0.5, 0.5}), "ground");
  world.step();
  EXPECT_EQ(world.terrain({0.5, 0.5}), "mud");
  world.send(0, "look");
  world.step();
  EXPECT_EQ(world.emitted(), (std::vector<Emitted>{{0, "squelch", 1.5}}));
  world.step();
  EXPECT_TRUE(world.emitted().empty());
  expect_error([&] { world.set_terrain({0, 0}, "mudd"); }, "did you mean 'mud'");
  expect_error([&] { world.terrain({-0.5, 0}); }, "cell (-1, 0) is off the map");
}

TEST(PublicScenario, HandsOverTheLoadersWarnings) {
  const std::string path = testing::TempDir() + "npcsim-api-people.csv";
  std::ofstream(path) << "x,y,helth\n1,1,5\n";
  const auto warnings = Scenario::parse("spawn = [{ machine = 'm', table = '" + path + "' }]\n[machine.m]").warnings();
  std::filesystem::remove(path);
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_NE(warnings[0].find("people.csv:1:5: the column 'helth' fills nothing"), std::string::npos) << warnings[0];
}

}  // namespace
}  // namespace npcsim::test
