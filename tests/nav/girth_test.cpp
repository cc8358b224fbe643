// Routes for wide bodies, against squares that are tried one by one.
#include "nav/girth.hpp"

#include <gtest/gtest.h>

#include <random>

namespace npcsim::nav {
namespace {

bool has_room(const Grid& open, Cell cell, std::int32_t size) {
  for (std::int32_t part = 0; part < size * size; ++part) {
    if (!open.open({cell.x - (size - 1) / 2 + part % size, cell.y - (size - 1) / 2 + part / size})) return false;
  }
  return true;
}

TEST(Girth, WideViewsFollowTheGroundAndTheirRoutesHaveRoom) {
  constexpr Cell kSize{70, 24};
  constexpr TerrainId kMud = 2;
  std::mt19937 dice(1);
  const auto any_cell = [&] { return Cell{static_cast<int>(dice() % kSize.x), static_cast<int>(dice() % kSize.y)}; };
  Ground ground(Grid(kSize.x, kSize.y), {}, {TerrainTraits{}, kWallTraits, {.cost = 3 * kUnitCost}});
  Scratch scratch;
  std::vector<Point> waypoints;
  int routes = 0;
  for (std::int32_t round = 0; round < 24; ++round) {
    for (int change = 0; change < 6; ++change)
      ground.set_terrain(any_cell(), static_cast<TerrainId>(dice() % (round < 8 ? 2 : 3)));
    ground.hold(any_cell());
    ground.commit();
    // Sizes are first asked for one after another, so some are made from a changed ground and others follow it.
    for (std::int32_t size = 2; size <= std::min(2 + round / 4, 5); ++size) {
      const Girth girth(ground, kMapView, size * kOne / 2);
      const Grid& wide = girth.routing().open_cells();
      for (std::int32_t number = 0; number < kSize.x * kSize.y; ++number) {
        const Cell cell{number % kSize.x, number / kSize.x};
        ASSERT_EQ(wide.open(cell), has_room(ground.view().open_cells(), cell, size)) << cell.x << ", " << cell.y;
        ASSERT_TRUE(!wide.open(cell) || girth.routing().cost_at(cell) == (ground.terrain(cell) == kMud ? 3 : 1) * kOne);
      }
      Point corner = centre_of(any_cell());
      if (!girth.route(corner, centre_of(any_cell()), scratch, waypoints)) continue;
      ++routes;
      for (const Point next : waypoints) EXPECT_TRUE(girth.sees(std::exchange(corner, next), next));
    }
  }
  EXPECT_GT(routes, 30);
}

TEST(Girth, AGoalIsNeverMovedThroughAWall) {
  Grid cells(12, 9);
  for (std::int32_t y = 0; y < 9; ++y) cells.set_open({1, y}, false);
  const Ground ground(cells, {}, {TerrainTraits{}, kWallTraits});
  const Girth girth(ground, kMapView, 3 * kOne / 2);
  EXPECT_FALSE(girth.foothold(centre_of({0, 4})));
  EXPECT_EQ(cell_of(girth.foothold(centre_of({2, 4})).value_or(Point{})), (Cell{3, 4}));
}

}  // namespace
}  // namespace npcsim::nav
