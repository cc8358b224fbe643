// A world that is continued from a save equals the unbroken one, and no bytes can harm the host.
#include <fstream>
#include <iterator>
#include <npcsim/npcsim.hpp>

#include "api/session.hpp"
#include "api/support.hpp"

namespace npcsim::test {
namespace {

void expect_same_future(World& one, World& other, int ticks) {
  for (; ticks >= 0; --ticks) {
    ASSERT_EQ(one.hash(), other.hash()) << "tick " << one.tick();
    one.step();
    other.step();
    ASSERT_EQ(one.transitions(), other.transitions());
  }
}

std::string frozen_save() {
  std::ifstream file(std::string(kSessionFolder) + "/format1.npcsave", std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

TEST(Saves, EveryBuiltInGoesOnAsItWouldHave) {
  for (const char* name : {"tag", "tag-lua", "monster", "door", "guards", "wolves", "stealth"}) {
    SCOPED_TRACE(name);
    World unbroken(Scenario::load(name), {.seed = 3});
    run_for(unbroken, 137);
    World continued = World::load(Scenario::load(name), unbroken.save(), {.threads = 2});
    EXPECT_EQ(continued.save(), unbroken.save());
    expect_same_future(unbroken, continued, 100);
  }
}

TEST(Saves, BodiesGoOnAsTheyWouldHave) {
  const Scenario scenario =
      Scenario::parse("[machine.m]\nradius = 0.4\nenter = 'go_to(cell(9, 9))'\n[[spawn]]\nmachine = 'm'\ncount = 40");
  World unbroken(scenario);
  run_for(unbroken, 60);
  World continued = World::load(scenario, unbroken.save());
  expect_same_future(unbroken, continued, 100);
}

TEST(Saves, OneOfFormat1StillOpens) {
  World world = World::load(Scenario::load(kSessionFolder), frozen_save());
  play_session_after_load(world);
  EXPECT_EQ(world.hash(), session_hash());
}

TEST(Saves, WaitingCommandsKeepTheirIds) {
  World world = begin_session();
  const NpcId thief = world.spawn("thief", {2.5, 2.5});
  World loaded = World::load(world.scenario(), world.save());
  EXPECT_EQ(loaded.spawn("coin", {1, 1}), thief + 1);
  loaded.place(thief, {4, 4});
  loaded.step();
  EXPECT_EQ(loaded.get(thief, "position"), Datum(Vec2{4, 4}));
}

TEST(Saves, AnEditedScenarioTakesOneAsAReloadWould) {
  const Scenario edited = Scenario::load(std::string(kSessionFolder) + "/edited.toml");
  World reloaded = World::load(Scenario::load(kSessionFolder), frozen_save());
  reloaded.reload(edited);
  World loaded = World::load(edited, frozen_save());
  EXPECT_EQ(loaded.evaluate("sight"), Datum(7.0));
  expect_same_future(reloaded, loaded, 100);

  expect_error([] { World::load(Scenario::load("tag"), frozen_save()); }, "needs a new run");
  const Scenario no_guards = Scenario::parse("map = { size = [24, 14] }\n[machine.thief]");
  expect_error([&] { World::load(no_guards, frozen_save()); }, "machine 'guard' is gone");
}

TEST(Saves, OneOutlastsItsGamesMachinesFunctionsAndGrid) {
  const auto version = [](const char* pace) {
    Machine dog("dog");
    for (const char* state : {"asleep", "gone", "up", "up.running", "up.barking"}) dog.add_state(state);
    dog.remove_state("gone");
    dog.set_initial("up.barking");
    dog.set_variable("barks", "2");
    dog.set_variable("speed", pace);
    dog.add_transition({.from = "asleep", .event = "whistle", .to = "up", .when = "value > 0", .action = "barks += 1"});
    dog.set_block("up", Block::Think, "go_to(owner())");
    const auto owner = [](const NativeCall&) { return Vec2{8.5, 0.5}; };
    const Grid grid{9, 2, std::vector<std::uint8_t>(18)};
    return Scenario::parse("", {.machines = {dog}, .functions = {{"owner", owner}}, .grid = grid});
  };
  World world(version("1"));
  world.send(world.spawn("dog", {0.5, 0.5}), "whistle", 1);
  run_for(world, 20);
  World loaded = World::load(version("2"), world.save());
  world.reload(version("2"));
  EXPECT_EQ(std::pair(loaded.get(0, "barks"), loaded.get(0, "speed")), std::pair(Datum(3.0), Datum(2.0)));
  expect_same_future(world, loaded, 30);
}

TEST(Saves, DamageAtAnyByteIsNamedAndChangesNothing) {
  World world = begin_session();
  const std::uint64_t before = world.hash();
  const std::string whole = frozen_save();
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string damaged = whole;
    damaged[at] = static_cast<char>(damaged[at] ^ 0x10);
    expect_error([&] { world.restore(damaged); }, at < 8 ? "not a save" : "checksum is wrong");
    expect_error([&] { world.restore(whole.substr(0, at)); }, at == 0 ? "is empty" : "is cut at byte");
  }
  expect_error([&] { world.restore(whole + "abc"); }, "3 bytes follow its end");
  EXPECT_EQ(world.hash(), before);
}

TEST(Saves, OneMendsAWorldThatHasFailed) {
  World world(Scenario::parse("[machine.m]\non.hit = { do = 'speed = 1 / value' }\n[[spawn]]\nmachine = 'm'"));
  const std::string sound = world.save();
  world.send(0, "hit");
  EXPECT_THROW(world.step(), CodeError);
  expect_error([&] { world.save(); }, "last tick failed");
  world.restore(sound);
  world.step();
  EXPECT_EQ(world.tick(), 1U);
}

}  // namespace
}  // namespace npcsim::test
