// Terrain as NPCs meet it, and the moves that rules 2 changes.
#include "sim/support.hpp"

namespace npcsim::sim::test {
namespace {

// `rows` has a / between rows. A walker of machine `m` goes one cell a second.
std::string marsh(const std::string& rows, const std::string& rest) {
  return "rules = 2\n" + map_of(rows) + R"toml(
    legend = { "~" = "water", "," = "mud", "=" = "road", "*" = "bush", L = "lawn", D = "door" }
    [terrain]
    water = { walk = false }
    mud = { cost = 4 }
    road = { cost = 0.5 }
    bush = { see = false }
    lawn = { cost = 8, speed = 1 }
    door = { walk = false, see = false }
    [machine.staff]
    terrain = { door = { walk = true }, mud = { cost = 1 } }
    [machine.m]
    speed = 1
  )toml" +
         rest;
}

double number_of(const World& world, const std::string& expression, NpcId npc = kNoNpc) {
  return std::stod(ask(world, expression, npc));
}

Tick ticks_to_cross(const std::string& row) {
  World world = world_of(marsh(row, "enter = 'go_to(cell(4, 0))'") + spawn_at({0, 0}));
  return run_until(world, "arrived()", 0);
}

TEST(Terrain, ScalesSpeedByItsCostUnlessItHasASpeedOfItsOwn) {
  EXPECT_EQ(ticks_to_cross("....."), 200U);
  EXPECT_NEAR(ticks_to_cross(".,,,."), 50 + 600, 4);
  EXPECT_NEAR(ticks_to_cross(".===."), 50 + 75, 2);
  EXPECT_EQ(ticks_to_cross(".LLL."), 200U);
}

TEST(Terrain, RoutesKeepOffDearGroundAsEachMachineSeesIt) {
  const World world = world_of(marsh(".,,,./.....", "") + spawn_at({0, 0}) + spawn_at({0, 0}, "staff"));
  EXPECT_EQ(ask(world, "route_cost(cell(4, 0))", 0), "6");
  EXPECT_EQ(ask(world, "route_cost(cell(4, 0))", 1), "4");
}

TEST(Terrain, StopsFeetAndSightApart) {
  const auto senses = [](const std::string& row, const std::string& machine) {
    const World world = world_of(marsh(row, "") + spawn_at({0, 0}, machine));
    return ask(world, "reachable(cell(3, 0))", 0) + " " + ask(world, "sees(cell(3, 0))", 0) + " " +
           ask(world, "walls_between(cell(3, 0))", 0);
  };
  EXPECT_EQ(senses(".~..", "m"), "false true 0");
  EXPECT_EQ(senses(".**.", "m"), "true false 2");
  EXPECT_EQ(senses(".D..", "m"), "false false 1");
  EXPECT_EQ(senses(".D..", "staff"), "true false 1");
}

TEST(Terrain, ACostWithNoWayIsHuge) {
  EXPECT_EQ(ask(world_of(marsh(".~.", "") + spawn_at({0, 0})), "route_cost(cell(2, 0))", 0), "1000000000000");
}

TEST(Terrain, AFloodCutsRoutesAndIsHashedSavedAndReloaded) {
  const std::string toml = marsh(".....", "enter = 'go_to(cell(4, 0))'\n") +
                           "on.flood = { do = 'set_terrain(cell(2, 0), water)' }" + spawn_at({0, 0});
  World world = world_of(toml);
  send(world, 0, "flood");
  EXPECT_EQ(ask(world, "moving()", 0), "false");
  World restored(world.program(), world.save(), {});
  restored.reload(program_of(toml));
  EXPECT_EQ(ask(restored, "terrain(cell(2, 0)) == water", 0), "true");
  EXPECT_EQ(restored.hash(), world.hash());
  step_with(restored, {SetTerrain{{2, 0}, "mud"}});
  world.step();
  EXPECT_NE(restored.hash(), world.hash());
}

TEST(Terrain, GoNearEndsBesideWhatItCannotReach) {
  World world = world_of(marsh("......../......#./........", "enter = 'go_near(cell(6, 1))'") + spawn_at({0, 1}));
  run_until(world, "arrived()", 0);
  EXPECT_EQ(ask(world, "distance(cell(6, 1))", 0), "1");
}

TEST(Terrain, NearestByRoutePassesOverThoseShutInOrBeyondItsLimit) {
  const World world = world_of(marsh("........../..###...../..#.#...../..###.....", "") + spawn_at({0, 2}) +
                               spawn_at({3, 2}, "staff") + spawn_at({9, 2}, "staff"));
  EXPECT_EQ(ask(world, "nearest(staff).id", 0), "1");
  EXPECT_EQ(ask(world, "nearest_by_route(staff, 20).id", 0), "2");
  EXPECT_EQ(ask(world, "nearest_by_route(staff, 9) == nil", 0), "true");
}

double farthest_wanderer(const std::string& head, const std::string& move, Cell home) {
  World world = world_of(head + "[machine.m]\nspeed = 20\nvars = { far = 0, home = 'here' }\n" +
                         "think = 'far = max(far, distance(home))'\n" + move + spawn_at(home) + "count = 50");
  run_to(world, 200);
  return number_of(world, "highest(m, far)");
}

TEST(Wandering, TakesALongWayRoundOnlyUnderRules1) {
  const std::string lanes = map_of(std::string(40, '.') + "/" + std::string(39, '#') + "./" + std::string(40, '.'));
  EXPECT_GT(farthest_wanderer(lanes, "enter = 'wander(3)'", {1, 0}), 30);
  EXPECT_NEAR(farthest_wanderer("rules = 2\n" + lanes, "enter = 'wander(3)'", {1, 0}), 2.7, 0.3);
}

TEST(Wandering, StaysRoundItsCentre) {
  const std::string again = "a.think = 'if not moving() then wander(3, home) end'";
  EXPECT_NEAR(farthest_wanderer("map.size = [60, 60]\n", again, {30, 30}), 2.8, 0.2);
}

TEST(Wandering, ReturnsToItsAreaAndStaysThere) {
  World world = world_of(R"toml(
    places.pen = { from = [10, 10], to = [12, 13] }
    [machine.m]
    speed = 20
    think = 'if not moving() then wander(area("pen")) end'
  )toml" + spawn_at({0, 0}));
  ASSERT_NE(run_until(world, "inside('pen')", 0), kNever);
  EXPECT_EQ(run_until(world, "not inside('pen')", 0), kNever);
}

World flight(int rules, const std::string& rows, Cell fox, Cell hen) {
  World world = world_of("rules = " + std::to_string(rules) + "\n" + map_of(rows) + R"toml(
    [machine.fox]
    [machine.m]
    vars = { closest = 99, walked = 0, last = "here", fled = false }
    think = """
      if not moving() then fled = flee(nearest(fox)) end
      closest = min(closest, distance(nearest(fox))); walked += distance(last); last = here"""
  )toml" + spawn_at(hen) +
                         spawn_at(fox, "fox"));
  run_to(world, 300);
  return world;
}

