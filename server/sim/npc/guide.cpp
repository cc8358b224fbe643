#include "sim/npc/guide.hpp"

namespace npcsim::sim {

bool Guide::refresh() {
  const auto radius = static_cast<std::int32_t>(engine_.radius_of(slot_));
  const bool has_jumped = shown_.position() != npcs_.position(slot_);
  const bool has_resized = shown_.radius() != radius;
  const Stage stage = body_.stage;
  const std::int32_t longest_step = longest_step_;
  if (has_jumped) {
    set_stage(Stage::Idle, 0);
    shown_ = {.x = npcs_.x[slot_], .y = npcs_.y[slot_], .shape = shown_.shape & (kRadiusMask | kAsleep)};
    body_.steer = body_.slow_and_veer = body_.headway = body_.stalled_ticks = 0;
  }
  if (has_resized) {
    worker_.party_changes.push_back(weight_in_party(shown_, -1));
    shown_.shape = (shown_.shape & ~kRadiusMask) | radius;
    worker_.party_changes.push_back(weight_in_party(shown_, 1));
  }
  body_.chasers = party_after(npcs_.id[slot_]);
  body_.view = engine_.plans[npcs_.state[slot_]].view;
  set_stride(engine_.view_of(slot_));
  take_up_route();
  if (has_jumped || has_resized || longest_step_ > longest_step) worker_.outdates_grid = true;
  const bool has_news = has_jumped || has_resized || body_.stage != stage || has_route(body_.stage);
  if (shown_.is(kAsleep) || has_jumped) shown_.rank = shown_.is(kFixed) ? 0 : kIdleRank;
  return shown_.is(kAsleep) && (has_news || is_in_wall());
}

// One that stands in the cell that it holds is part of that wall, and stays there.
void Guide::set_stride(const nav::View& view) {
  constexpr std::int64_t kLongestStride = std::int64_t{kMostPasses} * kLongestStep;
  const Cell cell = cell_of(shown_.position());
  const bool is_built_in =
      !npcs_.has(slot_, kRouted) && !view.open_cells().open(cell) && engine_.landscape.held_by(npcs_.id[slot_]) == cell;
  const auto travel = [&](Fixed ground_speed, Micros time) {
    // Both limits lie far above the longest stride, and keep the product within 128 bits.
    const Int128 speed = std::min<Int128>(Int128{npcs_.values.at(slot_, lang::kSpeedColumn)} * ground_speed, INT64_MAX);
    const Int128 product = (speed >> kFractionBits) * time;
    return product >= kLongestStride * kMicrosPerSecond ? kLongestStride
                                                        : static_cast<std::int64_t>(product) / kMicrosPerSecond;
  };
  const Fixed ground_speed = engine_.has_slow_ground ? view.speed_at(cell) : kOne;
  const Micros tick = engine_.program->tick_length;
  const std::int32_t limit = std::clamp(shown_.radius(), kShortestStepLimit, kLongestStep);
  const auto stride = static_cast<std::int32_t>(is_built_in ? 0 : travel(ground_speed, tick));
  body_.passes = std::clamp((stride + limit - 1) / limit, 1, kMostPasses);
  body_.step = std::min(stride / body_.passes, limit);
  longest_step_ = static_cast<std::int32_t>(
      std::min<std::int64_t>(travel(engine_.plans[npcs_.state[slot_]].top_speed, tick), limit));
  body_.enough_headway =
      static_cast<std::int32_t>(std::clamp<std::int64_t>(travel(ground_speed, kMicrosPerSecond / 4), 1, kCell / 2));
  shown_.set(kFixed, body_.step == 0 || engine_.field_of(slot_, lang::kPushableField) == 0);
}

void Guide::take_up_route() {
  if (npcs_.has(slot_, kRouted)) {
    const bool retries = body_.stage == Stage::Retrying ? walker().party() == shown_.party : walker().repeats_arrival();
    if (!retries) npcs_.clear(slot_, kArrived);
    // A stall is forgotten only with headway, but time away from home is no stall.
    if (body_.stage == Stage::Home) body_.stalled_ticks = 0;
    if (walker().party() != shown_.party || !waypoints_of(npcs_.tail[slot_]).empty()) body_.spread = 0;
    set_stage(retries ? Stage::Retrying : Stage::Walking, walker().party());
    return aim_at_leg_end();
  }
  body_.beyond = body_.spread = 0;
  if (!npcs_.has(slot_, kArrived)) {
    set_stage(Stage::Idle, 0);
    body_.aim = {};
  } else if (body_.stage != Stage::Gathered && body_.stage != Stage::Home) {
    set_stage(Stage::Home, party_at(shown_.position()));
    body_.stalled_ticks = 0;
    body_.aim = shown_.position();
  }
}

void Guide::aim_at_leg_end() {
  body_.aim = spread_aim(leg_end(npcs_, slot_), unpack_pair(body_.spread));
  const std::span<const Point> tail = waypoints_of(npcs_.tail[slot_]);
  const std::int64_t length = std::max<std::int64_t>(length_of(body_.aim, tail) >> kRankLengthShift, 1);
  body_.beyond =
      tail.empty() && body_.spread == 0 ? 0 : static_cast<std::int32_t>(std::min<std::int64_t>(length, kLongestRanked));
}

void Guide::spread_out(Point spread) {
  body_.spread = pack_pair(spread);
  aim_at_leg_end();
}

void Guide::set_stage(Stage stage, std::int32_t party) {
  body_.stage = stage;
  if (is_settled(stage) == shown_.is(kSettled) && party == shown_.party) return;
  if (shown_.is(kSettled)) worker_.party_changes.push_back(weight_in_party(shown_, -1));
  shown_.set(kSettled, is_settled(stage));
  shown_.party = party;
  if (shown_.is(kSettled)) worker_.party_changes.push_back(weight_in_party(shown_, 1));
}

bool Guide::is_in_wall() const {
  const nav::Grid& open = engine_.view_of(slot_).open_cells();
  const auto radius = static_cast<std::int32_t>(nav::wall_radius(shown_.radius()));
  if (body_.step == 0 || !may_be_near_walls(open, shown_.position(), radius)) return false;
  std::vector<NearWall>& walls = worker_.squad_work.walls;
  walls.clear();
  find_near_walls(open, engine_.program->scenario.map->walls, shown_.position(), radius, 0, walls);
  return std::ranges::any_of(walls, [](const NearWall& wall) { return wall.gap < -kWallTolerance; });
}

void Guide::follow_step(std::int32_t signs, bool reviews) {
  constexpr std::int32_t kSecondsToReturn = 10;
  if (body_.stage == Stage::Home) {
    if ((signs & kAimIsCovered) != 0) body_.aim = shown_.position();  // someone has taken its spot
    if ((signs & kPushedByMate) != 0 || body_.stalled_ticks >= kSecondsToReturn * engine_.ticks_per_second) {
      set_stage(Stage::Gathered, shown_.party);
    }
    return;
  }
  if (body_.beyond == 0 && shown_.position() == body_.aim)
    return settle(shown_.party < 0 ? Stage::Gathered : Stage::Home);
  if (has_gathered(signs)) return settle(Stage::Gathered);
  if (body_.stage == Stage::Retrying) {
    npcs_.clear(slot_, kArrived);
    set_stage(Stage::Walking, shown_.party);
  }
  if (body_.spread == 0) pass_waypoints(reviews);
  if (!reviews || (signs & kTouchedWall) == 0 || engine_.girth_of(slot_).sees(shown_.position(), body_.aim)) return;
  // The crowd has carried it round a corner, or a wall has narrowed its way.

  body_.spread = 0;
  walker().replan();
  take_up_route();
}

const Shown& Guide::quarry() const {
  const Slot slot = shown_.party < 0 ? npcs_.slots.find(npcs_.quarry[slot_]) : kNil;
  return engine_.crowd.shown(slot == kNil ? kNoBody : npcs_.body[slot]);
}

// It has come as near to its goal as others let it.
bool Guide::has_gathered(std::int32_t signs) const {
  const std::int64_t radius = shown_.radius();
  const std::int64_t slack = yield_gap(shown_.radius()) * 3 / 8;
  const Shown& target = quarry();
  if (target.radius() > 0 && is_within(radius + target.radius() + slack / 2, target.position())) return true;
  const bool has_stalled = body_.stalled_ticks >= engine_.ticks_per_second;
  if (body_.beyond == 0 && ((signs & kAimIsCovered) != 0 || (has_stalled && is_within(2 * radius, body_.aim))))
    return true;
  if ((signs & kMetSettledMate) == 0) return false;
  const bool has_given_up = shown_.party < 0 ? body_.stalled_ticks >= engine_.ticks_per_second * 5 / 2 : has_stalled;
  if (has_given_up || body_.stage == Stage::Retrying) return true;
  // Outside the disc that the party needs, it presses on or goes round, and so the party stays round.
  const std::int64_t weight =
      engine_.crowd.weight_of(shown_.party) + radius * radius + std::int64_t{target.radius()} * target.radius();
  const std::int64_t room = root_down(2 * weight) + slack - (std::int64_t{body_.beyond} << kRankLengthShift);
  return room > 0 && is_within(room, leg_end(npcs_, slot_));
}

void Guide::settle(Stage stage) {
  body_.aim = route_end(npcs_, slot_);
  body_.beyond = body_.spread = body_.headway = body_.stalled_ticks = 0;
  shown_.wish = shown_.velocity = 0;
  walker().arrive();
  set_stage(stage, shown_.party);
}

// A crowd cannot pass through one point, so each takes the next waypoint as soon as it can walk straight there.
// Far from the waypoint only those who are held up look for that, so that the others keep to their roads.
void Guide::pass_waypoints(bool reviews) {
  constexpr std::int64_t kNear = 2 * kOne;
  while (body_.beyond != 0) {
    const Point next = *npcs_.tail[slot_];
    const bool is_there = is_within(body_.step, body_.aim);
    const bool is_over = is_within(shown_.radius() + body_.step, body_.aim);
    const bool looks =
        reviews && (unpack_pair(body_.slow_and_veer).x > kUnit / 4 || is_within(kNear + shown_.radius(), body_.aim));
    if (!is_there && !is_over && !looks) return;
    const nav::Girth girth = engine_.girth_of(slot_);
    if (!is_there && !girth.has_clear_way(shown_.position(), next) &&
        !(is_over && reviews && girth.sees(shown_.position(), next))) {
      return;
    }
    walker().next_leg();
    aim_at_leg_end();
  }
}

}  // namespace npcsim::sim
