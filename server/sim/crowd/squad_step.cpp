// Highway compiles this file once for each vector target. Neighbours come in no fixed order, so all that is gathered
// from them is a sum, or a least or greatest with its ties broken. tests/sim/plain/bodies.cpp is the same, one at a
// time.
#include "sim/crowd/squad_step.hpp"

#include <bit>
#include <cstddef>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/crowd/squad_step.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "sim/crowd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace npcsim::sim::HWY_NAMESPACE {
namespace {

constexpr std::int32_t kNoLimit = 1 << 18;
constexpr std::int32_t kFarthest = 30'000;  // keeps a squared length within 31 bits

HWY_INLINE Flags is(Ints stage, Stage wanted) { return stage == static_cast<std::int32_t>(wanted); }

// To the nearest, so that no direction is favoured.
HWY_INLINE Vectors scaled(Vectors a, Ints units) { return (a * units + Vectors{kUnit / 2, kUnit / 2}) >> kUnitBits; }

HWY_INLINE Vectors unit_of(Vectors a, Ints length) {
  const Divisor by(max(length, 1));
  return {by.of(a.x << kUnitBits), by.of(a.y << kUnitBits)};
}

// For parts of at most kFarthest.
HWY_INLINE Vectors shortened(Vectors a, Ints most) {
  const Ints squared = dot(a, a);
  const Flags is_long = squared > most * most;
  if (!any(is_long)) return a;
  const Divisor by(max(root(squared) + 1, most));
  return pick(is_long, {by.of(a.x * most), by.of(a.y * most)}, a);
}

// Moves `eighths` of the way, rounded so that it gets there in the end.
HWY_INLINE Vectors eased(Vectors from, Vectors to, std::int32_t eighths) {
  const Vectors change = (to - from) * eighths;
  return from + ((change + Vectors{only(change.x > 0, 7), only(change.y > 0, 7)}) >> 3);
}

class Step {
 public:
  HWY_INLINE Step(Crowd& crowd, Squad& squad, std::size_t first, const Pass& pass, SquadWork& work)
      : bodies_(crowd.bodies().data()), squad_(squad), first_(first), pass_(pass), work_(work) {
    const Quads place = own_words<offsetof(Body, shown.x)>();
    const Quads motion = own_words<offsetof(Body, shown.wish)>();
    const Quads memory = own_words<offsetof(Body, steer)>();
    const Quads route = own_words<offsetof(Body, aim)>();
    const Quads role = own_words<offsetof(Body, stage)>();
    position_ = {place.a, place.b};
    shape_ = place.c;
    radius_ = shape_ & kRadiusMask;
    level_ = shape_ >> kLevelShift;
    last_rank_ = place.d;
    wish_ = unpack(motion.a);
    party_ = motion.b;
    velocity_ = unpack(motion.c);
    steer_ = unpack(memory.a);
    slow_ = unpack(memory.b).x;
    veer_ = unpack(memory.b).y;
    headway_ = memory.c;
    stalled_ = memory.d;
    beyond_ = route.c;
    step_ = route.d;
    stage_ = role.a;
    chasers_ = role.b;
    enough_headway_ = role.d;
    to_aim_ = only(stage_ >= static_cast<std::int32_t>(Stage::Home), Vectors{route.a, route.b} - position_);
    moving_ = in_lanes(squad.moving);
  }

  HWY_INLINE void run() {
    take_aim();
    if (const Flags steers = in_lanes(work_.steering); any(steers)) steer(steers);
    choose_desire();
    feel_walls();
    feel_neighbours();
    give_way();
    take_step();
    remember();
  }

 private:
  HWY_INLINE Flags in_lanes(std::uint32_t bits) const {
    return ((Ints(static_cast<std::int32_t>(bits >> first_)) >> Ints(hn::Iota(IntTag(), 0))) & 1) == 1;
  }
  template <std::size_t kOffset>
  HWY_INLINE std::int32_t* word_of(std::int32_t index) const {
    return reinterpret_cast<std::int32_t*>(reinterpret_cast<char*>(bodies_ + index) + kOffset);
  }
  template <std::size_t kOffset>
  HWY_INLINE Quads words_of(const Squad::Row& row) const {
    return load_quads([&](std::size_t lane) { return word_of<kOffset>(row[first_ + lane]); });
  }
  template <std::size_t kOffset>
  HWY_INLINE Quads own_words() const {
    return words_of<kOffset>(squad_.members);
  }

