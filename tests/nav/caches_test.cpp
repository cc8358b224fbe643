// What is prepared late or shared must not change a route: fields, later landmarks, breaches and prepared maps.
#include <gtest/gtest.h>

#include "core/worker_pool.hpp"
#include "nav/goal_fields.hpp"
#include "nav/landmark_supply.hpp"
#include "nav/maps.hpp"
#include "nav/navigator.hpp"
#include "nav/plain_router.hpp"
#include "nav/prepared_map.hpp"
#include "nav/search.hpp"

namespace npcsim::nav {
namespace {

Cell open_cell(const Grid& grid, Dice& dice) {
  while (true) {
    if (const Cell cell = dice.cell(grid); grid.open(cell)) return cell;
  }
}

void expect_plain_routes(const Navigator& navigator, Cell goal, Dice& dice, int routes) {
  const PlainRouter plain(navigator.grid(), goal);
  Scratch scratch;
  std::vector<Point> waypoints;
  for (int i = 0; i < routes; ++i) {
    const Point from = dice.point_in(open_cell(navigator.grid(), dice));
    navigator.route(from, centre_of(goal), scratch, waypoints);
    ASSERT_EQ(waypoints, plain.route(from, centre_of(goal))) << testing::PrintToString(from);
  }
}

void ask_random_routes(const Navigator& navigator, std::size_t routes) {
  std::vector<Scratch> scratches(3);
  WorkerPool(3).run(routes, [&](std::size_t job, unsigned worker) {
    Dice dice(job);
    const Cell from = dice.cell(navigator.grid());
    navigator.shortest_length(from, dice.cell(navigator.grid()), scratches[worker]);
  });
}

// Noise, and a wall down the middle with a gap at the top.
Grid divided_grid(std::int32_t side, std::int32_t noise_per_mille, Dice& dice) {
  Grid grid(side, side);
  for (std::int32_t i = side * side * noise_per_mille / 1000; i > 0; --i) grid.set_open(dice.cell(grid), false);
  for (std::int32_t y = 0; y < side; ++y) grid.set_open({side / 2, y}, y < 5);
  return grid;
}

TEST(Field, GivesThePathOfASearchFromEveryCell) {
  const Landmarks none;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Layout layout(random_grid(seed));
    Dice dice(~seed);
    for (std::uint64_t i = 0; i < seed % 4 * 10; ++i) {
      const Cell cell = dice.cell(layout.grid());
      layout.set_open(cell, !layout.grid().open(cell));
    }
    if (layout.grid().count_open() == 0) continue;
    const Cell goal = open_cell(layout.grid(), dice);
    const Search field = Search::field(layout.graph, goal);
    Search search;
    Turns searched;
    Turns followed;
    for (std::int32_t i = 0; i < layout.grid().width() * layout.grid().height(); ++i) {
      const Cell from{i % layout.grid().width(), i / layout.grid().width()};
      if (from == goal || !layout.grid().open(from) || !layout.regions.connected(from, goal)) continue;
      const Cost cost = search.find(layout.graph, {layout.graph, none, {}, from}, from, goal, kNoWay, searched);
      ASSERT_EQ(search.follow(field, layout.graph, from, followed), cost) << "seed " << seed << ", cell " << i;
      ASSERT_EQ(followed, searched) << "seed " << seed << ", cell " << i;
    }
  }
}

TEST(Field, IsMadeForAPopularGoalAndDroppedWhenAWallChanges) {
  Dice dice(5);
  Navigator navigator(divided_grid(70, 100, dice));
  const Cell goal = open_cell(navigator.largest_region(), dice);
  for (const std::int32_t y : {60, 30, 45}) {
    navigator.apply(std::vector<WallChange>{{{35, y}, true}});
    const std::size_t without_field = navigator.memory_bytes();
    ASSERT_NO_FATAL_FAILURE(expect_plain_routes(navigator, goal, dice, 80));
    EXPECT_GT(navigator.memory_bytes(), without_field);
  }
}

TEST(Field, TheLeastRecentlyUsedGivesWayWhenMemoryIsFull) {
  struct Large {
    std::size_t memory_bytes() const { return std::size_t{50} << 20; }
  };
  const GoalFields<Large> fields;
  const auto buy = [&](Cell goal) {
    for (int i = 0; i < 10; ++i) {
      EXPECT_EQ(fields.find(goal), nullptr);
      fields.pay(goal, 10, 100, [] { return Large{}; });
    }
  };
  buy({1, 1});
  buy({2, 2});
  EXPECT_NE(fields.find({1, 1}), nullptr);
  buy({3, 3});
  EXPECT_NE(fields.find({1, 1}), nullptr);
  EXPECT_EQ(fields.find({2, 2}), nullptr);
  EXPECT_EQ(fields.memory_bytes(), std::size_t{100} << 20);
}

TEST(Landmarks, AreMeasuredOnceSearchesHavePaidForThem) {
  Dice dice(2);
  const auto first = std::make_shared<const FirstWalls>(divided_grid(330, 200, dice));
  const Navigator navigator(first);
  const Landmarks* const at_start = &first->landmarks();
  for (int round = 0; round < 20 && &first->landmarks() == at_start; ++round) ask_random_routes(navigator, 300);
  ASSERT_NE(&first->landmarks(), at_start);
  expect_plain_routes(navigator, open_cell(navigator.largest_region(), dice), dice, 8);
}

TEST(Landmarks, StayTrueThroughBreachesAndTheirRenewal) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Dice dice(seed);
    const Grid first_walls = divided_grid(84, dice.between(20, 300), dice);
    Navigator navigator(first_walls);
    for (int round = 0; round < 8; ++round) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", round " + std::to_string(round));
      for (int i = round == 5 ? 150 : 6; i > 0; --i) {
        const Cell cell = dice.below(8) == 0 ? Cell{42, dice.below(84)} : dice.cell(first_walls);
        navigator.apply(std::vector<WallChange>{{cell, !navigator.grid().open(cell)}});
      }
      for (int goal = 0; goal < 2; ++goal)
        ASSERT_NO_FATAL_FAILURE(expect_plain_routes(navigator, open_cell(navigator.grid(), dice), dice, 8));
      if (round % 2 == 1) ask_random_routes(navigator, 150);
    }
  }
}

