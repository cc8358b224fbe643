// Strides are in 2^-31 cells. They and paces round up, so that 8 cells at 4 a second take 2 seconds and no tick more.
#include "sim/npc/walker.hpp"

#include <algorithm>
#include <array>

#include "sim/store/kernels.hpp"

namespace npcsim::sim {
namespace {

constexpr int kStrideBits = 31 - kFractionBits;

}  // namespace

std::int64_t length_of(Point start, std::span<const Point> waypoints) {
  std::int64_t length = 0;
  for (const Point next : waypoints) length += root_up(squared_distance(std::exchange(start, next), next));
  return length;
}

Point route_end(const NpcStore& npcs, Slot slot) {
  const std::span<const Point> tail = waypoints_of(npcs.tail[slot]);
  return tail.empty() ? leg_end(npcs, slot) : tail.back();
}

Point goal_of(const NpcStore& npcs, Slot slot) {
  const Point* tail = npcs.tail[slot];
  return tail == nullptr ? leg_end(npcs, slot) : tail[waypoints_of(tail).size() + 1];
}

void for_each_approach(const Engine& engine, const nav::Girth& girth, Cell from, Point place,
                       FunctionRef<void(Cell)> visit) {
  const nav::View& view = girth.plain();
  const Cell goal = cell_of(place);
  const bool is_held = is_only_held(engine, view, goal);
  if (girth.is_wide()) {
    const auto foothold = is_held || view.open_cells().open(goal) ? girth.foothold(place) : std::nullopt;
    if (foothold) visit(cell_of(*foothold));
    return;
  }
  if (view.open_cells().open(goal) || (is_held && goal == from)) visit(goal);
  if (!is_held || goal == from) return;
  for (const Cell step : kSidesInReadingOrder) {
    if (const Cell side{goal.x + step.x, goal.y + step.y}; view.open_cells().open(side)) visit(side);
  }
}

bool Walker::go_to(Point goal) {
  if (go_exactly_to(goal)) return true;
  if (!is_only_held(engine_, view(), cell_of(goal))) return false;
  const Point here = npcs_.position(slot_);
  if (engine_.girth_of(slot_).is_wide()) {
    if (!find_way(here, goal)) return false;
    follow(here, 0, worker_.waypoints, goal);
    return true;
  }
  if (cell_of(here) != cell_of(goal)) return go_beside(goal);
  follow(here, 0, {&goal, 1}, goal);
  return true;
}

bool Walker::find_way(Point from, Point to) {
  return npcs_.has_bodies ? engine_.girth_of(slot_).route(from, to, worker_.search, worker_.waypoints)
                          : view().route(from, to, worker_.search, worker_.waypoints);
}

bool Walker::go_exactly_to(Point goal) {
  const Point here = npcs_.position(slot_);
  if ((npcs_.has_bodies && !view().open_cells().open(cell_of(goal))) || !find_way(here, goal)) return false;
  follow(here, 0, worker_.waypoints, goal);
  return true;
}

// The search is bounded by what that length, and two cells for the ends, costs on the dearer of the two ends.
bool Walker::find_short_way(Point goal, Fixed length) {
  const Point here = npcs_.position(slot_);
  if (!view().open_cells().open(cell_of(goal))) return false;
  const Fixed cost = std::max(view().cost_at(cell_of(here)), view().cost_at(cell_of(goal)));
  return engine_.girth_of(slot_).route_within(here, goal, (length + 2 * kOne) * cost >> kFractionBits, worker_.search,
                                              worker_.waypoints) &&
         length_of(here, worker_.waypoints) <= length;
}

bool Walker::go_a_short_way(Point goal, Fixed length) {
  if (!find_short_way(goal, length)) return false;
  follow(npcs_.position(slot_), 0, worker_.waypoints, goal);
  return true;
}

// To the centre of whichever side cell has the shortest route; of equals, the first in reading order.
bool Walker::go_beside(Point goal) {
  const Point here = npcs_.position(slot_);
  const Cell held = cell_of(goal);
  std::vector<Point> best;
  for (const Cell step : kSidesInReadingOrder) {
    const Point side = centre_of({held.x + step.x, held.y + step.y});
    if (!find_way(here, side)) continue;
    if (best.empty() || length_of(here, worker_.waypoints) < length_of(here, best)) best = worker_.waypoints;
  }
  if (!best.empty()) follow(here, 0, best, goal);
  return !best.empty();
}

void Walker::arrive_if_there() {
  if (npcs_.span_x[slot_] == 0 && npcs_.span_y[slot_] == 0 && waypoints_of(npcs_.tail[slot_]).empty()) return arrive();
  if (engine_.radius_of(slot_) > 0 && repeats_arrival()) npcs_.flags[slot_] |= kArrived;
}

void Walker::arrive() {
  const bool was_last_asked_for = !npcs_.has(slot_, kRefused);
  stop();
  if (was_last_asked_for) npcs_.flags[slot_] |= kArrived;
}

void Walker::forget_arrival() {
  npcs_.clear(slot_, kArrived | kRefused);
  engine_.stir(worker_, slot_);
}

void Walker::replan() {
  const NpcId quarry = engine_.radius_of(slot_) > 0 ? npcs_.quarry[slot_] : kNoNpc;
  if (!npcs_.has(slot_, kRouted) || !go_to(goal_of(npcs_, slot_))) return stop();
  npcs_.clear(slot_, kArrived);
  if (quarry != kNoNpc) npcs_.quarry[slot_] = quarry;
}

void Walker::make_for(Slot quarry) {
  if (quarry != kNil && quarry != slot_ && engine_.radius_of(slot_) > 0) npcs_.quarry[slot_] = npcs_.id[quarry];
}

std::int32_t Walker::party() const {
  return npcs_.quarry[slot_] == kNoNpc ? party_at(route_end(npcs_, slot_)) : party_after(npcs_.quarry[slot_]);
}

bool Walker::repeats_arrival() const {
  const Body& body = engine_.crowd[npcs_.body[slot_]];
  return is_settled(body.stage) && body.aim == route_end(npcs_, slot_) &&
         engine_.crowd.shown(npcs_.body[slot_]).party == party();
}

void Walker::next_leg() { start_leg(leg_end(npcs_, slot_), *npcs_.tail[slot_]++); }

void Walker::stop() {
  if (npcs_.has_bodies) npcs_.quarry[slot_] = kNoNpc;
  engine_.stir(worker_, slot_);
  npcs_.clear(slot_, kRouted | kArrived | kRefused);
  npcs_.pace[slot_] = 0;
  npcs_.tail[slot_] = nullptr;
}

void Walker::follow(Point start, std::uint32_t progress, std::span<const Point> waypoints, Point goal) {
  const bool direct = waypoints.size() == 1 && waypoints[0] == goal;
  npcs_.tail[slot_] = direct ? nullptr : worker_.waypoint_pool.add(waypoints.subspan(1), goal);
  npcs_.flags[slot_] |= kRouted;
  if (npcs_.has_bodies) npcs_.quarry[slot_] = kNoNpc;
  start_leg(start, waypoints[0]);
  npcs_.progress[slot_] = progress;
  set_pace();
}

// A body has none, since the crowd moves it.
void Walker::set_pace() {
  if (engine_.radius_of(slot_) > 0) {
    npcs_.pace[slot_] = 0;
    return engine_.stir(worker_, slot_);
  }
  const std::int64_t length = leg_length();
  const std::int64_t pace = length == 0 ? kWholeLeg : ((stride() << kFractionBits) + length - 1) / length;
  npcs_.pace[slot_] = static_cast<std::uint32_t>(std::min<std::int64_t>(pace, kWholeLeg));
}

void Walker::finish_leg() {
  const std::int64_t rest_of_leg = (kWholeLeg - npcs_.progress[slot_]) * leg_length() >> kFractionBits;
  Point position = leg_end(npcs_, slot_);
  const Point*& tail = npcs_.tail[slot_];
  std::int64_t left = tail == nullptr ? 0 : std::max<std::int64_t>(stride() - rest_of_leg, 0);
  while (tail != nullptr && *tail != kTailEnd) {
    start_leg(position, *tail++);
    const std::int64_t length = leg_length();
    if (left < length << kStrideBits) {
      const auto progress = static_cast<std::uint32_t>((left << kFractionBits) / length);
      npcs_.progress[slot_] = progress;
      npcs_.x[slot_] = along_leg(position.x, npcs_.span_x[slot_], progress);
      npcs_.y[slot_] = along_leg(position.y, npcs_.span_y[slot_], progress);
      set_pace();
      return;
    }
    left -= length << kStrideBits;
    position = leg_end(npcs_, slot_);
  }
  npcs_.x[slot_] = position.x;
  npcs_.y[slot_] = position.y;
  arrive();
}

std::int64_t Walker::stride() const {
  // 32,768 cells a tick, which crosses any map, keeps the sums above within 64 bits.
  constexpr std::uint64_t kLongest = (std::uint64_t{1} << 31) * kMicrosPerSecond;
  constexpr std::uint64_t kDivisor = kMicrosPerSecond >> 6;  // with 64 cancelled from it and from 2^kStrideBits
  Int128 speed = npcs_.values.at(slot_, lang::kSpeedColumn);
  if (engine_.has_slow_ground) speed = speed * view().speed_at(cell_of(npcs_.position(slot_))) >> kFractionBits;
  const Int128 product = speed * engine_.program->tick_length;
  const auto capped = static_cast<std::uint64_t>(std::min<Int128>(product, kLongest));
  return static_cast<std::int64_t>(((capped << (kStrideBits - 6)) + kDivisor - 1) / kDivisor);
}

std::int64_t Walker::leg_length() const {
  return root_up(squared_distance({}, {npcs_.span_x[slot_], npcs_.span_y[slot_]}));
}

void Walker::start_leg(Point from, Point to) {
  npcs_.from_x[slot_] = from.x;
  npcs_.from_y[slot_] = from.y;
  npcs_.span_x[slot_] = to.x - from.x;
  npcs_.span_y[slot_] = to.y - from.y;
}

}  // namespace npcsim::sim