TEST(Fleeing, PassesTheThreatOnlyUnderRules1) {
  std::string rows = "............";
  for (int row = 0; row < 11; ++row) rows += "/......#.....";
  EXPECT_LT(number_of(flight(1, rows, {4, 3}, {5, 5}), "closest", 0), 2);
  const World world = flight(2, rows, {4, 3}, {5, 5});
  EXPECT_GE(number_of(world, "closest", 0), 2.2);
  EXPECT_GT(number_of(world, "walked", 0), 4);
}

TEST(Fleeing, ACorneredNpcStandsUnderRules2) {
  const World world = flight(2, "............/.######...../......#...../#######.....", {2, 2}, {5, 2});
  EXPECT_LT(number_of(world, "walked", 0), 2);
  EXPECT_EQ(ask(world, "fled", 0), "false");
}

TEST(Lines, WaypointsWrapRoundBothWays) {
  const World world = world_of("places.beat = { points = [[1, 2], [8, 2], [8, 5]] }\n[machine.m]" + spawn_at({0, 0}));
  EXPECT_EQ(ask(world, "waypoints('beat')", 0), "3");
  EXPECT_EQ(ask(world, "waypoint('beat', 4)", 0), "(8.5, 2.5)");
  EXPECT_EQ(ask(world, "waypoint('beat', -1)", 0), "(8.5, 5.5)");
}

}  // namespace
}  // namespace npcsim::sim::test
