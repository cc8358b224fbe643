// The reference's routes and walking.
#include <algorithm>
#include <cmath>
#include <utility>

#include "nav/line.hpp"
#include "sim/plain/world.hpp"

namespace npcsim::sim::test {
namespace {

constexpr auto kOneCell = static_cast<std::int32_t>(kOne);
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

// The nearest point of a leg is one of its ends, or the foot of the perpendicular.
bool comes_nearer(Point start, const std::vector<Point>& waypoints, Point threat) {
  const Int128 at_first = squared_distance(start, threat);
  for (const Point end : waypoints) {
    const Int128 a = squared_distance(start, threat);
    const Int128 b = squared_distance(end, threat);
    const Int128 c = squared_distance(start, end);
    const Int128 cross =
        Int128{end.x - start.x} * (Int128{threat.y} - start.y) - Int128{end.y - start.y} * (Int128{threat.x} - start.x);
    if (b < at_first || (a < b + c && b < a + c && cross * cross < at_first * c)) return true;
    start = end;
  }
  return false;
}

}  // namespace

bool PlainWorld::ask_to_move(PlainNpc& npc, const std::function<bool()>& plan) const {
  gaze_at(npc, lang::kNowhere);
  const bool found = plan();
  npc.arrived = false;
  npc.refused = !found && npc.route;
  return found;
}

bool PlainWorld::ask_to_go_to(PlainNpc& npc, Point goal, bool or_near, NpcId quarry) {
  if (!ask_to_move(npc, [&] { return go_to(npc, goal) || (or_near && go_near(npc, goal)); })) return false;
  npc.arrived = npc.route && npc.route->waypoints == std::vector{npc.position};
  if (npc.arrived) npc.route.reset();
  if (npc.route && radius_of(npc) > 0) {
    npc.route->quarry = quarry == npc.id ? kNoNpc : quarry;
    npc.arrived = repeats_arrival(npc);
  }
  return true;
}

void PlainWorld::stop(PlainNpc& npc) {
  npc.route.reset();
  npc.arrived = npc.refused = false;
}

std::optional<std::vector<Point>> PlainWorld::way(const PlainNpc& npc, Point to) {
  std::vector<Point> waypoints;
  if (!girth_of(npc).route(npc.position, to, scratch_, waypoints)) return std::nullopt;
  return waypoints;
}

std::optional<std::vector<Point>> PlainWorld::short_way(const PlainNpc& npc, Point to, Fixed length) {
  const nav::View& view = view_of(npc.state);
  auto waypoints = is_open(npc, to) ? way(npc, to) : std::nullopt;
  if (!waypoints || length_along(npc.position, *waypoints) > length) return std::nullopt;
  const Fixed dearer_end = std::max(view.cost_at(cell_of(npc.position)), view.cost_at(cell_of(to)));
  const nav::Girth girth = girth_of(npc);
  const auto cell_for = [&](Point place) { return cell_of(girth.foothold(place).value_or(place)); };
  if (girth.routing().route_cost(cell_for(npc.position), cell_for(to), scratch_) >
      (length + 2 * kOne) * dearer_end / kOne)
    return std::nullopt;
  return waypoints;
}

bool PlainWorld::go_exactly_to(PlainNpc& npc, Point goal) {
  const auto waypoints = is_open(npc, goal) ? way(npc, goal) : std::nullopt;
  if (waypoints) npc.route = {npc.position, *waypoints, goal};
  return waypoints.has_value();
}

bool PlainWorld::go_to(PlainNpc& npc, Point goal) {
  if (go_exactly_to(npc, goal)) return true;
  const Cell cell = cell_of(goal);
  if (!can_stand(npc.state, cell) || is_open(npc, goal)) return false;
  std::vector<std::vector<Point>> ways;
  if (girth_of(npc).is_wide()) {
    const auto waypoints = way(npc, goal);
    if (waypoints) npc.route = {npc.position, *waypoints, goal};
    return waypoints.has_value();
  }
  if (cell == cell_of(npc.position)) ways.push_back({goal});
  for (const Cell side : cells_in({{cell.x - 1, cell.y - 1}, {cell.x + 1, cell.y + 1}})) {
    if ((side.x == cell.x) == (side.y == cell.y) || cell == cell_of(npc.position)) continue;
    if (const auto waypoints = way(npc, centre_of(side))) ways.push_back(*waypoints);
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
  const auto goal_at = [&](int fifths, int share) {
    // The maths library is precise enough to check the engine's own table of 30 bits.
    const std::int64_t cosine = std::llround(std::cos(fifths / 5.0) * kUnit);
    const std::int64_t sine = std::llround(std::sin(fifths / 5.0) * kUnit);
    const std::int64_t x = aim_x / share;
    const std::int64_t y = aim_y / share;
    return moved(npc.position, rounded(x * cosine - y * sine), rounded(x * sine + y * cosine));
  };
  const auto next_turn = [](int fifths) { return fifths > 0 ? -fifths : 1 - fifths; };
  if (program_.rules() == 1) {
    for (int fifths = 0; fifths <= 31; fifths = next_turn(fifths)) {
      if (is_open(npc, goal_at(fifths, 1)) && go_exactly_to(npc, goal_at(fifths, 1))) return true;
    }
    return false;
  }
  for (const int share : {1, 2}) {
    for (int fifths = 0; fifths <= 7; fifths = next_turn(fifths)) {
      const auto waypoints = short_way(npc, goal_at(fifths, share), 4 * kOne);
      if (waypoints && !comes_nearer(npc.position, *waypoints, threat))
        return go_exactly_to(npc, goal_at(fifths, share));
    }
  }
  stop(npc);
  return false;
}

bool PlainWorld::go_near(PlainNpc& npc, Point goal) {
  if (goal == lang::kNowhere) return false;
  if (girth_of(npc).is_wide()) {
    const std::optional<Point> near = girth_of(npc).nearest_reachable(npc.position, goal);
    return near && go_exactly_to(npc, *near);
  }
  const auto onto_map = [](std::int32_t at, std::int32_t side) { return std::clamp(at, 0, side * kOneCell - 1); };
  const Point aim{onto_map(goal.x, map_.walls.width()), onto_map(goal.y, map_.walls.height())};
  std::vector<Cell> cells = cells_in(bounds_of(map_.walls));
  std::erase_if(cells, [&](Cell cell) { return !view_of(npc.state).reachable(cell_of(npc.position), cell); });
  const auto distance = [&](Cell cell) { return squared_distance(centre_of(cell), aim); };
  return !cells.empty() && go_exactly_to(npc, centre_of(std::ranges::min(cells, {}, distance)));
}

bool PlainWorld::wander(PlainNpc& npc, Fixed radius, Point centre) {
  if (radius < 0 || !map_.walls.contains(cell_of(centre))) return false;
  const Fixed away = length_between(npc.position, centre);
  const bool stays_close = program_.rules() >= 2 && away <= radius;
  return wander_between(npc, {centre.x - radius, centre.y - radius, centre.x + radius, centre.y + radius},
                        stays_close ? std::optional(2 * radius + away) : std::nullopt,
                        [&](Point goal) { return length_between(centre, goal) <= radius && is_open(npc, goal); });
}

bool PlainWorld::wander_in(PlainNpc& npc, CellBox area) {
  const auto [first, last] = area;
  const Fixed sides = to_fixed(last.x - first.x + 1 + last.y - first.y + 1);
  return wander_between(npc, {to_fixed(first.x), to_fixed(first.y), to_fixed(last.x + 1) - 1, to_fixed(last.y + 1) - 1},
                        lies_between(cell_of(npc.position), first, last) ? std::optional(sides) : std::nullopt,
                        [](Point) { return true; });
}

// The corners are left, top, right and bottom.
bool PlainWorld::wander_between(PlainNpc& npc, std::array<Fixed, 4> corners, std::optional<Fixed> longest,
                                const std::function<bool(Point)>& is_wanted) {
  const auto pick = [&](std::uint64_t bits, std::size_t axis, std::int32_t side) {
    const Fixed low = std::clamp<Fixed>(corners[axis], 0, to_fixed(side) - 1);
    const Fixed high = std::clamp<Fixed>(corners[axis + 2], 0, to_fixed(side) - 1);
    return static_cast<std::int32_t>(low +
                                     static_cast<Fixed>(draw_below(bits, static_cast<std::uint64_t>(high - low + 1))));
  };
  for (int attempt = 0; attempt < 32; ++attempt) {
    const std::uint64_t bits = draw(npc);
    const Point goal{pick(bits, 0, map_.walls.width()), pick(bits << 32, 1, map_.walls.height())};
    if (is_wanted(goal) && (!longest || short_way(npc, goal, *longest)) && go_exactly_to(npc, goal)) return true;
  }
  return false;
}

bool PlainWorld::route_is_cut(const PlainNpc& npc) const {
  const PlainRoute route = npc.route.value_or(PlainRoute{});
  const std::vector<Point>& ahead = route.waypoints;
  const Cell own = cell_of(npc.position);
  const auto closed = closed_this_tick_.find(table_.state(npc.state).machine);
  if (closed == closed_this_tick_.end()) return false;
  for (const Cell cell : closed->second) {
    if (is_open(npc, centre_of(cell))) continue;
    if (girth_of(npc).is_wide()) {
      Point corner = npc.position;
      return std::ranges::any_of(ahead,
                                 [&](Point next) { return !girth_of(npc).sees(std::exchange(corner, next), next); });
    }
    if (cell != own && lies_between(cell, own, cell_of(ahead[0])) &&
        nav::touches(radius_of(npc) > 0 ? npc.position : route.leg_start, ahead[0], cell)) {
      return true;
    }
    for (std::size_t leg = 1; leg < ahead.size(); ++leg) {
      if (nav::touches(ahead[leg - 1], ahead[leg], cell)) return true;
    }
  }
  return false;
}

void PlainWorld::replan(PlainNpc& npc) {
  const std::optional<PlainRoute> old = npc.route;
  if (!old || !go_to(npc, old->goal)) return stop(npc);
  npc.arrived = false;
  if (npc.route && radius_of(npc) > 0) npc.route->quarry = old->quarry;
}

void PlainWorld::replan_if_cut(PlainNpc& npc) {
  if (npc.route && route_is_cut(npc)) replan(npc);
}

// Lengths are in 2^-16 cells, strides in 2^-31 cells, and progress in 2^-31 legs.
void PlainWorld::advance(PlainNpc& npc) const {
  if (!npc.route) return;
  PlainRoute& route = *npc.route;
  const Fixed ground_speed = program_.machine_of(npc.state).terrain[terrain_at(cell_of(npc.position))].speed;
  const Int128 speed = Int128{npc.values[lang::kSpeedColumn]} * ground_speed / kOne;
  const Int128 stride = quotient_up(speed * program_.tick_length * (kLeg / kOne), kMicrosPerSecond);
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
