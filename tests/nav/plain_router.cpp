// Relaxes cell after cell until no length improves, then reads routes off the lengths.
#include "nav/plain_router.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "nav/line.hpp"

namespace npcsim::nav {
namespace {

constexpr Cell kPreferredSteps[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
constexpr double kUnreachable = 1e18;
constexpr double kRoundingError = 1e-7;

Cell plus(Cell cell, Cell step) { return {cell.x + step.x, cell.y + step.y}; }
Cell step_between(Cell from, Cell to) { return {to.x - from.x, to.y - from.y}; }
bool slants(Cell step) { return step.x != 0 && step.y != 0; }
double length_of(Cell step) { return slants(step) ? std::numbers::sqrt2 : 1; }

std::vector<Cell> ends_and_turns(const std::vector<Cell>& path) {
  std::vector<Cell> turns{path.front()};
  for (std::size_t i = 1; i + 1 < path.size(); ++i) {
    if (step_between(path[i - 1], path[i]) != step_between(path[i], path[i + 1])) turns.push_back(path[i]);
  }
  turns.push_back(path.back());
  return turns;
}

struct Slide {
  Cell cell;
  double share_of_leg;
};

Slide slide(const Grid& grid, Cell bend, Cell end, Cell other_end) {
  const Cell leg = step_between(bend, end);
  const std::int32_t steps = std::max(std::abs(leg.x), std::abs(leg.y));
  const auto at = [&](std::int32_t taken) { return plus(bend, {leg.x / steps * taken, leg.y / steps * taken}); };
  std::int32_t taken = 0;
  for (std::int32_t move = kMaxMapSide; move > 0; move /= 2) {
    if (taken + move < steps && plainly_clear(grid, centre_of(at(taken + move)), centre_of(other_end))) taken += move;
  }
  return {at(taken), static_cast<double>(taken) / steps};
}

std::vector<Point> without_loose_bends(const Grid& grid, const std::vector<Cell>& turns) {
  std::vector<Point> points;
  for (std::size_t i = 0; i < turns.size(); ++i) {
    if (i == 0 || i + 1 == turns.size() || !slants(step_between(turns[i], turns[i + 1]))) {
      points.push_back(centre_of(turns[i]));
    } else if (!plainly_clear(grid, centre_of(turns[i - 1]), centre_of(turns[i + 1]))) {
      const Slide back = slide(grid, turns[i], turns[i - 1], turns[i + 1]);
      const Slide ahead = slide(grid, turns[i], turns[i + 1], turns[i - 1]);
      points.push_back(centre_of(ahead.share_of_leg > back.share_of_leg ? ahead.cell : back.cell));
    }
  }
  return points;
}

}  // namespace

bool plainly_clear(const Grid& grid, Point a, Point b, bool ignore_ends) {
  const Cell first = cell_of(a);
  const Cell last = cell_of(b);
  for (Cell cell{0, std::min(first.y, last.y)}; cell.y <= std::max(first.y, last.y); ++cell.y) {
    for (cell.x = std::min(first.x, last.x); cell.x <= std::max(first.x, last.x); ++cell.x) {
      if (touches(a, b, cell) && !grid.open(cell) && !(ignore_ends && (cell == first || cell == last))) return false;
    }
  }
  return true;
}

PlainRouter::PlainRouter(Grid grid, Cell goal)
    : grid_(std::move(grid)), goal_(goal), lengths_(index({0, grid_.height()}), kUnreachable) {
  if (!grid_.open(goal)) return;
  lengths_[index(goal)] = 0;
  std::vector<Cell> improved{goal};
  for (std::size_t done = 0; done < improved.size(); ++done) {
    const Cell cell = improved[done];
    for (const Cell step : kPreferredSteps) {
      const double length = lengths_[index(cell)] + length_of(step);
      const Cell next = plus(cell, step);
      if (!grid_.contains(next) || length > lengths_[index(next)] - kRoundingError || !can_step(cell, step)) continue;
      lengths_[index(next)] = length;
      improved.push_back(next);
    }
  }
}

bool PlainRouter::can_step(Cell from, Cell step) const {
  return grid_.open(plus(from, step)) && grid_.open({from.x + step.x, from.y}) && grid_.open({from.x, from.y + step.y});
}

std::optional<double> PlainRouter::length(Cell from) const {
  if (!grid_.open(from) || lengths_[index(from)] == kUnreachable) return std::nullopt;
  return lengths_[index(from)];
}

std::vector<Cell> PlainRouter::path(Cell from) const {
  std::vector<Cell> cells{from};
  while (cells.back() != goal_) {
    const Cell cell = cells.back();
    cells.push_back(plus(cell, *std::find_if(std::begin(kPreferredSteps), std::end(kPreferredSteps), [&](Cell step) {
                           return can_step(cell, step) && std::abs(lengths_[index(plus(cell, step))] + length_of(step) -
                                                                   lengths_[index(cell)]) < kRoundingError;
                         })));
  }
  return cells;
}

std::vector<Point> PlainRouter::route(Point from, Point to) const {
  if (!grid_.open(goal_) || !grid_.contains(cell_of(from))) return {};
  if (!grid_.open(cell_of(from))) {
    Grid opened = grid_;
    opened.set_open(cell_of(from), true);
    return PlainRouter(opened, goal_).route(from, to);
  }
  if (!length(cell_of(from))) return {};
  if (plainly_clear(grid_, from, to)) return {to};

  std::vector<Point> points = without_loose_bends(grid_, ends_and_turns(path(cell_of(from))));
  points.push_back(to);

  std::vector<Point> waypoints;
  for (std::size_t i = 0; i + 1 < points.size(); ++i) {
    if (!plainly_clear(grid_, waypoints.empty() ? from : waypoints.back(), points[i + 1]))
      waypoints.push_back(points[i]);
  }
  waypoints.push_back(to);
  return waypoints;
}

}  // namespace npcsim::nav
