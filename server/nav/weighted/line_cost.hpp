// What a straight line costs: its length times the mean cost of the ground under it, in exact arithmetic.
#pragma once

#include <cstdint>

#include "nav/weighted/cost_grid.hpp"

namespace npcsim::nav {

// In sixteenths of a Fixed, from the length rounded up, and then rounded down. The cell of `from` costs `own`, even if
// it is blocked. kNoWay if the line crosses another blocked cell; one that only touches it may get a cost.
Cost line_cost(const CostGrid& costs, Point from, CellCost own, Point to);

// Whether the line runs over cells of that cost alone, apart from that of `from` and those that it only touches.
bool line_keeps_to(const CostGrid& costs, Point from, Point to, CellCost cost);

}  // namespace npcsim::nav
