// The reference's routes and walking.
#include <algorithm>
#include <cmath>
#include <utility>

#include "nav/line.hpp"
#include "sim/plain/world.hpp"

namespace npcsim::sim::test {
namespace {

constexpr std::int64_t kLeg = std::int64_t{1} << 31;

std::int64_t length_between(Point a, Point b) { return root_up(squared_distance(a, b)); }

std::int64_t length_along(Point start, const std::vector<Point>& waypoints) {
  std::int64_t length = 0;
  for (const Point next : waypoints) length += length_between(std::exchange(start, next), next);
  return length;
}

Int128 quotient_up(Int128 a, Int128 b) { return (a + b - 1) / b; }

Point moved(Point point, std::int64_t dx, std::int64_t dy) {
  return {static_cast<std::int32_t>(point.x + dx), static_cast<std::int32_t>(point.y + dy)};
}

Point place_on(const PlainRoute& route) {
  const auto part = [&](std::int64_t span) { return divide_down(span * route.progress, kLeg); };
  const Point start = route.leg_start;
  return moved(start, part(route.waypoints[0].x - start.x), part(route.waypoints[0].y - start.y));
}

bool lies_between(Cell cell, Cell a, Cell b) {
  return (cell.x - a.x) * (cell.x - b.x) <= 0 && (cell.y - a.y) * (cell.y - b.y) <= 0;
}

}  // namespace

bool PlainWorld::ask_to_move(PlainNpc& npc, const std::function<bool()>& plan) {
  const bool found = plan();
  npc.arrived = false;
  npc.refused = !found && npc.route;
  return found;
}

bool PlainWorld::ask_to_go_to(PlainNpc& npc, Point goal) {
  if (!ask_to_move(npc, [&] { return go_to(npc, goal); })) return false;
  npc.arrived = npc.route && npc.route->waypoints == std::vector{npc.position};
  if (npc.arrived) npc.route.reset();
  return true;
}

void PlainWorld::stop(PlainNpc& npc) {
  npc.route.reset();
  npc.arrived = npc.refused = false;
}

std::optional<std::vector<Point>> PlainWorld::way(Point from, Point to) {
  std::vector<Point> waypoints;
  if (!navigator_.route(from, to, scratch_, waypoints)) return std::nullopt;
  return waypoints;
}

bool PlainWorld::go_exactly_to(PlainNpc& npc, Point goal) {
  const auto waypoints = way(npc.position, goal);
  if (waypoints) npc.route = {npc.position, *waypoints, goal};
  return waypoints.has_value();
}

bool PlainWorld::go_to(PlainNpc& npc, Point goal) {
  if (go_exactly_to(npc, goal)) return true;
  const Cell cell = cell_of(goal);
  if (!walls_.open(cell) || navigator_.grid().open(cell)) return false;
  std::vector<std::vector<Point>> ways;
  if (cell == cell_of(npc.position)) ways.push_back({goal});
  for (const Cell side : cells_in({{cell.x - 1, cell.y - 1}, {cell.x + 1, cell.y + 1}})) {
    if ((side.x == cell.x) == (side.y == cell.y) || cell == cell_of(npc.position)) continue;
    if (const auto waypoints = way(npc.position, centre_of(side))) ways.push_back(*waypoints);
  }
  if (ways.empty()) return false;
  const auto length = [&](const std::vector<Point>& waypoints) { return length_along(npc.position, waypoints); };
  npc.route = {npc.position, *std::ranges::min_element(ways, {}, length), goal};
  return true;
}

bool PlainWorld::flee(PlainNpc& npc, Point threat) {
  constexpr std::int64_t kUnit = 1 << 30;
  if (threat == lang::kNowhere) return false;
  std::int64_t dx = threat == npc.position ? 1 : npc.position.x - threat.x;
  std::int64_t dy = npc.position.y - threat.y;
  for (; std::max(std::abs(dx), std::abs(dy)) < kUnit / 2; dy *= 2) dx *= 2;
  const std::int64_t length = root_down(dx * dx + dy * dy);
  const std::int64_t aim_x = dx * 2 * kOne / length;
  const std::int64_t aim_y = dy * 2 * kOne / length;
  const auto rounded = [&](std::int64_t scaled) { return divide_down(scaled + kUnit / 2, kUnit); };
  for (int fifths = 0; fifths <= 31; fifths = fifths > 0 ? -fifths : 1 - fifths) {
    // The maths library is precise enough to check the engine's own table of 30 bits.
    const std::int64_t cosine = std::llround(std::cos(fifths / 5.0) * kUnit);
    const std::int64_t sine = std::llround(std::sin(fifths / 5.0) * kUnit);
    const Point goal =
        moved(npc.position, rounded(aim_x * cosine - aim_y * sine), rounded(aim_x * sine + aim_y * cosine));
    if (navigator_.grid().open(cell_of(goal)) && go_exactly_to(npc, goal)) return true;
  }
  return false;
}

bool PlainWorld::wander(PlainNpc& npc, Fixed radius) {
  const auto pick = [&](std::uint64_t bits, Fixed centre, std::int32_t side) {
    const Fixed low = std::max<Fixed>(centre - radius, 0);
    const auto choices = static_cast<std::uint64_t>(std::min(centre + radius + 1, to_fixed(side)) - low);
    return static_cast<std::int32_t>(low + static_cast<Fixed>(draw_below(bits, choices)));
  };
  for (int attempt = 0; attempt < 32 && radius >= 0; ++attempt) {
    const std::uint64_t bits = draw(npc);
    const Point goal{pick(bits, npc.position.x, walls_.width()), pick(bits << 32, npc.position.y, walls_.height())};
    if (length_between(npc.position, goal) > radius || !navigator_.grid().open(cell_of(goal))) continue;
    if (go_exactly_to(npc, goal)) return true;
  }
  return false;
}

bool PlainWorld::route_is_cut(const PlainNpc& npc) const {
  const PlainRoute route = npc.route.value_or(PlainRoute{});
  const std::vector<Point>& ahead = route.waypoints;
  const Cell own = cell_of(npc.position);
  for (const Cell cell : closed_this_tick_) {
    if (navigator_.grid().open(cell)) continue;
    if (cell != own && lies_between(cell, own, cell_of(ahead[0])) && nav::touches(route.leg_start, ahead[0], cell)) {
      return true;
    }
    for (std::size_t leg = 1; leg < ahead.size(); ++leg) {
      if (nav::touches(ahead[leg - 1], ahead[leg], cell)) return true;
    }
  }
  return false;
}

// Lengths are in 2^-16 cells, strides in 2^-31 cells, and progress in 2^-31 legs.
void PlainWorld::advance(PlainNpc& npc) const {
  if (!npc.route) return;
  PlainRoute& route = *npc.route;
  const Int128 stride =
      quotient_up(Int128{npc.values[lang::kSpeedColumn]} * program_.tick_length * (kLeg / kOne), kMicrosPerSecond);
  Int128 length = length_between(route.leg_start, route.waypoints[0]);
  const Int128 pace = length == 0 ? kLeg : quotient_up(stride * kOne, length);
  if (route.progress + pace < kLeg) {
    route.progress += static_cast<std::int64_t>(pace);
    npc.position = place_on(route);
    return;
  }
  Int128 left = std::max<Int128>(stride - (kLeg - route.progress) * length / kOne, 0);
  while (route.waypoints.size() > 1) {
    route.leg_start = route.waypoints[0];
    route.waypoints.erase(route.waypoints.begin());
    length = length_between(route.leg_start, route.waypoints[0]);
    if (left < length * (kLeg / kOne)) {
      route.progress = static_cast<std::int64_t>(left * kOne / length);
      npc.position = place_on(route);
      return;
    }
    left -= length * (kLeg / kOne);
  }
  npc.position = route.waypoints[0];
  const bool arrived = !npc.refused;
  stop(npc);
  npc.arrived = arrived;
}

}  // namespace npcsim::sim::test
