// Straight lines between points, in exact arithmetic.
//
// A line touches each cell whose square it meets, edges and corners included, within the box that its two end cells
// span. So a line through a corner touches all four cells there, yet a point on a border is not in the wall beside it.
#pragma once

#include "core/geometry.hpp"
#include "nav/grid.hpp"

namespace npcsim::nav {

// Whether every cell that the line touches is open. False if an end is off the map.
bool clear_line(const Grid& grid, Point a, Point b);

// The same, ignoring the two end cells.
bool in_sight(const Grid& grid, Point a, Point b);

// How many blocked cells it touches, again ignoring the end cells. For points on the map.
std::int32_t blocked_between(const Grid& grid, Point a, Point b);

// For points on a map.
bool touches(Point a, Point b, Cell cell);

}  // namespace npcsim::nav
