// What the manual promises of bodies, one case at a time. crowd_test.cpp has whole crowds.
#include <fmt/core.h>

#include "sim/crowd_scenes.hpp"
#include "sim/support.hpp"

namespace npcsim::sim::test {
namespace {

constexpr const char* kOpenField = "map.size = [30, 20]\n";

std::string with_code(Cell cell, const std::string& code, const std::string& machine = "m") {
  return spawn_at(cell, machine) + "do = '" + code + "'\n";
}

Referee watched_to(World& world, Tick tick) {
  Referee referee;
  for (referee.watch(world); world.tick() < tick; referee.watch(world)) world.step();
  return referee;
}

TEST(Bodies, ALoneBodyWalksAsFastAsAPointAndEndsExactly) {
  World world = world_of(kOpenField + std::string("[machine.m]\nradius = 0.35\nspeed = 4") +
                         with_code({2, 5}, "go_to(cell(10, 5))"));
  run_to(world, 50);
  EXPECT_EQ(ask(world, "round(velocity.x * 100)", 0), "400");
  EXPECT_NEAR(run_until(world, "arrived()", 0), 100, 1);
  for (int tick = 0; tick < 5; ++tick, world.step()) EXPECT_EQ(ask(world, "here == cell(10, 5)", 0), "true");
}

TEST(Bodies, PointsPassThroughThem) {
  World world = world_of(kOpenField + std::string("[machine.m]\nradius = 1\n[machine.ghost]") + spawn_at({9, 5}) +
                         with_code({2, 5}, "go_to(cell(17, 5))", "ghost"));
  const std::string start = ask(world, "here", 0);
  EXPECT_EQ(run_until(world, "arrived()", 1), 150U);
  EXPECT_EQ(ask(world, "here", 0), start);
}

TEST(Bodies, AnIdlerIsPushedAsideUnlessItCannotBe) {
  for (const bool pushable : {true, false}) {
    World world =
        world_of(map_of("#########/........./........./#########") +
                 fmt::format("[machine.m]\nradius = 0.45\n[machine.idler]\nradius = 0.45\npushable = {}", pushable) +
                 with_code({0, 1}, "go_to(point(8.5, 1.6))") + with_code({4, 1}, "teleport(point(4.5, 1.6))", "idler"));
    EXPECT_LT(run_until(world, "arrived()", 0), 500U);
    EXPECT_EQ(ask(world, "here == point(4.5, 1.6)", 1), pushable ? "false" : "true");
  }
}

TEST(Bodies, OneThatHasArrivedStepsBackToItsSpot) {
  World world = world_of(map_of("#########/........./........./#########") + "[machine.m]\nradius = 0.45" +
                         with_code({0, 1}, "go_to(point(8.5, 2))") + with_code({4, 1}, "go_to(point(4.5, 2))"));
  run_until(world, "arrived()", 1);
  EXPECT_NE(run_until(world, "distance(point(4.5, 2)) > 0.3 and arrived() and not moving()", 1), kNever);
  EXPECT_NE(run_until(world, "here == point(4.5, 2)", 1), kNever);
}

TEST(Bodies, GoingToAnotherEndsOnTouchingItAndDoesNotPushIt) {
  for (const char* move : {"go_to", "go_near"}) {
    World world = world_of(kOpenField +
                           fmt::format(R"toml([machine.hero]
        radius = 0.8
        [machine.m]
        radius = 0.3
        vars.seen = false
        think = "{}(nearest(hero)); seen = arrived()")toml",
                                       move) +
                           spawn_at({20, 9}, "hero") + spawn_at({3, 5}));
    const std::string start = ask(world, "here", 0);
    EXPECT_NE(run_until(world, "seen", 1), kNever);
    run_to(world, world.tick() + 20);
    const std::string end = ask(world, "here", 1);
    run_to(world, 400);
    EXPECT_EQ(ask(world, "distance(nearest(hero)) >= 1.099 and distance(nearest(hero)) < 1.2 and seen", 1), "true");
    EXPECT_EQ(ask(world, "here", 0), start);
    EXPECT_EQ(ask(world, "here", 1), end);
  }
}

TEST(Bodies, AGoalUnderOneThatCannotBePushedIsReachedOnTouchingIt) {
  for (const char* goal : {"nearest(tower)", "cell(20, 9)"}) {
    World world =
        world_of(kOpenField +
                 std::string("[machine.tower]\nradius = 2\npushable = false\n[machine.m]\nradius = 0.35\nspeed = 1") +
                 spawn_at({20, 9}, "tower") + with_code({15, 9}, fmt::format("go_to({})", goal)));
    EXPECT_LT(run_until(world, "arrived()", 1), 150U);
    EXPECT_EQ(ask(world, "distance(cell(20, 9)) < 2.51", 1), "true");
  }
}

TEST(Bodies, ThoseBehindMoveUpWhenTheyAreSentAgain) {
  World world =
      world_of(map_of("############/............/############") +
               "[machine.m]\nradius = 0.4\nthink = 'go_to(cell(11, 1))'" + spawn_at({2, 1}) + spawn_at({0, 1}));
  run_to(world, 200);
  EXPECT_EQ(ask(world, "arrived() and x < 10.8", 1), "true");
  step_with(world, {RemoveNpc{0}});
  EXPECT_LT(run_until(world, "here == cell(11, 1)", 1), 230U);
}

constexpr const char* kThreeGaps =
    "......#....../......#....../............./......#....../......#....../............./............./"
    "......#....../......#....../............./............./............./......#......";

TEST(Bodies, EachTakesTheNearestGapThatItFits) {
  for (const auto& [radius, row] : {std::pair(0.5, 2.5), {0.51, 6.0}, {1.0, 6.0}, {1.2, 10.5}, {1.5, 10.5}}) {
    SCOPED_TRACE(radius);
    World world = world_of(map_of(kThreeGaps) + fmt::format("[machine.m]\nradius = {}", radius) +
                           with_code({2, 2}, "go_to(cell(10, 2))"));
    ASSERT_NE(run_until(world, "x > 6.5", 0), kNever);
    EXPECT_NEAR(std::stod(ask(world, "y", 0)), row, 0.55);
    EXPECT_LT(watched_to(world, 500).worst_overlap, 0.016);
    EXPECT_EQ(ask(world, "arrived() and distance(cell(10, 2)) < 0.1", 0), "true");
  }
}

TEST(Bodies, OneWiderThanEveryWayHasNoRoute) {
  World world =
      world_of(map_of(kThreeGaps) + "[machine.m]\nradius = 1.6\nvars.went = true" +
               with_code({2, 5}, "went = go_to(cell(10, 5))") + with_code({2, 9}, "went = go_near(cell(10, 10))"));
  EXPECT_EQ(ask(world, "went or reachable(cell(10, 5)) or route_cost(cell(10, 5)) < 1000", 0), "false");
  run_to(world, 200);
  EXPECT_EQ(ask(world, "went and arrived() and x > 3 and x < 6", 1), "true");
}

TEST(Bodies, AWideOnePlansAgainWhenItsGapNarrows) {
  World world = world_of(map_of(kThreeGaps) + "[machine.m]\nradius = 0.9" + with_code({1, 5}, "go_to(cell(11, 5))"));
  step_with(world, {SetWall{{6, 6}, true}});
  run_until(world, "x > 6.5", 0);
  EXPECT_EQ(ask(world, "y > 9", 0), "true");
}

TEST(Bodies, AGoalBesideAWallIsReachedAsNearlyAsTheBodyAllows) {
  World world =
      world_of(kOpenField + std::string("[machine.m]\nradius = 0.25") + with_code({5, 5}, "go_to(point(0.01, 0.1))"));
  EXPECT_NE(run_until(world, "arrived()", 0), kNever);
  EXPECT_EQ(ask(world, "here == point(0.25, 0.25)", 0), "true");
}

TEST(Bodies, ADoorThatShutsOnOnePutsItOutOnTheNearerSide) {
  for (const double x : {3.4, 3.6}) {
    World world = world_of(map_of("...#.../......./...#...") + "[machine.m]\nradius = 0.35" +
                           with_code({3, 1}, fmt::format("teleport(point({}, 1.5))", x)));
    run_to(world, 10);
    step_with(world, {SetWall{{3, 1}, true}});
    const Referee referee = watched_to(world, 60);
    EXPECT_LE(referee.worst_haste, 0);
    EXPECT_LT(referee.overlap_now, 0.002);
    EXPECT_EQ(ask(world, "x < 3", 0), x < 3.5 ? "true" : "false");
  }
}

TEST(Bodies, OneBuriedBesideAThinWallDoesNotComeOutThroughIt) {
  World world = world_of(map_of(".#....../.#....../.#....../.#....../.#....../.#....../.#......") +
                         "[machine.m]\nradius = 0.35" + spawn_at({2, 3}));
  std::vector<Command> building;
  building.reserve(15);
  for (int cell = 0; cell < 15; ++cell) building.emplace_back(SetWall{{2 + cell % 3, 1 + cell / 3}, true});
  step_with(world, building);
  EXPECT_LT(watched_to(world, 100).overlap_now, 0.002);
  EXPECT_EQ(ask(world, "x > 2", 0), "true");
}

TEST(Bodies, ATowerBuiltOnOneStaysAndTheOtherLeaves) {
  for (const char* tower : {"pushable = false", "enter = 'block()'"}) {
    World world =
        world_of(kOpenField + fmt::format("[machine.tower]\nradius = 0.5\n{}\n[machine.m]\nradius = 0.35", tower) +
                 spawn_at({5, 5}));
    run_to(world, 10);
    step_with(world, {SpawnNpc{"tower", centre_of({5, 5})}});
    run_to(world, 60);
    EXPECT_EQ(ask(world, "distance(cell(5, 5)) >= 0.849", 0), "true");
    EXPECT_EQ(ask(world, "here == cell(5, 5)", 1), "true");
  }
}

TEST(Bodies, AHopelessJamShowsAsStuckUntilItClears) {
  World world =
      world_of(map_of("########/......../########") + "[machine.m]\nradius = 0.35\nthink = 'go_to(cell(7, 1))'\n" +
               "[machine.rock]\nradius = 0.4\npushable = false" + spawn_at({0, 1}) + spawn_at({4, 1}, "rock"));
  EXPECT_NEAR(run_until(world, "stuck()", 0), 185, 15);
  for (int tick = 0; tick < 500; ++tick, world.step()) ASSERT_EQ(ask(world, "stuck()", 0), "true") << tick;
  step_with(world, {RemoveNpc{1}});
  EXPECT_LT(run_until(world, "not stuck()", 0), 760U);
  EXPECT_NE(run_until(world, "arrived()", 0), kNever);
}

TEST(Bodies, TheyStartApartAndSpillOutOfAnAreaThatIsTooSmall) {
  World world = world_of(
      kOpenField + std::string("[machine.m]\nradius = 0.35\n[machine.big]\nradius = 1\n[machine.tiny]\nradius = 0.1") +
      spawn_at({5, 5}) + "count = 60" + spawn_at({6, 6}, "big") + "count = 9" + spawn_at({25, 5}, "tiny") +
      "count = 12");
  EXPECT_LT(watched_to(world, 0).overlap_now, 0.001);
  EXPECT_EQ(ask(world, "here == cell(5, 5)", 0), "true");
  EXPECT_EQ(ask(world, "count(tiny where floor(it.x) == 25 and floor(it.y) == 5)"), "12");
}

TEST(Bodies, CodeMayGiveAndTakeThemAndACarriedOneHasNone) {
  World world = world_of(kOpenField + std::string(R"toml([machine.m]
      on.grow = { do = "radius = 0.4" }
      on.ride = { do = "attach(nearest(m))" })toml") +
                         spawn_at({5, 5}) + "count = 2");
  send(world, 0, "grow");
  run_to(world, 20);
  EXPECT_EQ(ask(world, "distance(nearest(m))", 0), "0");
  send(world, 1, "grow");
  run_to(world, 60);
  EXPECT_EQ(ask(world, "distance(nearest(m)) >= 0.8", 0), "true");
  send(world, 1, "ride");
  const std::string carrier = ask(world, "here", 0);
  run_to(world, 90);
  EXPECT_EQ(ask(world, "here", 1), carrier);
}

TEST(Bodies, ARadiusOutOfRangeIsAnError) {
  EXPECT_TRUE(mentions(error_in_run("[machine.m]\nradius = 9"), "s.toml:2:10: radius cannot be more than 8"));
  EXPECT_TRUE(
      mentions(error_in_run("[machine.m]\nthink = 'radius = -x'" + spawn_at({1, 1})), "radius cannot be negative"));
  const World world = world_of("[machine.m]\nradius = 1" + spawn_at({3, 3}));
  EXPECT_EQ(world.refusal(SetVariable{0, "radius", Value::number(to_fixed(20))}), "radius cannot be more than 8");
}

TEST(Bodies, ADamagedOneIsRefused) {
  const World world = world_of("[machine.m]\nradius = 1" + spawn_at({3, 3}));
  WorldState state = world.save();
  state.bodies[0].wish.x = 1 << 20;
  EXPECT_TRUE(mentions(error_of([&] { World(world.program(), state, {}); }), "a body is malformed"));
  state.bodies[0] = {.npc = 7};
  EXPECT_TRUE(mentions(error_of([&] { World(world.program(), state, {}); }), "a body has no NPC"));
}

}  // namespace
}  // namespace npcsim::sim::test
