// Drops or tightens a path's bends, then drops the points that a clear line can skip.
#include "nav/straighten.hpp"

#include <bit>

#include "nav/line.hpp"

namespace npcsim::nav {
namespace {

// A line costs a read for each row that it crosses, so a long, steep one is cheaper on the columns.
bool sees(const Walls& walls, Point a, Point b) {
  const bool steep = std::abs(a.y - b.y) - std::abs(a.x - b.x) > to_fixed(8);
  return steep ? in_sight(walls.columns, {a.y, a.x}, {b.y, b.x}) : in_sight(walls.rows, a, b);
}

bool is_slanted(Cell a, Cell b) { return a.x != b.x && a.y != b.y; }

// How many steps from `bend` along `to_end` a cell is found that sees `other_end`, trying ever shorter moves.
std::int32_t slide(const Walls& walls, Cell bend, Run to_end, Cell other_end) {
  std::int32_t steps = 0;
  for (auto move = static_cast<std::int32_t>(std::bit_floor(static_cast<std::uint32_t>(to_end.steps))); move > 0;
       move /= 2) {
    if (steps + move >= to_end.steps) continue;
    if (sees(walls, centre_of(moved(bend, to_end.direction, steps + move)), centre_of(other_end))) steps += move;
  }
  return steps;
}

// Moves a bend along the leg on which it gets farther, for that leg's length.
Cell tightened(const Walls& walls, Cell before, Cell bend, Cell after) {
  const Run back = first_run(bend, before);
  const Run ahead = first_run(bend, after);
  const std::int32_t steps_back = slide(walls, bend, back, after);
  const std::int32_t steps_ahead = slide(walls, bend, ahead, before);
  if (steps_ahead * back.steps > steps_back * ahead.steps) return moved(bend, ahead.direction, steps_ahead);
  return moved(bend, back.direction, steps_back);
}

// A path bends from straight to diagonal in the open, and makes every other turn at a wall's corner. Dealing with the
// bends first keeps the second pass from skipping a corner in favour of one of them.
void list_needed_turns(const Walls& walls, const Turns& turns, std::vector<Point>& points) {
  points.assign(1, centre_of(turns.front()));
  for (std::size_t i = 1; i + 1 < turns.size(); ++i) {
    if (!is_slanted(turns[i], turns[i + 1])) {
      points.push_back(centre_of(turns[i]));
    } else if (!sees(walls, centre_of(turns[i - 1]), centre_of(turns[i + 1]))) {
      points.push_back(centre_of(tightened(walls, turns[i - 1], turns[i], turns[i + 1])));
    }
  }
  points.push_back(centre_of(turns.back()));
}

}  // namespace

// Every point lies in an open cell, or in that of `from`, so sight is the same as a clear line.
void straighten(const Walls& walls, Point from, Point to, const Turns& turns, std::vector<Point>& waypoints) {
  list_needed_turns(walls, turns, waypoints);
  if (waypoints.back() != to) waypoints.push_back(to);
  std::size_t kept = 0;
  Point last = from;
  for (std::size_t i = 0; i + 1 < waypoints.size(); ++i) {
    if (!sees(walls, last, waypoints[i + 1])) last = waypoints[kept++] = waypoints[i];
  }
  waypoints[kept++] = to;
  waypoints.resize(kept);
}

}  // namespace npcsim::nav
