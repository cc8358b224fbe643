// A repaired graph is the graph of its walls, list for list.
#include "nav/jump_graph.hpp"

#include <gtest/gtest.h>

#include "nav/maps.hpp"

namespace npcsim::nav {
namespace {

// As x, y and heading, since ids differ between graphs.
std::vector<std::int32_t> spelt_successors(const JumpGraph& graph, Cell cell, Direction heading) {
  std::vector<std::int32_t> numbers;
  std::vector<JumpPoint> buffer;
  const JumpPoint origin{JumpPoint::id_of(graph.corners().find(cell), heading), PackedCell::of(cell)};
  for (const JumpPoint point : graph.successors(origin, buffer)) {
    EXPECT_EQ(point.corner(), graph.corners().find(point.cell.unpacked()));
    numbers.insert(numbers.end(), {point.cell.x, point.cell.y, point.heading()});
  }
  return numbers;
}

TEST(JumpGraph, RepairGivesWhatBuildingAfreshDoes) {
  for (std::uint64_t seed = 0; seed < 55; ++seed) {
    Dice dice(~seed);
    for (int round = 0; round < 4; ++round) {
      Grid grid = random_grid(seed);
      JumpGraph repaired(grid);
      Cell cell = dice.cell(grid);
      for (int i = 1; i <= 1 << (2 * round); ++i, cell = i % 3 == 0 ? dice.cell(grid) : dice.cell_near(cell, 2)) {
        if (!grid.contains(cell)) continue;
        grid.set_open(cell, !grid.open(cell));
        repaired.set_open(cell, grid.open(cell));
      }
      const JumpGraph fresh(grid);
      for (CornerId id = 0; id < fresh.corners().size(); ++id) {
        const Cell corner = fresh.corners().cell(id);
        for (const Direction heading : kStraights) {
          ASSERT_EQ(spelt_successors(repaired, corner, heading), spelt_successors(fresh, corner, heading))
              << "seed " << seed << ", round " << round << ", " << testing::PrintToString(corner);
        }
      }
    }
  }
}

}  // namespace
}  // namespace npcsim::nav
