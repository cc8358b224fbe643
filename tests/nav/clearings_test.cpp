#include "nav/clearings.hpp"

#include <gtest/gtest.h>

#include "nav/maps.hpp"

namespace npcsim::nav {
namespace {

TEST(Clearings, VouchOnlyForClearLinesWhileWallsComeAndGo) {
  int vouched = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Dice dice(seed);
    Grid grid(dice.between(1, 200), dice.between(60, 200));
    Clearings clearings(grid);
    const Point a = dice.point_in(dice.cell(grid));
    const Point b = dice.point_in(dice.cell(grid));
    const bool at_first = clearings.hold_long_line(a, b);
    for (int change = 0; change < 200; ++change) {
      const Cell wall = dice.cell(grid);
      grid.set_open(wall, false);
      clearings.repair(grid, wall);
      vouched += clearings.hold_long_line(a, b) ? 1 : 0;
      ASSERT_TRUE(!clearings.hold_long_line(a, b) || clear_line(grid, a, b)) << "seed " << seed;
      grid.set_open(wall, true);
      clearings.repair(grid, wall);
      ASSERT_EQ(clearings.hold_long_line(a, b), at_first) << "seed " << seed;
    }
  }
  EXPECT_GT(vouched, 5000);
}

}  // namespace
}  // namespace npcsim::nav
