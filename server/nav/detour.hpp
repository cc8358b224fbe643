// Shortest paths of a few steps, found on the bit rows alone.
#pragma once

#include "nav/grid.hpp"
#include "nav/steps.hpp"

namespace npcsim::nav {

// Finds the same path as Search and gives its cost, or gives up early with kNoWay. `from` may be blocked.
Cost find_detour(const Grid& grid, Cell from, Cell to, Turns& turns);

}  // namespace npcsim::nav
