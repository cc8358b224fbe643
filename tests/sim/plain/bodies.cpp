// How the reference's bodies follow their NPCs' routes.
#include <algorithm>

#include "sim/plain/world.hpp"

namespace npcsim::sim::test {
namespace {

constexpr int kSpreadUnit = 2048;

int party_of(const PlainRoute& route) {
  if (route.quarry != kNoNpc) return party_of_chasers(route.quarry);
  return static_cast<int>(scramble(static_cast<std::uint64_t>(pack_point(route.waypoints.back()))) >> 33) | 1;
}

bool lies_within(Point a, Point b, std::int64_t distance) { return squared_distance(a, b) <= distance * distance; }

void aim_along(PlainBody& body, const PlainRoute& route) {
  const Point end = route.waypoints[0];
  body.aim = {end.x + body.spread.x * kSpreadUnit, end.y + body.spread.y * kSpreadUnit};
  std::int64_t length = 0;
  for (std::size_t leg = 1; leg < route.waypoints.size(); ++leg)
    length += root_up(squared_distance(route.waypoints[leg - 1], route.waypoints[leg]));
  const bool is_last = route.waypoints.size() == 1 && body.spread == Point{};
  body.beyond = is_last ? 0 : static_cast<int>(std::clamp<std::int64_t>(length / 512, 1, kPlainLongestRanked));
}

std::int64_t weight_of(int party, std::span<const PlainBody> all) {
  std::int64_t weight = 0;
  for (const PlainBody& body : all) {
    if (body.is_settled() && body.party == party) weight += std::int64_t{body.radius} * body.radius;
  }
  return weight;
}

}  // namespace

bool PlainWorld::repeats_arrival(const PlainNpc& npc) {
  return npc.route && npc.body && npc.body->is_settled() && npc.body->aim == npc.route->waypoints.back() &&
         npc.body->party == party_of(*npc.route);
}

void PlainWorld::take_up_route(PlainNpc& npc, PlainBody& body) {
  if (npc.route) {
    const int party = party_of(*npc.route);
    const bool retries = body.stage == Stage::Retrying ? party == body.party : repeats_arrival(npc);
    npc.arrived = npc.arrived && retries;
    if (body.stage == Stage::Home) body.stalled_ticks = 0;
    if (party != body.party || npc.route->waypoints.size() > 1) body.spread = {};
    body.stage = retries ? Stage::Retrying : Stage::Walking;
    body.party = party;
    return aim_along(body, *npc.route);
  }
  body.beyond = 0;
  body.spread = {};
  if (!npc.arrived) {
    body.stage = Stage::Idle;
    body.party = 0;
    body.aim = {};
  } else if (body.stage != Stage::Gathered && body.stage != Stage::Home) {
    body.stage = Stage::Home;
    body.party = party_of({.waypoints = {npc.position}});
    body.aim = npc.position;
    body.stalled_ticks = 0;
  }
}

std::vector<PlainWall> PlainWorld::walls_round(const PlainNpc& npc, const PlainBody& body, int step) const {
  if (body.step == 0) return {};
  const int radius = std::min(body.radius, nav::size_for(body.radius) * 32'768 - 512);
  return walls_near(view_of(npc.state).open_cells(), map_.walls, body.position, radius, step);
}

void PlainWorld::refresh_body(PlainNpc& npc) const {
  const auto radius = static_cast<int>(radius_of(npc));
  if (radius == 0) {
    npc.body.reset();
    if (npc.route) npc.route->quarry = kNoNpc;
    return;
  }
  const bool is_new = !npc.body || npc.body->position != npc.position;
  if (is_new) npc.body = PlainBody{{.npc = npc.id, .asleep = 1}, npc.position};
  PlainBody& body = *npc.body;
  const PlainBody before = body;
  body.radius = radius;

  const Cell cell = cell_of(npc.position);
  const Fixed speed =
      npc.values[lang::kSpeedColumn] * program_.machine_of(npc.state).terrain[terrain_at(cell)].speed / kOne;
  const bool is_built_in = !npc.route && npc.held == cell;
  const std::int64_t stride =
      is_built_in ? 0 : std::min<std::int64_t>(speed * program_.tick_length / kMicrosPerSecond, 64 * kOne);
  const std::int64_t limit = std::clamp<std::int64_t>(radius, kOne / 16, kOne / 4);
  body.passes = static_cast<int>(std::clamp<std::int64_t>((stride + limit - 1) / limit, 1, 256));
  body.step = static_cast<int>(std::min(stride / body.passes, limit));
  body.enough_headway = static_cast<int>(std::clamp<Fixed>(speed / 4, 1, kOne / 2));
  body.is_fixed = body.step == 0 || field_of(npc, lang::kPushableField) == 0;
  take_up_route(npc, body);

  if (body.asleep != 0) body.rank = body.is_fixed ? 0 : kPlainIdleRank;
  const bool is_in_wall =
      std::ranges::any_of(walls_round(npc, body, 0), [](const PlainWall& wall) { return wall.gap < -32; });
  if (is_new || radius != before.radius || body.stage != before.stage || npc.route || is_in_wall) body.asleep = 0;
}

std::vector<PlainBody> PlainWorld::all_bodies() const {
  std::vector<PlainBody> all;
  for (const PlainNpc& npc : npcs_) {
    if (npc.body) all.push_back(*npc.body);
  }
  return all;
}

void PlainWorld::spread_out(PlainNpc& npc, PlainBody& body, const PlainRoute& route, std::span<const PlainBody> all) {
  const auto marches = [&](const PlainBody& other) {
    return other.party == body.party && other.party > 0 && other.stage == Stage::Walking &&
           find(other.npc)->route.value_or(route).waypoints.size() == 1 &&
           other.stalled_ticks < static_cast<int>(ticks_in(kMicrosPerSecond));
  };
  const Point goal = route.waypoints[0];
  const auto from_goal = [&](const PlainBody& other) {
    return Point{divide_down(other.position.x - goal.x, kSpreadUnit),
                 divide_down(other.position.y - goal.y, kSpreadUnit)};
  };
  body.spread = {};
  aim_along(body, route);
  std::int64_t count = 0, weight = 0, sum_x = 0, sum_y = 0, squares = 0;  // NOLINT(readability-isolate-declaration)
  for (const PlainBody& other : all) {
    if (!marches(other)) continue;
    ++count;
    weight += std::int64_t{other.radius} * other.radius;
    sum_x += from_goal(other).x;
    sum_y += from_goal(other).y;
    squares += squared_distance({}, from_goal(other));
  }
  if (!marches(body) || count < 16 || weight_of(body.party, all) > 0) return;
  const std::int64_t room = root_down(2 * weight) / kSpreadUnit;
  const Point middle{static_cast<int>(sum_x / count), static_cast<int>(sum_y / count)};
  const std::int64_t away = squared_distance({}, middle);
  if (squares / count - away > 3 * room * room || away * 36 <= room * room || away > 25 * room * room) return;
  const Point wanted{(from_goal(body).x - middle.x) * 3 / 4, (from_goal(body).y - middle.y) * 3 / 4};
  const std::int64_t length = std::max(root_up(squared_distance({}, wanted)), room + 1);
  const Point spread{static_cast<int>(wanted.x * room / length), static_cast<int>(wanted.y * room / length)};
  const Point aim{goal.x + spread.x * kSpreadUnit, goal.y + spread.y * kSpreadUnit};
  if (!is_open(npc, aim) || !girth_of(npc).has_clear_way(body.position, aim) || !girth_of(npc).sees(aim, goal)) return;
  body.spread = spread;
  aim_along(body, route);
}

bool PlainWorld::has_gathered(const PlainRoute& route, const PlainStep& step, std::span<const PlainBody> all) const {
  const PlainBody& body = step.body;
  const int slack = plain_yield_gap(body.radius) * 3 / 8;
  const auto quarry = std::ranges::find(all, route.quarry, &PlainBody::npc);
  const std::int64_t its_radius = quarry == all.end() ? 0 : quarry->radius;
  if (its_radius > 0 && lies_within(body.position, quarry->position, body.radius + its_radius + slack / 2)) return true;
  const bool has_stalled = body.stalled_ticks >= static_cast<int>(ticks_in(kMicrosPerSecond));
  const bool is_beside_aim = lies_within(body.position, body.aim, 2 * std::int64_t{body.radius});
  if (body.beyond == 0 && (step.aim_is_covered || (has_stalled && is_beside_aim))) return true;
  const std::int64_t weight =
      weight_of(body.party, all) + std::int64_t{body.radius} * body.radius + its_radius * its_radius;
  const std::int64_t room = root_down(2 * weight) + slack - std::int64_t{body.beyond} * 512;
  return step.met_settled_mate &&
         (body.stalled_ticks >= static_cast<int>(ticks_in(kMicrosPerSecond)) * (body.party < 0 ? 5 : 2) / 2 ||
          body.stage == Stage::Retrying || (room > 0 && lies_within(body.position, route.waypoints[0], room)));
}

bool PlainWorld::passes_waypoint(const PlainNpc& npc, const PlainBody& body, Point next, bool reviews) const {
  if (lies_within(body.position, body.aim, body.step)) return true;
  const bool is_over = lies_within(body.position, body.aim, body.radius + body.step);
  if (is_over && reviews && girth_of(npc).sees(body.position, next)) return true;
  const bool looks = reviews && (body.slow > 1024 || lies_within(body.position, body.aim, 2 * kOne + body.radius));
  return (is_over || looks) && girth_of(npc).has_clear_way(body.position, next);
}

void PlainWorld::follow_step(PlainNpc& npc, const PlainStep& step, bool reviews, std::span<const PlainBody> all) {
  PlainBody& body = npc.body.emplace(step.body);
  npc.position = body.position;
  if (body.stage == Stage::Home && step.aim_is_covered) body.aim = body.position;
  if (body.stage == Stage::Home &&
      (step.pushed_by_mate || body.stalled_ticks >= 10 * static_cast<int>(ticks_in(kMicrosPerSecond))))
    body.stage = Stage::Gathered;
  if (!npc.route) return;
  PlainRoute& route = *npc.route;
  const bool is_there = body.beyond == 0 && body.position == body.aim;
  if (is_there || has_gathered(route, step, all)) {
    body.stage = is_there && route.quarry == kNoNpc ? Stage::Home : Stage::Gathered;
    body.aim = route.waypoints.back();
    body.spread = {};
    body.beyond = body.headway = body.stalled_ticks = 0;
    body.wish = body.velocity = {};
    const bool arrived = !npc.refused;
    stop(npc);
    npc.arrived = arrived;
    return;
  }
  npc.arrived = false;
  body.stage = Stage::Walking;
  while (route.waypoints.size() > 1 && passes_waypoint(npc, body, route.waypoints[1], reviews)) {
    route.leg_start = route.waypoints[0];
    route.waypoints.erase(route.waypoints.begin());
    aim_along(body, route);
  }
  if (!reviews || !step.touched_wall || girth_of(npc).sees(body.position, body.aim)) return;
  body.spread = {};
  replan(npc);
  take_up_route(npc, body);
}

void PlainWorld::move_bodies() {
  const std::vector<PlainBody> at_first = all_bodies();
  for (PlainNpc& npc : npcs_) {
    if (npc.body && npc.route && shared_.tick % 16 == 1) spread_out(npc, *npc.body, *npc.route, at_first);
  }
  for (int number = 0, last = 0; number <= last; ++number) {
    last = 0;
    const std::vector<PlainBody> all = all_bodies();
    std::vector<NpcId> woken;
    for (const PlainBody& body : all) {
      if (body.asleep != 0 || number >= body.passes) continue;
      last = std::max(last, body.passes - 1);
      PlainNpc& npc = *find(body.npc);
      const PlainPass pass{number == 0, (std::int64_t{shared_.tick} * body.passes + number) % 4 == 0,
                           static_cast<int>(ticks_in(kMicrosPerSecond)),
                           number == 0 && shared_.tick % ticks_in(kMicrosPerSecond) == 0
                               ? static_cast<std::uint32_t>(scramble(shared_.tick) | 1)
                               : 0};
      const PlainStep step = step_body(body, all, walls_round(npc, body, body.step), pass);
      follow_step(npc, step, pass.steers, all);
      woken.insert(woken.end(), step.woken.begin(), step.woken.end());
    }
    for (PlainNpc& npc : npcs_) {
      if (npc.body && std::ranges::count(woken, npc.id) > 0) npc.body->asleep = 0;
    }
  }
}

}  // namespace npcsim::sim::test
