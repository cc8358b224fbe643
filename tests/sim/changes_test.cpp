// Changes from outside: commands, reloads and saved states.
#include "sim/support.hpp"

namespace npcsim::sim::test {
namespace {

constexpr const char* kPatrol = R"toml(
tick = "1s"
map = { rows = """
......
....#.
""" }
[world]
score = 1
[machine.m]
speed = 1
vars = { health = 10, gold = 0 }
[machine.m.duty]
enter = "gold += 1"
on.rest = "rest"
after = { delay = "10s", to = "rest" }
[machine.m.duty.walk]
think = "go_to(cell(5, 0))"
[machine.m.rest]
[[spawn]]
machine = "m"
at = [0, 0]
)toml";

std::string patrol_with(const std::string& old_text, const std::string& new_text) {
  std::string text = kPatrol;
  text.replace(text.find(old_text), old_text.size(), new_text);
  return text;
}

TEST(Commands, ApplyInOrderBeforeAnyoneThinks) {
  World world = world_of(kPatrol);
  step_with(world, {SetVariable{0, "speed", Value::number(to_fixed(5))}, SpawnNpc{"m.rest", centre_of({2, 1})},
                    SetVariable{1, "health", Value::number(kOne)}, SetWorldVariable{"score", Value::number(0)}});
  EXPECT_EQ(ask(world, "x", 0) + " " + ask(world, "world.score"), "5.5 0");
  EXPECT_EQ(state_of(world, 1) + " " + ask(world, "health", 1), "m.rest 1");
}

TEST(Commands, AControlledNpcMovesOnlyAsSteered) {
  World world = world_of(kPatrol);
  step_with(world, {TakeOver{0}});
  EXPECT_EQ(ask(world, "controlled and x == 0.5", 0), "true");
  step_with(world, {Steer{0, centre_of({0, 1})}});
  EXPECT_EQ(ask(world, "here", 0), "(0.5, 1.5)");
  step_with(world, {TakeOver{0, false}});
  EXPECT_EQ(ask(world, "moving()", 0), "true");
}

TEST(Commands, ANewWallCutsRoutesAndCountsInTheHash) {
  World world = world_of(kPatrol);
  World unchanged = world_of(kPatrol);
  step_with(world, {SetWall{{0, 1}}});
  unchanged.step();
  EXPECT_NE(world.hash(), unchanged.hash());
  step_with(world, {SetWall{{0, 1}, false}});
  unchanged.step();
  EXPECT_EQ(world.hash(), unchanged.hash());
  step_with(world, {SetWall{{4, 0}}});
  EXPECT_EQ(ask(world, "moving()", 0), "false");
}

TEST(Commands, ARefusedOneSaysWhyAndChangesNothing) {
  World world = world_of(kPatrol);
  World unchanged = world_of(kPatrol);
  for (const auto& [command, reason] : std::vector<std::pair<Command, std::string>>{
           {SendEvent{0U, "rets"}, "did you mean 'rest'?"},
           {SendEvent{7U, "rest"}, "there is no NPC 7"},
           {SendEvent{0U, "rest", 0, 8}, "there is no NPC 8"},
           {SendEvent{"m where it.id > 0", "rest"}, "put the condition in the receiver's 'when'"},
           {SendEvent{"m.dutty", "rest"}, "did you mean 'm.duty'?"},
           {SetVariable{0, "mana", Value::number(0)}, "no variable 'mana'"},
           {SetVariable{0, "health", Value::boolean(true)}, "is a number"},
           {SetVariable{0, "speed", Value::number(-1)}, "negative"},
           {SetWorldVariable{"scor", Value::number(0)}, "did you mean 'score'?"},
           {SpawnNpc{"ghost", {}}, "'ghost'"},
           {SpawnNpc{"m", centre_of({4, 1})}, "is a wall"},
           {RemoveNpc{kNoNpc}, "there is no NPC"},
           {SetWall{{6, 0}}, "off the map"},
           {TakeOver{1}, "there is no NPC 1"},
           {Steer{0, Point{-1, 0}}, "off the map"},
       }) {
    EXPECT_TRUE(mentions(world.refusal(command).value_or("accepted"), reason));
    step_with(world, {command});
    unchanged.step();
    EXPECT_TRUE(world.save() == unchanged.save()) << reason;
  }
}

World reloaded_with(const std::string& old_text, const std::string& new_text) {
  World world = world_of(kPatrol);
  step_with(world, {SetVariable{0, "health", Value::number(to_fixed(7))}});
  world.step();
  world.reload(program_of(patrol_with(old_text, new_text)));
  return world;
}

TEST(Reload, KeepsVariablesByNameStartsNewOnesAndRunsNoEnterBlock) {
  const World world = reloaded_with("health = 10, gold = 0", "mana = 'id + 3', gold = 50, health = 99");
  EXPECT_EQ(ask(world, "mana", 0) + " " + ask(world, "gold", 0) + " " + ask(world, "health", 0), "3 1 7");
  EXPECT_EQ(ask(world, "x", 0), "2.5");
}

TEST(Reload, StartsAVariableOfAnotherTypeAnew) {
  EXPECT_EQ(ask(reloaded_with("health = 10", "health = '2s'"), "health", 0), "2s");
}

TEST(Reload, AnNpcWithItsMachinesSpeedFollowsAnEditOfIt) {
  World world = reloaded_with("speed = 1", "speed = 3");
  world.step();
  EXPECT_EQ(ask(world, "x", 0), "5.5");
}

TEST(Reload, AnNpcWhoseStateIsGoneGoesToWhatIsLeftOfItsParent) {
  const World world = reloaded_with("duty.walk]", "duty.march]");
  EXPECT_EQ(state_of(world, 0) + " " + ask(world, "time_in_state", 0), "m.duty.march 0ms");
}

TEST(Reload, ATimerRunsOnUnlessItsDelayChanged) {
  World same = reloaded_with("gold += 1", "gold += 2");
  EXPECT_EQ(run_until(same, "is(self, rest)", 0), 10U);
  World changed = reloaded_with("10s", "5s");
  EXPECT_EQ(run_until(changed, "is(self, rest)", 0), 7U);
}

TEST(Reload, ANewWallCutsRoutes) { EXPECT_EQ(ask(reloaded_with("......", "....#."), "moving()", 0), "false"); }

TEST(Reload, WhatCannotCarryOverIsRefusedAndTheOldRulesStay) {
  World world = world_of(kPatrol);
  run_to(world, 2);
  const WorldState before = world.save();
  for (const auto& [text, reason] : std::vector<std::pair<std::string, std::string>>{
           {patrol_with("\"1s\"", "\"2s\""), "'tick'"},
           {patrol_with("......", "......\n......"), "map's size"},
           {patrol_with("gold = 0", "gold = 0, share = '1 / id'"), "division by zero"},
           {"tick = '1s'\n" + map_of("....../....#.") + "[machine.other.a]", "machine 'm' is gone"},
       }) {
    const auto program = program_of(text);
    EXPECT_TRUE(mentions(error_of([&] { world.reload(program); }), reason));
    EXPECT_TRUE(world.save() == before) << reason;
  }
  EXPECT_EQ(run_until(world, "arrived()", 0), 5U);
}

TEST(SavedStates, RestoringGoesBackAndEvenRevivesAStoppedWorld) {
  World world = world_of(patrol_with("go_to(cell(5, 0))", "wander(2); gold = 1 / health"));
  const WorldState start = world.save();
  run_to(world, 5);
  const std::uint64_t hash = world.hash();
  const auto ruin = [&] { step_with(world, {SetWall{{5, 1}}, SetVariable{0, "health", Value::number(0)}}); };
  EXPECT_TRUE(mentions(error_of(ruin), "division by zero"));
  world.restore(world.program(), start);
  run_to(world, 5);
  EXPECT_EQ(world.hash(), hash);
}

TEST(SavedStates, OneThatDoesNotFitIsRefused) {
  World world = world_of(kPatrol);
  world.step();
  const WorldState sound = world.save();
  for (const auto damage : std::initializer_list<void (*)(WorldState&)>{
           [](WorldState& state) { state.values.pop_back(); },
           [](WorldState& state) { state.world.clear(); },
           [](WorldState& state) { state.npcs[0].state = 99; },
           [](WorldState& state) { state.npcs[0].state = 0; },
           [](WorldState& state) { state.npcs[0].position.x = -1; },
           [](WorldState& state) { state.npcs[0].id = state.next_id; },
           [](WorldState& state) { state.timers[0] = state.tick; },
           [](WorldState& state) { state.route_points.back().y = 1 << 30; },
       }) {
    WorldState state = sound;
    damage(state);
    EXPECT_NE(error_of([&] { world.restore(world.program(), state); }), "no error");
    EXPECT_TRUE(world.save() == sound);
  }
}

TEST(Hash, IgnoresTheOrderOfStatesInTheFileAndWhatOnlyObserves) {
  const std::uint64_t hash = world_of(kPatrol).hash();
  EXPECT_EQ(world_of(patrol_with("[machine.m]", "[machine.unused.a]\n[machine.m]")).hash(), hash);
  EXPECT_EQ(world_of(patrol_with("[world]", "[metrics]\nwealth = 'sum(m, gold)'\n[world]")).hash(), hash);
  EXPECT_NE(world_of(patrol_with("score = 1", "score = 2")).hash(), hash);
  EXPECT_NE(world_of(patrol_with("health = 10", "health = 11")).hash(), hash);
}

}  // namespace
}  // namespace npcsim::sim::test