TEST(Landmarks, AreRenewedOnlyAfterABreachThatMatters) {
  Dice dice(3);
  const FirstWalls first(divided_grid(100, 50, dice));
  for (const Cost saving : {kStraightCost, 100 * kStraightCost}) {
    LandmarkSupply supply(first);
    supply.before_change({50, 90}, true, [&](const Grid&) { return saving; });
    const std::size_t before = supply.memory_bytes();
    for (int i = 0; i < 1000; ++i) supply.pay(100);
    EXPECT_EQ(supply.memory_bytes() > before, saving > kStraightCost);
  }
}

// Long searches take several corners at a time, and their estimates outrun the queue's buckets at each dead end.
TEST(LongSearch, IsExactThroughAMazeOfLongDeadEnds) {
  Dice dice(6);
  Grid grid(700, 41);
  for (std::int32_t y = 4; y < grid.height(); y += 5) {
    for (std::int32_t x = 0; x < grid.width(); ++x) grid.set_open({x, y}, false);
    for (int gap = 0; gap < 2; ++gap) grid.set_open({dice.below(grid.width()), y}, true);
  }
  for (int pillar = 0; pillar < 300; ++pillar) grid.set_open(dice.cell(grid), false);
  const Layout layout(grid);
  const Landmarks none;
  const Cell goal = open_cell(layout.regions.largest(grid), dice);
  const PlainRouter plain(grid, goal);
  Search search;
  Turns turns;
  for (int i = 0; i < 300; ++i) {
    const Cell from = open_cell(grid, dice);
    if (from == goal || !plain.length(from)) continue;
    const Cost cost = search.find(layout.graph, {layout.graph, none, {}, from}, from, goal, kNoWay, turns);
    ASSERT_NEAR(static_cast<double>(cost) / kStraightCost, *plain.length(from), 1e-6);
  }
}

TEST(PreparedMap, IsSharedUntilAWallChanges) {
  Dice dice(4);
  const Grid grid = divided_grid(90, 100, dice);
  const PreparedMap prepared;
  std::vector<std::shared_ptr<const FirstWalls>> firsts(4);
  WorkerPool(4).run(firsts.size(), [&](std::size_t job, unsigned) { firsts[job] = prepared.first_walls(grid); });
  for (const auto& first : firsts) EXPECT_EQ(first, firsts[0]);
  EXPECT_NE(prepared.first_walls(Grid(90, 90)), firsts[0]);

  Navigator changed(firsts[0]);
  const Navigator unchanged(firsts[0]);
  EXPECT_EQ(&changed.grid(), &unchanged.grid());
  changed.apply(std::vector<WallChange>{{{45, 80}, true}, {{45, 2}, false}});
  EXPECT_EQ(unchanged.grid(), grid);
  EXPECT_TRUE(changed.grid().open({45, 80}));
  for (const Navigator* navigator : {&std::as_const(changed), &unchanged})
    expect_plain_routes(*navigator, open_cell(grid, dice), dice, 20);
}

}  // namespace
}  // namespace npcsim::nav
