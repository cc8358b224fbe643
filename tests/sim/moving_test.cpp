// Walking, fleeing, held cells and the senses.
#include <cmath>

#include "sim/random_scenario.hpp"
#include "sim/support.hpp"

namespace npcsim::sim::test {
namespace {

// At 1 cell a tick. `found` is what the move gave.
std::string walker_doing(const std::string& move) {
  return R"toml(
    [machine.m]
    speed = 50
    vars = { found = false }
    on.slow = { do = "speed = 12.5" }
    on.halt = { do = "stop()" }
    on.nowhere = { do = "found = go_to(cell(-1, -1))" }
    on.change = "b"
    [machine.door]
    on.shut = { do = "block()" }
    on.open = { do = "unblock()" }
    [machine.door.a]
    [machine.m.a]
    enter = "found = )toml" +
         move + "\"\n[machine.m.b]\n";
}

std::string status_of(const World& world) {
  return ask(world, "here", 0) + (ask(world, "moving()", 0) == "true" ? " moving" : "") +
         (ask(world, "arrived()", 0) == "true" ? " arrived" : "");
}

std::string status_at_rest(World& world) {
  run_until(world, "not moving()", 0);
  return status_of(world);
}

TEST(Walking, TakesItsLengthOverItsSpeedAndEndsExactlyOnTheGoal) {
  World world = world_of("[machine.m.a]\nenter = 'speed = 4; go_to(point(5.3, 6.9))'" + spawn_at({0, 0}));
  EXPECT_EQ(status_of(world), "(0.5, 0.5) moving");
  EXPECT_NEAR(run_until(world, "arrived()", 0), 100, 1);
  EXPECT_EQ(status_of(world), "(5.3, 6.9) arrived");

  World straight = world_of("[machine.m.a]\nenter = 'speed = 4; go_to(cell(8, 0))'" + spawn_at({0, 0}));
  EXPECT_EQ(run_until(straight, "arrived()", 0), 100U);
}

TEST(Walking, ARouteOutlastsTransitionsAndTakesANewSpeedAtOnce) {
  World world = world_of(walker_doing("go_to(cell(8, 0))") + spawn_at({0, 0}));
  send(world, 0, "change");
  EXPECT_EQ(status_of(world), "(1.5, 0.5) moving");
  send(world, 0, "slow");
  EXPECT_EQ(status_of(world), "(1.75, 0.5) moving");
  send(world, 0, "halt");
  EXPECT_EQ(status_of(world), "(1.75, 0.5)");
}

TEST(Walking, CodeThatKeepsAskingForItsGoalStillArrives) {
  World world = world_of(R"toml(
    [machine.m.a]
    think = "go_to(cell(3, 0))"
    next = { when = "arrived()", to = "b" }
    [machine.m.b]
  )toml" + spawn_at({0, 0}));
  run_until(world, "is(self, m.b)", 0);
  EXPECT_EQ(status_of(world), "(3.5, 0.5) arrived");
}

TEST(Walking, LosesNoTimeAtCorners) {
  World world = world_of(map_of("..../###./....") + walker_doing("go_to(cell(0, 2))") + spawn_at({0, 0}));
  step_with(world, {SetVariable{0, "speed", Value::number(to_fixed(100))}});
  EXPECT_EQ(run_until(world, "arrived()", 0), 4U);
}

TEST(Walking, ARefusedMoveKeepsTheOldRouteWhoseEndIsNoArrival) {
  World world = world_of(walker_doing("go_to(cell(8, 0))") + spawn_at({0, 0}));
  send(world, 0, "nowhere");
  EXPECT_EQ(ask(world, "found", 0), "false");
  EXPECT_EQ(status_at_rest(world), "(8.5, 0.5)");
}

TEST(Walking, NeverSlipsBetweenTwoCorners) {
  EXPECT_EQ(ask(world_of(map_of(".#/#.") + walker_doing("go_to(cell(1, 1))") + spawn_at({0, 0})), "found", 0), "false");
}

TEST(Walking, WanderingStaysWithinItsRadius) {
  World world = world_of(walker_doing("wander(3)") + spawn_at({1, 10}) + "count = 200");
  run_to(world, 4);
  EXPECT_EQ(ask(world, "sum(m, arrived() and 1 or 0)"), "200");
  EXPECT_NEAR(std::stod(ask(world, "highest(m, distance(cell(1, 10)))")), 2.9, 0.1);
}

TEST(Walking, NobodyEverMovesIntoABlockedCell) {
  int moves = 0;
  for (std::uint64_t seed = 1; seed <= 25; ++seed) {
    Dice dice(seed);
    World world = world_of(random_scenario(dice, {.map = {9, 7}, .npcs = 20, .walks_only = true}), {.seed = seed});
    while (world.tick() < 100) {
      const WorldState before = world.save();
      std::vector<Command> commands = random_commands(dice, *world.program(), world.next_id());
      std::erase_if(commands, [](const Command& command) { return std::holds_alternative<PlaceNpc>(command); });
      world.step(commands);
      for (const NpcRecord& npc : before.npcs) {
        const auto slot = world.find(npc.id);
        if (!slot) continue;
        const Cell cell = cell_of({world.npcs().x[*slot], world.npcs().y[*slot]});
        if (cell == cell_of(npc.position)) continue;
        ++moves;
        const nav::TerrainTable& terrain = world.program()->machine_of(npc.state).terrain;
        ASSERT_TRUE(terrain[world.ground().terrain(cell)].walk && !world.ground().is_held(cell))
            << "seed " << seed << ", tick " << world.tick() << ", NPC " << npc.id;
      }
    }
  }
  EXPECT_GT(moves, 1000);
}

std::string end_of_flight(const std::string& map, Cell start, const std::string& threat) {
  World world = world_of(map + walker_doing("flee(" + threat + ")") + spawn_at(start));
  run_until(world, "not moving()", 0);
  return ask(world, "found", 0) == "true" ? ask(world, "here", 0) : "no way";
}

TEST(Fleeing, AimsTwoCellsStraightAway) {
  EXPECT_EQ(end_of_flight("", {5, 5}, "cell(5, 9)"), "(5.5, 3.5)");
  EXPECT_EQ(end_of_flight("", {5, 5}, "here"), "(7.5, 5.5)");
}

TEST(Fleeing, TakesARouteOfAnyLength) {
  EXPECT_EQ(end_of_flight(map_of("..#./..#./..#./...."), {1, 0}, "cell(0, 0)"), "(3.5, 0.5)");
}

TEST(Fleeing, TurnsTowardPlusYFirstAndSoSlidesAlongAnEdge) {
  const auto angle_from = [](Cell start) {
    World world = world_of(walker_doing("flee(point(x - 1, y))") + spawn_at(start));
    run_to(world, 3);
    return std::atan2(std::stod(ask(world, "y", 0)) - start.y - 0.5, std::stod(ask(world, "x", 0)) - start.x - 0.5);
  };
  EXPECT_NEAR(angle_from({31, 10}), 1.4, 0.0001);
  EXPECT_NEAR(angle_from({31, 31}), -1.4, 0.0001);
}

TEST(Fleeing, GivesFalseWhenWalledIn) { EXPECT_EQ(end_of_flight(map_of("..#..."), {1, 0}, "cell(0, 0)"), "no way"); }

// NPC 0 walks from the left to that goal, and NPCs 1 and 2 are doors in the middle of the top row.
World doorway(const std::string& rows, const std::string& goal) {
  return world_of(map_of(rows) + walker_doing("go_to(" + goal + ")") + spawn_at({0, 0}) + spawn_at({3, 0}, "door") +
                  "count = 2");
}

TEST(Blocking, ACutRouteIsPlannedAgainInTheSameTick) {
  World world = doorway("......./.#####./.......", "cell(6, 0)");
  send(world, 1, "shut");
  EXPECT_EQ(status_of(world), "(0.5, 1.5) moving");
  EXPECT_EQ(status_at_rest(world), "(6.5, 0.5) arrived");
}

TEST(Blocking, ARouteWithNoWayLeftIsDropped) {
  World world = doorway(".......", "cell(6, 0)");
  send(world, 1, "shut");
  EXPECT_EQ(status_of(world), "(0.5, 0.5)");
}

TEST(Blocking, GoingToAHeldCellStopsBesideIt) {
  World world = doorway(".......", "nearest(door)");
  send(world, 1, "shut");
  EXPECT_EQ(status_at_rest(world), "(2.5, 0.5) arrived");
}

TEST(Blocking, AnNpcInTheCellMayWalkOut) {
  World world = doorway(".......", "cell(6, 0)");
  run_to(world, 3);
  send(world, 1, "shut");
  EXPECT_EQ(status_at_rest(world), "(6.5, 0.5) arrived");
}

TEST(Blocking, ACellIsHeldUntilItsLastHolderLetsGoOrDespawns) {
  World world = doorway(".......", "here");
  step_with(world, {SendEvent{"door", "shut"}});
  EXPECT_EQ(ask(world, "sees(nearest(door))", 0) + " " + ask(world, "sees(cell(4, 0))", 0), "true false");
  send(world, 1, "open");
  EXPECT_FALSE(world.open_cells().open({3, 0}));
  step_with(world, {RemoveNpc{2}});
  EXPECT_TRUE(world.open_cells().open({3, 0}));
}

TEST(Blocking, AnNpcHoldsOnlyTheCellWhereItLastBlocked) {
  World world = doorway(".......", "here");
  step_with(world, {SendEvent{1U, "shut"}, Steer{1, centre_of({5, 0})}});
  run_until(world, "arrived()", 1);
  EXPECT_FALSE(world.open_cells().open({3, 0}));
  send(world, 1, "shut");
  EXPECT_TRUE(world.open_cells().open({3, 0}));
  EXPECT_FALSE(world.open_cells().open({5, 0}));
}

// The asker, one behind a wall at 2 cells, two at 3, and one of another machine at 4.
World onlookers() {
  return world_of(map_of("....#..../.........") +
                  "[machine.m]\nvars = { n = 'id * 2' }\n[machine.m.a]\n[machine.m.b]\n" + "[machine.other.a]" +
                  spawn_at({3, 0}) + spawn_at({5, 0}) + spawn_at({0, 0}) + "state = 'b'\ncount = 2" +
                  spawn_at({7, 0}, "other"));
}

TEST(Senses, LeaveOutTheAskerIncludeTheRadiusAndBreakTiesByLowestId) {
  const World world = onlookers();
  for (const auto& [question, answer] : std::vector<std::pair<std::string, std::string>>{
           {"nearest(m)", "NPC 1"},
           {"nearest(m, 2)", "NPC 1"},
           {"nearest(m, 1.9999)", "nil"},
           {"nearest(m, -1)", "nil"},
           {"nearest(b)", "NPC 2"},
           {"nearest(other.a)", "NPC 4"},
           {"nearest(m where it.n > 4)", "NPC 3"},
           {"nearest(m where it.n == n)", "nil"},
           {"nearest(m where count(b where it.id > 2, 9) == 1 and it.id > 1)", "NPC 2"},
           {"nearest_visible(any, 9)", "NPC 2"},
           {"count(any, 3)", "3"},
           {"count(any, 100000000)", "4"},
           {"count(m where sees(it), 9)", "2"},
           {"is(nearest(m), a)", "true"},
           {"is(nearest(m), m where it.n > 2)", "false"},
           {"sees(cell(4, 0))", "true"},
           {"sees(cell(-3, 0))", "false"},
           {"distance(cell(4, 1))", "1.41422"},
           {"distance(cell(-30000, 0))", "30003"},
       }) {
    EXPECT_EQ(ask(world, question, 0), answer) << question;
  }
}

TEST(Senses, AVariableThatTheOtherMachineLacksIsAnError) {
  EXPECT_TRUE(mentions(error_of([] { ask(onlookers(), "nearest(other).n", 0); }), "no such variable 'n'"));
}

TEST(Totals, CountEveryoneAndGiveZeroForNobody) {
  const World world = onlookers();
  std::string answers;
  for (const char* total :
       {"count(any)", "count(m.a)", "entered(m)", "entered(m.b)", "sum(m, n)", "mean(m, n)", "lowest(m.b, n)",
        "highest(m where it.id < 2, n)", "mean(m where false, n)", "sum(any, think_every)"}) {
    answers += ask(world, total) + " ";
  }
  EXPECT_EQ(answers, "5 2 4 2 12 3 4 2 0 500ms ");
  EXPECT_EQ(ask(world, "count(m)", 0), "4");
}

}  // namespace
}  // namespace npcsim::sim::test