  HWY_INLINE void take_aim() {
    const Ints size = abs(to_aim_.x) | abs(to_aim_.y);
    const Ints shift =
        only(size >= 1 << 14, 4) + only(size >= 1 << 18, 4) + only(size >= 1 << 22, 4) + only(size >= 1 << 26, 4);
    const Vectors coarse = to_aim_ >> shift;
    const Ints length = root(dot(coarse, coarse));
    heading_ = unit_of(coarse, length);
    distance_ = length << shift;
    seeks_ = (distance_ > 0) & !is(stage_, Stage::Retrying);
    is_last_ = beyond_ == 0;
    closes_in_ = seeks_ & is_last_ & (distance_ <= step_ * 4);
    const Ints left = min((distance_ >> kRankLengthShift) + beyond_, kLongestRanked);
    const Flags is_fixed = has(shape_, kFixed);
    const Flags walks = stage_ > static_cast<std::int32_t>(Stage::Retrying);
    own_rank_ = pick(walks, ((left + 1) << kHopBits) + only(!is_fixed, kPushableRank),
                     only(!is_fixed, pick(is(stage_, Stage::Home), kHomeRank, kIdleRank)));
  }

  // Turns aside from those ahead whom it would pass too closely, and keeps right against a counterflow.
  HWY_INLINE void steer(Flags steers) {
    const Vectors free = scaled(heading_, step_);
    const Ints look = min(radius_ * 6, kLookGap);
    const Ints clearance = min(radius_ * 5 >> 4, kCell / 10);
    const Ints stops_at = pick(is_last_, distance_, INT32_MAX) >> 8;
    Vectors sum;
    Ints level;
    Ints companions;
    for (const Squad::Row& row : work_.in_sight) {
      const Quads place = words_of<offsetof(Body, shown.x)>(row);
      const Quads motion = words_of<offsetof(Body, shown.wish)>(row);
      const Vectors offset = clamp((Vectors{place.a, place.b} - position_) >> 8, 1 << 13);
      const Ints radius = place.c & kRadiusMask;
      const Ints range = (radius_ + radius + look) >> 8;
      const Ints ahead = dot(offset, heading_) >> kUnitBits;
      const Flags is_near = dot(offset, offset) < range * range;
      const Flags counts = is_near & (ahead > 0) & (ahead + (radius >> 8) < stops_at);

      const Ints agreement = dot(unpack(motion.d), heading_);
      const Flags is_oncoming = counts & (agreement < -8 * kUnit * (kUnit / 16));
      const Flags is_companion = (counts) & (agreement > 8 * kUnit * (kUnit / 16));
      level = max(level, pick(is_oncoming, kTopLevel, only(is_companion & counts, (place.c >> kLevelShift) - 1)));
      companions = companions + only(is_companion, 1);

      const Vectors closing = free - unpack(motion.c);
      const Ints speed = max(abs(closing.x), abs(closing.y)) + (min(abs(closing.x), abs(closing.y)) * 3 >> 3);
      const Ints along = dot(offset, closing) >> 8;
      const Ints aside = cross(closing, offset) - only(is_oncoming, (clearance >> 8) * speed);
      const Ints shortfall = ((radius_ + radius + clearance) >> 8) * speed - abs(aside);
      const Flags dodges = counts & (along > 0) & (shortfall > 0);
      const Ints turn = only(dodges, Divisor(max(along, 1)).of_positive(clamp(shortfall, 0, along * 128)));
      sum = sum + ((right_of(closing) * pick(aside > 0, -turn, turn)) >> 8);
    }
    const Ints lean = only((level > 0) & (companions >= 2), 205 + max(slow_ - 2048, 0) * 5);
    const Vectors steer = clamp(((sum * 12) >> 4) + scaled(right_of(free), lean), kFarthest);
    steer_ = pick(steers, shortened(steer, min(step_ * 24 >> 4, kFarthest)), steer_);
    level_ = pick(steers, level, level_);
  }

  HWY_INLINE void choose_desire() {
    steer_ = only(seeks_, steer_);
    level_ = only(seeks_, level_);
    veer_ = only(seeks_ & !(is_last_ & (distance_ <= radius_ * 2)), veer_);
    const Ints forward = kUnit - abs(veer_);
    const Ints sideways = kUnit - abs(forward);
    course_ = scaled(heading_, forward) + scaled(right_of(heading_), pick(veer_ < 0, -sideways, sideways));
    const Vectors ahead = scaled(course_, step_);
    const Vectors turned = pick(veer_ == 0, ahead + only(!closes_in_, steer_), ahead + ahead);
    desire_ = only(seeks_, pick(distance_ < step_, to_aim_, shortened(clamp(turned, kFarthest), step_)));
  }

