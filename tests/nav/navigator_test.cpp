// Routes and regions: cases to read, and random maps against the plain router.
#include "nav/navigator.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "core/worker_pool.hpp"
#include "nav/maps.hpp"
#include "nav/plain_router.hpp"

namespace npcsim::nav {
namespace {

using Waypoints = std::vector<Point>;

Waypoints route_of(const Navigator& navigator, Point from, Point to) {
  thread_local Scratch scratch;
  Waypoints waypoints{Point{}};
  const bool found = navigator.route(from, to, scratch, waypoints);
  EXPECT_EQ(found, !waypoints.empty());
  return waypoints;
}

Waypoints route_of(const Navigator& navigator, Cell from, Cell to) {
  return route_of(navigator, centre_of(from), centre_of(to));
}

Waypoints centres(std::initializer_list<Cell> cells) {
  Waypoints points;
  for (const Cell cell : cells) points.push_back(centre_of(cell));
  return points;
}

void change(Navigator& navigator, Cell cell, bool open) { navigator.apply(std::vector<WallChange>{{cell, open}}); }

// Near and far starts, a few of them blocked or off the map.
void check_against_plain_router(const Navigator& navigator, Dice& dice, int routes) {
  const Grid& grid = navigator.grid();
  const Cell goal = dice.cell(grid);
  const PlainRouter plain(grid, goal);
  Scratch scratch;
  for (int i = 0; i < routes; ++i) {
    const Cell start = i % 3 == 0 ? dice.cell_near(goal, 6) : dice.cell(grid);
    SCOPED_TRACE(testing::PrintToString(start) + " to " + testing::PrintToString(goal));
    ASSERT_EQ(navigator.connected(start, goal), plain.length(start).has_value());
    ASSERT_NEAR(navigator.shortest_length(start, goal, scratch).value_or(-1), plain.length(start).value_or(-1), 1e-6);
    if (!grid.open(start) && i % 8 != 0) continue;

    Point from = dice.point_in(start);
    const Point to = dice.point_in(goal);
    const Waypoints waypoints = route_of(navigator, from, to);
    ASSERT_EQ(waypoints, plain.route(from, to));
    for (const Point next : waypoints) {
      ASSERT_TRUE(grid.open(cell_of(next)) || cell_of(next) == start);
      ASSERT_TRUE(plainly_clear(grid, from, next, cell_of(from) == start));
      from = next;
    }
  }
}

// Mostly doors that shut and open again; with `breaches`, also holes in the first walls.
std::vector<WallChange> random_changes(const Grid& first_walls, Dice& dice, std::vector<Cell>& doors, bool breaches) {
  std::vector<WallChange> changes;
  for (int i = dice.between(1, 6); i > 0; --i) {
    const Cell old = doors[static_cast<std::size_t>(dice.below(static_cast<std::int32_t>(doors.size())))];
    const std::int32_t kind = dice.below(3);
    doors.push_back(kind == 0 ? dice.cell(first_walls) : dice.cell_near(old, kind - 1));
    changes.push_back({doors.back(), dice.below(2) == 0 && (breaches || first_walls.open(doors.back()))});
  }
  return changes;
}

TEST(Route, IsOneLegWhereTheLineIsClear) {
  const Navigator navigator(Grid(9, 9));
  EXPECT_EQ(route_of(navigator, Point{100, 200}, Point{400'000, 70'000}), (Waypoints{{400'000, 70'000}}));
  EXPECT_EQ(route_of(navigator, Cell{3, 3}, Cell{3, 3}), centres({{3, 3}}));
}

TEST(Route, PrefersEastThenSouthThenWestThenNorth) {
  const Navigator navigator(drawn_grid({"...", ".#.", "..."}));
  EXPECT_EQ(route_of(navigator, Cell{0, 0}, Cell{2, 2}), centres({{2, 0}, {2, 2}}));
  EXPECT_EQ(route_of(navigator, Cell{2, 0}, Cell{0, 2}), centres({{2, 2}, {0, 2}}));
  EXPECT_EQ(route_of(navigator, Cell{2, 2}, Cell{0, 0}), centres({{0, 2}, {0, 0}}));
}

TEST(Route, IsPulledTightRoundAWall) {
  const Navigator navigator(drawn_grid({"......#......", "......#......", "......#......", "............."}));
  EXPECT_EQ(route_of(navigator, Cell{0, 0}, Cell{12, 0}), centres({{6, 3}, {12, 0}}));
  Scratch scratch;
  EXPECT_NEAR(navigator.shortest_length({0, 0}, {12, 0}, scratch).value(), 6 + 6 * std::numbers::sqrt2, 1e-12);
}

TEST(Route, IsRefusedThroughADiagonalGapAndToBlockedOrOffMapCells) {
  const Navigator navigator(drawn_grid({"..#", ".#.", "#.."}));
  for (const Cell goal : {Cell{2, 2}, Cell{1, 1}, Cell{-1, 0}, Cell{0, 3}, Cell{30'000, -30'000}}) {
    EXPECT_EQ(route_of(navigator, Cell{0, 0}, goal), Waypoints{});
    EXPECT_FALSE(navigator.connected({0, 0}, goal));
  }
  EXPECT_EQ(route_of(navigator, Cell{-1, 0}, Cell{0, 0}), Waypoints{});
  EXPECT_EQ(route_of(Navigator(Grid()), Cell{0, 0}, Cell{0, 0}), Waypoints{});
}

TEST(Route, LeavesABlockedCellToEitherSide) {
  const Navigator navigator(drawn_grid({".#.#.", "...#.", "###.#"}));
  EXPECT_EQ(route_of(navigator, Cell{3, 0}, Cell{4, 0}), centres({{4, 0}}));
  EXPECT_EQ(route_of(navigator, Cell{3, 0}, Cell{0, 0}), centres({{2, 0}, {2, 1}, {0, 1}, {0, 0}}));
  EXPECT_EQ(route_of(navigator, Cell{3, 0}, Cell{3, 2}), Waypoints{});
}

TEST(Route, FollowsTheWrittenRulesOnRandomMaps) {
  for (std::uint64_t seed = 0; seed < 180; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Dice dice(~seed);
    ASSERT_NO_FATAL_FAILURE(check_against_plain_router(Navigator(random_grid(seed)), dice, 40));
  }
}

TEST(Route, FollowsThemThroughALongWindingCorridor) {
  Grid grid(150, 60);
  for (std::int32_t y = 3; y < grid.height(); y += 4) {
    for (std::int32_t x = 3; x < grid.width(); ++x) grid.set_open({y % 8 == 3 ? x : x - 3, y}, false);
  }
  Dice dice(1);
  for (int i = 0; i < 4; ++i) {
    ASSERT_NO_FATAL_FAILURE(check_against_plain_router(Navigator(grid), dice, 12));
    for (int pillar = 0; pillar < 30; ++pillar) grid.set_open(dice.cell(grid), false);
  }
}

TEST(Route, IsTheSameFromSeveralThreadsAtOnce) {
  const Navigator navigator(random_grid(35));
  const auto route_number = [&](std::size_t number) {
    Dice dice(number);
    const Cell from = dice.cell(navigator.grid());
    return route_of(navigator, from, dice.cell(navigator.grid()));
  };
  std::vector<Waypoints> routes(500);
  WorkerPool(4).run(routes.size(), [&](std::size_t job, unsigned) { routes[job] = route_number(job); });
  for (std::size_t i = 0; i < routes.size(); ++i) ASSERT_EQ(routes[i], route_number(i));
}

TEST(Walls, ADoorSplitsAndJoinsRegions) {
  Grid grid(100, 40);
  for (std::int32_t y = 0; y < 40; ++y) grid.set_open({48, y}, y == 31);
  Navigator navigator(grid);
  change(navigator, {48, 31}, false);
  EXPECT_FALSE(navigator.connected({0, 0}, {99, 0}));
  EXPECT_EQ(navigator.largest_region().count_open(), 51U * 40);
  change(navigator, {48, 31}, true);
  EXPECT_EQ(route_of(navigator, Cell{0, 0}, Cell{99, 0}), centres({{48, 31}, {99, 0}}));
  EXPECT_EQ(navigator.largest_region(), grid);
}

TEST(Walls, OfEqualRegionsTheFirstInReadingOrderIsTheLargest) {
  const Navigator navigator(drawn_grid({".################..", "#..################"}));
  EXPECT_EQ(navigator.largest_region(), drawn_grid({"#################..", "###################"}));
  EXPECT_EQ(Navigator(Grid(3, 3, false)).largest_region(), Grid(3, 3, false));
}

TEST(Walls, AfterAnyChangesEveryRouteEqualsThatOfAColdLoad) {
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    const Grid first_walls = random_grid(seed);
    Navigator repaired(first_walls);
    Dice dice(~seed);
    std::vector<Cell> doors{dice.cell(first_walls)};
    for (int round = 0; round < 24; ++round) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", round " + std::to_string(round));
      repaired.apply(random_changes(first_walls, dice, doors, seed % 2 == 0));
      if (round % 3 != 2) continue;
      const Navigator cold(repaired.grid());
      ASSERT_EQ(repaired.largest_region(), cold.largest_region());
      for (int i = 0; i < 30; ++i) {
        const Point from = dice.point_in(dice.cell(first_walls));
        const Point to = dice.point_in(dice.cell(first_walls));
        ASSERT_EQ(route_of(repaired, from, to), route_of(cold, from, to));
      }
    }
    ASSERT_NO_FATAL_FAILURE(check_against_plain_router(repaired, dice, 10)) << "seed " << seed;
  }
}

TEST(Walls, ADoorInAVastOpenSpaceIsWalkedRound) {
  Grid grid(1500, 1500);
  for (const Cell pillar : {Cell{100, 700}, Cell{1400, 700}}) grid.set_open(pillar, false);
  Navigator navigator(grid);
  for (std::int32_t y = 690; y < 712; ++y) change(navigator, {750, y}, false);
  const Waypoints waypoints = route_of(navigator, Cell{99, 700}, Cell{1401, 700});
  EXPECT_EQ(waypoints, route_of(Navigator(navigator.grid()), Cell{99, 700}, Cell{1401, 700}));
  EXPECT_TRUE(std::any_of(waypoints.begin(), waypoints.end(), [](Point point) { return cell_of(point).y == 689; }));
}

TEST(Walls, ADoorThatKeepsSwingingTakesNoMoreMemory) {
  Navigator navigator(random_grid(9));
  const Cell door{24, 24};
  const auto swing = [&](int times) {
    for (int i = 0; i < times; ++i) change(navigator, door, !navigator.grid().open(door));
    return navigator.memory_bytes();
  };
  const std::size_t settled_bytes = swing(20);
  EXPECT_EQ(swing(500), settled_bytes);
}

}  // namespace
}  // namespace npcsim::nav
