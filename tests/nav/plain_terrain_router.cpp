// Dijkstra's algorithm over single cells, and lines that are clipped to each cell of their box.
#include "nav/plain_terrain_router.hpp"

#include <algorithm>
#include <functional>
#include <queue>
#include <tuple>
#include <utility>

#include "nav/plain_router.hpp"

namespace npcsim::nav {
namespace {

constexpr Cell kStepsByPreference[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
constexpr std::int64_t kNoPath = std::int64_t{1} << 60;

Cell stepped(Cell cell, Cell step) { return {cell.x + step.x, cell.y + step.y}; }

// Calls `visit(cell, part, whole)` for each cell in which part / whole of the line lies, if that is more than nothing.
template <class Visit>
void for_each_crossed_cell(Point a, Point b, const Visit& visit) {
  const std::int64_t dx = std::int64_t{b.x} - a.x;
  const std::int64_t dy = std::int64_t{b.y} - a.y;
  const std::int64_t whole = std::max<std::int64_t>(std::abs(dx), 1) * std::max<std::int64_t>(std::abs(dy), 1);
  const auto span = [&](std::int32_t cell, std::int64_t start, std::int64_t change) {
    if (change == 0) return std::pair<std::int64_t, std::int64_t>(0, whole);
    const std::int64_t one = (to_fixed(cell) - start) * (whole / change);
    const std::int64_t other = (to_fixed(cell + 1) - start) * (whole / change);
    return std::pair(std::max<std::int64_t>(std::min(one, other), 0), std::min(std::max(one, other), whole));
  };
  const Cell first = cell_of(a);
  const Cell last = cell_of(b);
  for (std::int32_t y = std::min(first.y, last.y); y <= std::max(first.y, last.y); ++y) {
    const auto [top, bottom] = span(y, a.y, dy);
    for (std::int32_t x = std::min(first.x, last.x); x <= std::max(first.x, last.x); ++x) {
      const auto [left, right] = span(x, a.x, dx);
      if (const std::int64_t part = std::min(right, bottom) - std::max(left, top); part > 0)
        visit(Cell{x, y}, part, whole);
    }
  }
}

}  // namespace

std::int64_t PlainTerrain::line_cost(Point a, Point b) const {
  Int128 sum = 0;
  std::int64_t divisor = 1;
  for_each_crossed_cell(a, b, [&](Cell cell, std::int64_t part, std::int64_t whole) {
    sum += Int128{cost(cell)} * part;
    divisor = whole;
  });
  return static_cast<std::int64_t>(sum * root_up(squared_distance(a, b)) / divisor);
}

PlainTerrainRouter::PlainTerrainRouter(PlainTerrain terrain, Cell goal)
    : terrain_(std::move(terrain)), goal_(goal), to_goal_(terrain_.costs.size(), kNoPath) {
  using Entry = std::tuple<std::int64_t, std::int32_t, std::int32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  if (terrain_.open.open(goal)) {
    to_goal_[terrain_.index(goal)] = 0;
    queue.emplace(0, goal.x, goal.y);
  }
  while (!queue.empty()) {
    const auto [cost, x, y] = queue.top();
    queue.pop();
    if (cost != to_goal_[terrain_.index({x, y})]) continue;
    for (const Cell step : kStepsByPreference) {
      const Cell next = stepped({x, y}, step);
      const std::optional<std::int64_t> price = step_cost({x, y}, step);
      if (!price || cost + *price >= to_goal_[terrain_.index(next)]) continue;
      to_goal_[terrain_.index(next)] = cost + *price;
      queue.emplace(cost + *price, next.x, next.y);
    }
  }
}

// In 408ths of a quarter of a sixteenth.
std::optional<std::int64_t> PlainTerrainRouter::step_cost(Cell from, Cell step) const {
  const Cell to = stepped(from, step);
  if (!terrain_.open.open(to)) return std::nullopt;
  if (step.x == 0 || step.y == 0) return (terrain_.cost(from) + terrain_.cost(to)) * 2 * 408;
  if (!terrain_.open.open({to.x, from.y}) || !terrain_.open.open({from.x, to.y})) return std::nullopt;
  return (terrain_.cost(from) + terrain_.cost(to) + terrain_.cost({to.x, from.y}) + terrain_.cost({from.x, to.y})) *
         577;
}

std::int64_t PlainTerrainRouter::cost_by(Cell from, Cell step) const {
  const std::optional<std::int64_t> price = step_cost(from, step);
  return price ? *price + to_goal_[terrain_.index(stepped(from, step))] : kNoPath;
}

Cell PlainTerrainRouter::first_step(Cell from) const {
  return *std::ranges::min_element(kStepsByPreference, {}, [&](Cell step) { return cost_by(from, step); });
}

std::optional<Fixed> PlainTerrainRouter::cost(Cell from) const {
  if (!terrain_.open.contains(from) || !terrain_.open.open(goal_)) return std::nullopt;
  const std::int64_t total = from == goal_ ? 0 : cost_by(from, first_step(from));
  if (total >= kNoPath) return std::nullopt;
  return static_cast<Fixed>(Int128{total} * kOne / (408 * 4 * 16));
}

std::vector<Point> PlainTerrainRouter::points(Point from, Point to) const {
  if (!cost(cell_of(from))) return {};
  std::vector<Point> points{from};
  Cell last_step;
  for (Cell cell = cell_of(from); cell != goal_; cell = stepped(cell, last_step)) {
    if (std::exchange(last_step, first_step(cell)) != first_step(cell)) points.push_back(centre_of(cell));
  }
  points.insert(points.end(), {centre_of(goal_), to});
  return points;
}

std::vector<Point> PlainTerrainRouter::route(Point from, Point to) const {
  const std::vector<Point> path = points(from, to);
  if (path.empty()) return {};
  const auto is_clear = [&](Point a, Point b) { return plainly_clear(terrain_.open, a, b, true); };

  std::int64_t lowest = kNoPath;
  for (Cell cell; cell.y < terrain_.open.height(); ++cell.y) {
    for (cell.x = 0; cell.x < terrain_.open.width(); ++cell.x) {
      if (terrain_.open.open(cell)) lowest = std::min(lowest, terrain_.cost(cell));
    }
  }
  bool all_lowest = terrain_.cost(cell_of(from)) == lowest;
  for_each_crossed_cell(from, to,
                        [&](Cell cell, std::int64_t, std::int64_t) { all_lowest &= terrain_.cost(cell) == lowest; });
  if (cell_of(from) == goal_ || (all_lowest && is_clear(from, to))) return {to};

  const std::size_t end = path.size() - 1;
  std::vector<std::size_t> heads_for(path.size(), end);
  std::vector<std::int64_t> costs(path.size(), kNoPath);
  costs[end] = 0;
  for (std::size_t i = end; i-- > 0;) {
    for (const std::size_t next : {i + 1, std::min(i + 2, end), heads_for[i + 1]}) {
      if (!is_clear(path[i], path[next])) continue;
      const std::int64_t cost = terrain_.line_cost(path[i], path[next]) + costs[next];
      if (cost > costs[i]) continue;
      costs[i] = cost;
      heads_for[i] = next;
    }
  }
  std::vector<Point> waypoints;
  for (std::size_t i = 0; i != end; i = heads_for[i]) waypoints.push_back(path[heads_for[i]]);
  return waypoints;
}

}  // namespace npcsim::nav