  HWY_INLINE void add_limits(Vectors normal, Ints step, Ints wish) {
    SquadWork::Limits& limits = work_.limits[limit_count_++];
    store(normal.x, limits.normal_x.data());
    store(normal.y, limits.normal_y.data());
    store(step, limits.step.data());
    store(wish, limits.wish.data());
  }

  HWY_INLINE void feel_walls() {
    std::uint32_t most = 0;
    const std::uint32_t* starts = work_.wall_starts.data() + first_;
    if (!work_.walls.empty()) {
      for (std::size_t lane = 0; lane < kLanes; ++lane) most = std::max(most, starts[lane + 1] - starts[lane]);
    }
    if (work_.limits.size() < most + squad_.contacts.size()) work_.limits.resize(most + squad_.contacts.size());
    for (std::uint32_t number = 0; number < most; ++number) {
      SquadWork::Limits row{};
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        const bool exists = starts[lane] + number < starts[lane + 1];
        const NearWall wall = exists ? work_.walls[starts[lane] + number] : NearWall{{}, kNoLimit};
        row.normal_x[lane] = wall.normal.x;
        row.normal_y[lane] = wall.normal.y;
        row.step[lane] = wall.gap;
      }
      const Vectors normal{load(row.normal_x.data()), load(row.normal_y.data())};
      const Ints gap = load(row.step.data());
      const Flags overlaps = gap < -kWallTolerance;
      touches_wall_ = touches_wall_ | ((gap < kNoLimit) & (dot(normal, course_) > 0));
      is_in_wall_ = is_in_wall_ | overlaps;
      push_ = push_ - only(overlaps, scaled(normal, min(kCell / 64 - gap, step_ * 2)));
      add_limits(normal, max(gap, 0), max(gap, 0));
    }
  }

  HWY_INLINE void feel_neighbours() {
    const Ints yield_gap = min(radius_ + (radius_ >> 2), kYieldGap);
    const Ints range = only(moving_, max(yield_gap, step_ * 2));
    const Flags is_fixed = has(shape_, kFixed);
    const Flags is_settled = has(shape_, kSettled);
    const Ints standing = min(last_rank_, own_rank_);
    rank_ = own_rank_;
    for (const Squad::Row& row : squad_.contacts) {
      const Quads place = words_of<offsetof(Body, shown.x)>(row);
      const Ints radii = radius_ + (place.c & kRadiusMask);
      const Ints shift = pick(radii < 2 * kCell, 3, 6);
      const Vectors offset = clamp((Vectors{place.a, place.b} - position_) >> shift, kFarthest);
      const Ints squared = dot(offset, offset);
      const Ints limit = (radii + range) >> shift;
      const Flags is_near = moving_ & (squared < limit * limit);
      if (!any(is_near)) continue;
      const Quads motion = words_of<offsetof(Body, shown.wish)>(row);
      const Ints length = root(squared);
      const Ints gap = (length << shift) - radii;
      const Vectors normal = unit_of(offset, length);
      const Flags other_is_fixed = has(place.c, kFixed);
      const Flags is_mate = (motion.b == party_) & (party_ != 0);

      const Flags overlaps = is_near & (gap < -(Ints(4) << shift));
      const Flags is_deep = overlaps & (gap < -(radii >> 4));
      if (any(overlaps)) part_from(overlaps & (other_is_fixed | !is_fixed), is_deep, normal, gap, squared == 0);

      const Ints rank = place.d;
      const Flags wins_tie = (rank == standing) & (rank < kHomeRank) & (pack(normal) > 0);
      const Flags in_reach = is_near & (gap < pick(is_settled & is_mate, yield_gap >> 2, yield_gap));
      const Flags yields = in_reach & ((rank < standing) | wins_tie) & (own_rank_ > 0) & (other_is_fixed | !is_fixed) &
                           (motion.b != chasers_);
      const Ints its_wish = dot(unpack(motion.a), normal) >> kUnitBits;
      const Flags is_pushed = yields & (its_wish < -1);
      const Ints slack = (max(gap - (yield_gap >> 3), 0) * 43) >> 8;
      add_limits(normal, pick(is_near & !is_deep, max(gap, 0) >> 1, kNoLimit),
                 pick(yields, its_wish + slack, kNoLimit));
      is_pushed_ = is_pushed_ | is_pushed;
      rank_ = min(rank_, pick(is_pushed & ((rank & ((1 << kHopBits) - 1)) < 10), rank + 1, kIdleRank));
      if (0) {
        const Vectors its = unpack(motion.a);
        sidestep_ = sidestep_ + only(is_pushed, right_of(its) * pick(cross(its, normal) > 0, -1, 1));
      }

      const Flags touches = is_near & (gap < (yield_gap * 3 >> 3));
      const Ints in_way = dot(normal, course_);
      signs_ = signs_ | only(is_pushed & is_mate, kPushedByMate) |
               only(touches & is_mate & has(place.c, kSettled) & (in_way > kUnit * (kUnit / 4)), kMetSettledMate);
      if (const Flags stands = touches & (rank == 0); any(stands)) meet_fixture(stands, place, radii, normal, in_way);

      const Flags presses = is_near & (gap < yield_gap) & !other_is_fixed & (dot(wish_, normal) > 0);
      for (std::uint32_t woken = bits_of(has(place.c, kAsleep) & (overlaps | presses)); woken != 0; woken &= woken - 1)
        work_.woken.push_back(row[first_ + static_cast<std::size_t>(std::countr_zero(woken))]);
    }
  }

