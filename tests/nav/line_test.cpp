// The grid, and lines across it.
#include "nav/line.hpp"

#include <gtest/gtest.h>

#include "nav/maps.hpp"
#include "nav/plain_router.hpp"

namespace npcsim::nav {
namespace {

Point point_at(double x, double y) {
  return {static_cast<std::int32_t>(x * kOne), static_cast<std::int32_t>(y * kOne)};
}

TEST(Grid, StartsOpenAndIsBlockedOffTheMap) {
  for (const std::int32_t width : {1, 63, 64, 65}) {
    Grid grid(width, 3);
    EXPECT_EQ(grid.count_open(), static_cast<std::size_t>(width * 3));
    EXPECT_TRUE(grid.open({width - 1, 2}));
    for (const Cell outside : {Cell{-1, 0}, Cell{width, 0}, Cell{0, -1}, Cell{0, 3}}) EXPECT_FALSE(grid.open(outside));
    grid.set_open({width - 1, 1}, false);
    EXPECT_FALSE(grid.open({width - 1, 1}));
    EXPECT_NE(grid, Grid(width, 3));
    grid.set_open({width - 1, 1}, true);
    EXPECT_EQ(grid, Grid(width, 3));
  }
}

TEST(Grid, Transposes) {
  for (std::uint64_t seed = 0; seed < 11; ++seed) {
    const Grid grid = random_grid(seed);
    Grid expected(grid.height(), grid.width());
    for (std::int32_t y = 0; y < grid.height(); ++y) {
      for (std::int32_t x = 0; x < grid.width(); ++x) expected.set_open({y, x}, grid.open({x, y}));
    }
    EXPECT_EQ(grid.transposed(), expected) << "seed " << seed;
  }
}

TEST(Line, NeverSlipsBetweenWallsThatMeetAtACorner) {
  const Grid falling = drawn_grid({".#", "#."});
  EXPECT_FALSE(in_sight(falling, point_at(0.5, 0.5), point_at(1.5, 1.5)));
  EXPECT_FALSE(in_sight(falling, point_at(1, 1), point_at(0.5, 0.5)));
  const Grid rising = drawn_grid({"#.", ".#"});
  EXPECT_FALSE(in_sight(rising, point_at(0.5, 1.5), point_at(1.5, 0.5)));
  EXPECT_FALSE(in_sight(rising, point_at(0.5, 1), point_at(1, 0.5)));
}

TEST(Line, DoesNotGrazeACorner) {
  const Grid grid = drawn_grid({".#", ".."});
  EXPECT_FALSE(clear_line(grid, point_at(0.5, 0.5), point_at(1.5, 1.5)));
  EXPECT_TRUE(clear_line(grid, point_at(0.5, 0.5), point_at(1.5, 1.51)));
}

TEST(Line, MayStartOnAndRunAlongTheBorderOfAWall) {
  const Grid grid = drawn_grid({"####", "#...", "#..."});
  for (const Point end : {point_at(3.5, 1), point_at(1, 2.5), point_at(3.5, 2.5), point_at(1, 1)}) {
    EXPECT_TRUE(clear_line(grid, point_at(1, 1), end));
  }
}

TEST(Line, SightIgnoresOnlyTheEndCells) {
  const Grid grid = drawn_grid({"#.#."});
  EXPECT_TRUE(in_sight(grid, point_at(0.5, 0.5), point_at(2.5, 0.5)));
  EXPECT_FALSE(clear_line(grid, point_at(1.5, 0.5), point_at(2.5, 0.5)));
  EXPECT_FALSE(in_sight(grid, point_at(0.5, 0.5), point_at(3.5, 0.5)));
  EXPECT_FALSE(in_sight(grid, point_at(3.5, 0.5), point_at(4.5, 0.5)));
}

TEST(Line, CrossesTheLargestMap) {
  Grid grid(kMaxMapSide, kMaxMapSide);
  const Point far{static_cast<std::int32_t>(to_fixed(kMaxMapSide) - 1),
                  static_cast<std::int32_t>(to_fixed(kMaxMapSide) - 1)};
  EXPECT_TRUE(clear_line(grid, {0, 0}, far));
  grid.set_open({16'001, 16'000}, false);
  EXPECT_FALSE(clear_line(grid, {0, 0}, far));
  EXPECT_TRUE(touches({0, 0}, far, {16'001, 16'000}));
  EXPECT_FALSE(touches({0, 0}, far, {16'002, 16'000}));
}

TEST(Line, IsSymmetricAndAgreesWithTouches) {
  for (std::uint64_t seed = 0; seed < 55; ++seed) {
    const Grid grid = random_grid(seed);
    Dice dice(seed);
    for (int i = 0; i < 600; ++i) {
      const Point a = dice.point_in(dice.cell(grid));
      const Point b = dice.point_in(i % 4 == 0 ? dice.cell(grid) : dice.cell_near(cell_of(a), 4));
      if (!grid.contains(cell_of(b))) continue;
      ASSERT_EQ(clear_line(grid, a, b), plainly_clear(grid, a, b)) << "seed " << seed << ", line " << i;
      ASSERT_EQ(in_sight(grid, a, b), plainly_clear(grid, a, b, true)) << "seed " << seed << ", line " << i;
      ASSERT_EQ(in_sight(grid, a, b), in_sight(grid, b, a));
      ASSERT_EQ(clear_line(grid, a, b), clear_line(grid, b, a));
    }
  }
}

TEST(Line, TouchesEveryCellThatAWalkerStandsIn) {
  Dice dice(1);
  for (int i = 0; i < 3000; ++i) {
    const Point a = dice.point_in(dice.cell_near({5, 5}, 5));
    const Point b = dice.point_in(dice.cell_near({5, 5}, 5));
    for (std::int32_t t = 0; t <= 48; ++t) {
      const Point walker{a.x + divide_down((b.x - a.x) * t, 48), a.y + divide_down((b.y - a.y) * t, 48)};
      ASSERT_TRUE(touches(a, b, cell_of(walker))) << "line " << i;
    }
  }
}

}  // namespace
}  // namespace npcsim::nav
