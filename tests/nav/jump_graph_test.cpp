// A repaired graph is the graph of its walls, list for list.
#include "nav/jump_graph.hpp"

#include <gtest/gtest.h>

#include "nav/maps.hpp"

namespace npcsim::nav {
namespace {

// As x, y and heading, since ids differ between graphs.
std::vector<std::int32_t> spelt_successors(const JumpGraph& graph, Cell cell, Direction heading) {
  std::vector<std::int32_t> numbers;
  for (const JumpPoint point : graph.successors(jump_point(graph.corners().find(cell), heading))) {
    const Cell end = graph.corners().cell(corner_of(point));
    numbers.insert(numbers.end(), {end.x, end.y, heading_of(point)});
  }
  return numbers;
}

TEST(JumpGraph, RepairGivesWhatBuildingAfreshDoes) {
  for (std::uint64_t seed = 0; seed < 55; ++seed) {
    Walls walls(random_grid(seed));
    JumpGraph repaired(walls, Corners(walls.rows));
    Dice dice(~seed);
    for (int round = 0; round < 8; ++round) {
      Cell cell = dice.cell(walls.rows);
      for (int i = 0; i < 12; ++i, cell = i % 3 == 0 ? dice.cell(walls.rows) : dice.cell_near(cell, 2)) {
        if (!walls.rows.contains(cell)) continue;
        walls.set_open(cell, !walls.rows.open(cell));
        repaired.note_change(walls, cell);
      }
      repaired.repair(walls);
      const JumpGraph fresh(walls, Corners(walls.rows));
      for (JumpPoint point = 0; corner_of(point) < fresh.corners().size(); ++point) {
        const Cell corner = fresh.corners().cell(corner_of(point));
        ASSERT_EQ(spelt_successors(repaired, corner, heading_of(point)),
                  spelt_successors(fresh, corner, heading_of(point)))
            << "seed " << seed << ", round " << round << ", " << testing::PrintToString(corner);
      }
    }
  }
}

}  // namespace
}  // namespace npcsim::nav