  // Bodies on one spot each leave in a direction that follows from their id.
  HWY_INLINE void part_from(Flags moves, Flags is_deep, Vectors normal, Ints gap, Flags coincides) {
    const Vectors own_way{(chasers_ * -1'640'531'535) >> 19, (chasers_ * -2'048'144'789) >> 19};
    push_ = push_ - only(moves, scaled(pick(coincides, own_way, normal), min(kCell / 64 - gap, step_)));
    overlaps_ = overlaps_ | moves;
    is_deep_ = is_deep_ | (moves & is_deep);
  }

  // It touches a body that stands and cannot be pushed.
  HWY_INLINE void meet_fixture(Flags touches, const Quads& place, Ints radii, Vectors normal, Ints in_way) {
    const Vectors from_aim = clamp((Vectors{place.a, place.b} - position_ - to_aim_) >> 6, kFarthest);
    const Flags covers_aim = touches & (dot(from_aim, from_aim) < (radii >> 6) * (radii >> 6));
    signs_ = signs_ | only(covers_aim, kAimIsCovered);
    const Flags blocks = touches & (in_way > kUnit * (kUnit / 8));
    is_blocked_ = is_blocked_ | blocks;
    blocked_side_ = blocked_side_ + only(blocks, cross(heading_, normal) >> kUnitBits);
  }

  // Projects twice onto the limit that is broken worst.
  template <Squad::Row SquadWork::Limits::* kLimit>
  HWY_INLINE Vectors held_back(Vectors move) const {
    for (int round = 0; round < 2; ++round) {
      Ints worst;
      Ints worst_normal = INT32_MAX;
      for (const SquadWork::Limits& limits : std::span(work_.limits.data(), limit_count_)) {
        const Vectors normal{load(limits.normal_x.data()), load(limits.normal_y.data())};
        const Ints excess = dot(move, normal) - (load((limits.*kLimit).data()) << kUnitBits);
        const Flags is_worse = (excess > worst) | ((excess == worst) & (pack(normal) > worst_normal));
        worst = max(worst, excess);
        worst_normal = pick(is_worse, pack(normal), worst_normal);
      }
      if (!any(worst > 0)) break;
      move = clamp(move - only(worst > 0, scaled(unpack(worst_normal), (worst >> kUnitBits) + 3)), kFarthest);
    }
    return move;
  }

  HWY_INLINE void give_way() {
    const Flags gives_up = is_pushed_ & (stalled_ >= pass_.ticks_per_second * 10 / 10);
    Vectors target = pick(gives_up, scaled(desire_, kUnit - slow_), desire_);
    if (0) target = clamp(target + only(!seeks_, (sidestep_ * 0) >> 4), kFarthest);
    target = held_back<&SquadWork::Limits::wish>(target);
    target = shortened(clamp(only(!is_deep_, target) + push_, kFarthest), step_);
    wish_ = pick(closes_in_, target, eased(wish_, target, 2));
    rank_ = pick(is_deep_ | is_in_wall_, min(rank_, pick(has(shape_, kFixed), 1 << kHopBits, kPushableRank)), rank_);
  }

  HWY_INLINE void take_step() {
    const Vectors smooth = pick(closes_in_, wish_, eased(velocity_, wish_, 5));
    const Vectors move = shortened(held_back<&SquadWork::Limits::step>(smooth), step_);
    Ints share = kUnit;
    for (const SquadWork::Limits& limits : std::span(work_.limits.data(), limit_count_)) {
      const Ints reach = dot(move, {load(limits.normal_x.data()), load(limits.normal_y.data())});
      const Ints limit = load(limits.step.data()) << kUnitBits;
      const Flags is_broken = reach > limit;
      if (!any(is_broken)) continue;
      share = min(share,
                  pick(is_broken, Divisor(max(reach >> kUnitBits, 0) + 1).of_positive(only(is_broken, limit)), kUnit));
    }
    const Vectors product = move * share;
    velocity_ = (product + Vectors{only(product.x < 0, kUnit - 1), only(product.y < 0, kUnit - 1)}) >> kUnitBits;
  }

