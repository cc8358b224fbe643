// Turns a path of steps into waypoints, by the rule in docs/routes.md. Users' hashes depend on it.
#pragma once

#include <vector>

#include "nav/steps.hpp"
#include "nav/walls.hpp"

namespace npcsim::nav {

// `turns` leads from the cell of `from`, which counts as open, to another cell, which holds `to`.
void straighten(const Walls& walls, Point from, Point to, const Turns& turns, std::vector<Point>& waypoints);

}  // namespace npcsim::nav