  // In a pocket between bodies that cannot be pushed it turns further aside until it moves, and then follows them.
  // Where they meet a wall it tries the other way.
  HWY_INLINE Ints next_veer() const {
    const Flags turns_left = pick(veer_ == 0, -blocked_side_, veer_) < 0;
    const Flags is_trapped = (slow_ > 2048) & (is_blocked_ | (touches_wall_ & (veer_ != 0)));
    const Ints size = pick(is_trapped, abs(veer_) + 256, pick(is_blocked_, abs(veer_), max(abs(veer_) - 128, 0)));
    const Flags turns_back = size > pick(touches_wall_, 5120, 2 * kUnit);
    const Ints signed_size = pick(turns_back, -kUnit, size);
    return pick(turns_left, -signed_size, signed_size);
  }

  HWY_INLINE void remember() {
    const Ints made = clamp(dot(velocity_, course_), 0, step_ << kUnitBits);
    const Ints lost = only(seeks_ & !closes_in_, kUnit - Divisor(max(step_, 1)).of_positive(made));
    slow_ = only(seeks_, slow_ + ((lost - slow_) >> 2));
    headway_ = max(headway_ + (dot(velocity_, heading_) >> kUnitBits), enough_headway_ * -4);
    const Flags stalls = seeks_ & (headway_ < enough_headway_);
    const Ints stalled = only(stalls, min(stalled_ + (pass_.number == 0 ? 1 : 0), kLongestStall));

    const Flags sleeps = (stage_ <= static_cast<std::int32_t>(Stage::Home)) & !seeks_ & is_zero(wish_) &
                         is_zero(velocity_) & !overlaps_ & !is_in_wall_;
    const Ints shape = (shape_ & ((1 << kLevelShift) - 1)) | (level_ << kLevelShift) | only(sleeps, kAsleep);
    const Vectors position = position_ + velocity_;
    const std::uint32_t lanes = bits_of(moving_);
    store_quads({position.x, position.y, shape, pick(sleeps, own_rank_, rank_)}, lanes,
                [&](std::size_t lane) { return &squad_.next[first_ + lane].x; });
    store_quads({pack(wish_), party_, pack(velocity_), pack(only(seeks_, heading_))}, lanes,
                [&](std::size_t lane) { return &squad_.next[first_ + lane].wish; });
    store_quads({pack(steer_), pack({slow_, next_veer()}), only(stalls, headway_), stalled}, lanes,
                [&](std::size_t lane) { return word_of<offsetof(Body, steer)>(squad_.members[first_ + lane]); });
    store(signs_ | only(touches_wall_, kTouchedWall), work_.signs.data() + first_);
  }

  Body* bodies_;
  Squad& squad_;
  std::size_t first_;  // the member in the first lane
  const Pass& pass_;
  SquadWork& work_;
  std::size_t limit_count_ = 0;

  // As Body has them.
  Vectors position_, wish_, velocity_, steer_, to_aim_;
  Ints shape_, radius_, level_, last_rank_, party_, slow_, veer_, headway_, stalled_;
  Ints beyond_, step_, stage_, chasers_, enough_headway_;

  Vectors heading_;  // toward the aim
  Vectors course_;   // the same, veered
  Vectors desire_;   // its step if nobody were near
  Vectors push_;     // out of overlaps
  Vectors sidestep_;
  Ints distance_, own_rank_, rank_, signs_, blocked_side_;
  Flags moving_ = none(), seeks_ = none(), is_last_ = none(), closes_in_ = none();
  Flags touches_wall_ = none(), is_in_wall_ = none(), overlaps_ = none(), is_deep_ = none();
  Flags is_pushed_ = none(), is_blocked_ = none();
};

}  // namespace

void step_squad_in_lanes(Crowd& crowd, Squad& squad, const Pass& pass, SquadWork& work) {
  for (std::size_t first = 0; first < Squad::kSize; first += kLanes) {
    if ((squad.moving >> first & ((1U << kLanes) - 1)) != 0) Step(crowd, squad, first, pass, work).run();
  }
}

}  // namespace npcsim::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace npcsim::sim {

HWY_EXPORT(step_squad_in_lanes);

void step_squad(Crowd& crowd, Squad& squad, const Pass& pass, SquadWork& work) {
  HWY_DYNAMIC_DISPATCH(step_squad_in_lanes)(crowd, squad, pass, work);
}

}  // namespace npcsim::sim
#endif
