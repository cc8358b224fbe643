// Highway compiles this file once for each vector target. Neighbours come in no fixed order, so all that is gathered
// from them is a sum, or a least or greatest with its ties broken.
#include "sim/crowd/squad_step.hpp"

#include <bit>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/crowd/squad_step.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "sim/crowd/steering-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace npcsim::sim::HWY_NAMESPACE {
namespace {

constexpr std::int32_t kNoLimit = 1 << 18;

constexpr std::int32_t kMostHops = 14;
constexpr std::int32_t kMostHopsInQueue = 5;
constexpr std::int32_t kPartingGap = kCell / 64;  // which overlapping bodies aim for

HWY_INLINE Ints number_of(Stage stage) { return static_cast<std::int32_t>(stage); }
HWY_INLINE Ints yield_gap_of(Ints radius) { return min(radius + (radius >> 2), kYieldGap); }

// Moves `eighths` of the way, rounded so that it gets there in the end.
HWY_INLINE Vectors eased(Vectors from, Vectors to, std::int32_t eighths) {
  const Vectors change = (to - from) * eighths;
  return from + ((change + Vectors{only(change.x > 0, 7), only(change.y > 0, 7)}) >> 3);
}

// Where a neighbour is, in units of 2^shift.
struct Nearness {
  Ints radii;
  Ints shift;
  Vectors offset;
  Ints squared;
  Flags is_near;
};

// A neighbour that is near.
struct Contact {
  Places other;
  Motions motion;
  Nearness nearness;
  Pairs normal;
  Ints gap;
  Flags is_near;
};

class Step {
 public:
  HWY_INLINE Step(Crowd& crowd, const Squad& squad, std::size_t first, const Pass& pass, SquadWork& work)
      : crowd_(crowd),
        shown_(&crowd.shown(0)),
        squad_(squad),
        members_(squad.members.data() + first),
        first_(first),
        pass_(pass),
        work_(work),
        own_(places_of(shown_, members_)),
        last_(motions_of(shown_, members_)) {
    const Quads memory = load_quads([&](std::size_t lane) { return &crowd[members_[lane]].steer; });
    const Quads route = load_quads([&](std::size_t lane) { return &crowd[members_[lane]].aim.x; });
    const Quads role = load_quads([&](std::size_t lane) { return &crowd[members_[lane]].chasers; });
    radius_ = own_.shape & kRadiusMask;
    level_ = (own_.shape >> kLevelShift) & 15;
    attempt_ = own_.shape >> kAttemptShift;
    steer_ = unpack({memory.a});
    slow_ = unpack({memory.b}).x;
    veer_ = unpack({memory.b}).y;
    headway_ = memory.c;
    stalled_ = memory.d;
    beyond_ = route.c;
    step_ = route.d;
    chasers_ = role.a;
    stage_ = role.b;
    enough_headway_ = role.d;
    to_aim_ = only(stage_ >= number_of(Stage::Home), Vectors{route.a, route.b} - own_.position);
    moving_ = in_lanes(work.moving);
    is_fixed_ = has(own_.shape, kFixed);
    yield_gap_ = yield_gap_of(radius_);
  }

  void run() {
    take_aim();
    choose_desire();
    feel_walls();
    feel_neighbours();
    give_way();
    take_step();
    remember();
  }

 private:
  HWY_INLINE Flags in_lanes(std::uint32_t bits) const {
    return has(Ints(static_cast<std::int32_t>(bits >> first_)) >> Ints(hn::Iota(IntTag(), 0)), 1);
  }

  void take_aim() {
    const Ints size = max(abs(to_aim_.x), abs(to_aim_.y));
    const Ints shift =
        only(size >= 1 << 14, 4) + only(size >= 1 << 18, 4) + only(size >= 1 << 22, 4) + only(size >= 1 << 26, 4);
    const Vectors coarse = to_aim_ >> shift;
    const Ints length = root(dot(coarse, coarse));
    heading_ = unit_of(coarse, length);
    distance_ = length << shift;
    seeks_ = (distance_ > 0) & (stage_ != number_of(Stage::Retrying));
    closes_in_ = seeks_ & (beyond_ == 0) & (distance_ <= step_ << 2);
    // One that veers ranks as if it were nearer, so that those behind do not press it into a corner.
    const Ints left = min((distance_ >> kRankLengthShift) + beyond_, kLongestRanked) >> only(veer_ > 0, 2);
    const Ints walking_rank = (left + 1) << kHopBits;
    const Ints walkers_class =
        only(!is_fixed_, kPushableRank) + only(has(own_.shape, kDefers), kReturningRank - kPushableRank);
    const Flags returns = (stage_ == number_of(Stage::Home)) & (distance_ > radius_);
    own_rank_ = pick(stage_ == number_of(Stage::Walking), walking_rank + walkers_class,
                     only(!is_fixed_, pick(returns, walking_rank + kReturningRank, kIdleRank)));
  }

  void choose_desire() {
    if (const Flags steers = in_lanes(work_.steering); any(steers)) {
      const Steerer body{own_.position, radius_, heading_, step_, pick(beyond_ == 0, distance_, INT32_MAX),
                         last_.party,   slow_};
      const Steering steering = steer(body, shown_, work_.in_sight, first_);
      steer_ = pick(steers, steering.steer, steer_);
      level_ = pick(steers, steering.level, level_);
    }
    steer_ = only(seeks_, steer_);
    level_ = only(seeks_, level_);
    queues_ = (stage_ == number_of(Stage::Walking)) & (level_ == 0);
    veer_ = only(seeks_ & ((beyond_ != 0) | (distance_ > radius_ << 1)), veer_);
    Vectors course = heading_;
    if (any(veer_ > 0)) {
      const Ints forward = kUnit - veer_;
      const Ints sideways = kUnit - abs(forward);
      course = scaled(heading_, forward) + scaled(right_of(heading_), pick(has(attempt_, 1), sideways, -sideways));
    }
    course_ = pack(course);
    const Vectors ahead = scaled(course, step_);
    const Vectors turned = ahead + pick(veer_ == 0, only(!closes_in_, steer_), ahead);
    desire_ = only(seeks_, pick(distance_ < step_, to_aim_, shortened(turned, step_)));
  }

  HWY_INLINE void add_limits(Pairs normal, Ints gap, Ints step, Ints wish) {
    SquadWork::Limits& limits = work_.limits[limit_count_++];
    store(normal.words, limits.normal.data());
    store(gap, limits.gap.data());
    store(step << kUnitBits, limits.step.data());
    store(wish << kUnitBits, limits.wish.data());
  }

  void feel_walls() {
    const std::size_t most_limits = work_.walls.size() + squad_.contacts.size();
    if (work_.limits.size() < most_limits) work_.limits.resize(most_limits);
    if (work_.walls.empty()) return;
    const std::int32_t* counts = work_.wall_counts.data() + first_;
    const std::int32_t most = *std::max_element(counts, counts + kLanes);
    for (std::int32_t number = 0; number < most; ++number) {
      const NearWall* walls = work_.walls.data() + std::accumulate(counts - first_, counts, 0);
      Squad::Row normals{};
      Squad::Row gaps{};
      for (std::size_t lane = 0; lane < kLanes; walls += counts[lane++]) {
        normals[lane] = number < counts[lane] ? pack_pair(walls[number].normal) : 0;
        gaps[lane] = number < counts[lane] ? walls[number].gap : kNoLimit;
      }
      const Pairs normal{load(normals.data())};
      const Ints gap = load(gaps.data());
      const Flags overlaps = gap < -kWallTolerance;
      touches_wall_ = touches_wall_ | (dot(normal, course_) > 0);
      is_in_wall_ = is_in_wall_ | overlaps;
      toward_walls_ = toward_walls_ + unpack(normal);
      wall_count_ = wall_count_ + only(normal.words != 0, 1);
      push_ = push_ - only(overlaps, scaled(unpack(normal), min(kPartingGap - gap, step_ << 1)));
      add_limits(normal, gap, max(gap, 0), max(gap, 0));
    }
  }

  HWY_INLINE Nearness nearness_of(const Places& other) const {
    const Ints radii = radius_ + (other.shape & kRadiusMask);
    const Ints shift = pick(radii < 2 * kCell, 3, 6);
    const Vectors offset = clamp((other.position - own_.position) >> shift, kFarthest);
    const Ints squared = dot(offset, offset);
    const Ints limit = (radii + max(yield_gap_, step_ << 1)) >> shift;
    return {radii, shift, offset, squared, moving_ & (squared < limit * limit)};
  }

  // Most of those listed are not near yet. Closing the gaps leaves fewer rows for the costly part.
  std::span<const Squad::Row> contacts_in_reach() {
    constexpr std::size_t kFewRows = 2;
    constexpr std::size_t kManyRows = 24;  // as in a heap, where all are near
    const std::vector<Squad::Row>& listed = squad_.contacts;
    if (listed.size() <= kFewRows || listed.size() > kManyRows) return listed;
    if (work_.in_reach.size() < listed.size()) work_.in_reach.resize(listed.size());
    Squad::Row* const rows = work_.in_reach.data();
    Ints counts;
    std::int32_t most = 0;
    for (const Squad::Row& row : listed) {
      const Flags is_near = nearness_of(places_of(shown_, row.data() + first_)).is_near;
      const Ints bodies = load(row.data() + first_);
      store(kNoBody, rows[most].data() + first_);
      for (std::int32_t number = 0; number <= most; ++number) {
        std::int32_t* const target = rows[number].data() + first_;
        store(pick(is_near & (counts == number), bodies, load(target)), target);
      }
      counts = counts + only(is_near, 1);
      most += any(counts > most) ? 1 : 0;
    }
    return {rows, static_cast<std::size_t>(most)};
  }

  void feel_neighbours() {
    rank_ = own_rank_;
    for (const Squad::Row& row : contacts_in_reach()) {
      const Places other = places_of(shown_, row.data() + first_);
      const Nearness nearness = nearness_of(other);
      if (!any(nearness.is_near)) continue;
      const Ints length = root(nearness.squared);
      const Contact contact{other,
                            motions_of(shown_, row.data() + first_),
                            nearness,
                            pack(unit_of(nearness.offset, length)),
                            (length << nearness.shift) - nearness.radii,
                            nearness.is_near};
      const Flags overlaps = contact.is_near & (contact.gap < -(Ints(4) << nearness.shift));
      const Flags is_deep = overlaps & (contact.gap < -(nearness.radii >> 4));
      const Flags is_pushed = keep_clear(contact, is_deep);
      const Ints unusual = (other.shape | own_.shape) & (kFixed | kSettled | kAsleep | kLastAttempt << kAttemptShift);
      if (!any(overlaps | (contact.is_near & (unusual != 0)))) continue;
      part_from(contact, overlaps, is_deep);
      meet_standing(contact, is_pushed);
      const Flags presses = contact.is_near & (contact.gap < yield_gap_) & !has(other.shape, kFixed) &
                            (dot(last_.wish, contact.normal) > 0);
      for (std::uint32_t woken = bits_of(has(other.shape, kAsleep) & (overlaps | presses)); woken != 0;
           woken &= woken - 1)
        work_.woken.push_back(row[first_ + static_cast<std::size_t>(std::countr_zero(woken))]);
    }
  }

  // Adds the limits that a neighbour sets, and tells whether it pushes.
  Flags keep_clear(const Contact& contact, Flags is_deep) {
    const auto& [other, motion, nearness, normal, gap, is_near] = contact;
    const Ints own_wish = dot(last_.wish, normal) >> kUnitBits;
    const Ints its_wish = dot(motion.wish, normal) >> kUnitBits;

    // The two share the gap. Where they are close, the one behind may take what the one in front will not need.
    const Ints half = max(gap, 0) >> 1;
    const Ints lent = clamp((own_wish + its_wish) >> 1, -half, max(half - 64, 0));
    const Ints close = min(yield_gap_, yield_gap_of(other.shape & kRadiusMask)) - only(lent > 0, 256);
    const Ints room = half + only(gap < close, lent);

    const Ints standing = min(own_.rank, own_rank_);
    const Flags outranks =
        (other.rank < standing) | ((other.rank == standing) & (standing < kIdleRank) & (normal.words > 0));
    const Flags is_settled_mate = has(own_.shape, kSettled) & (motion.party == last_.party);
    const Flags yields = is_near & outranks & (gap < pick(is_settled_mate, yield_gap_ >> 2, yield_gap_)) &
                         (own_rank_ > 0) & (has(other.shape, kFixed) | !is_fixed_) & (motion.party != chasers_);
    // It backs away faster than the other comes, or a push would fade along a line of bodies.
    // The more it is held up, the more room it leaves to one that can move, so that a queue stays loose.
    const Ints kept = yield_gap_ * (2 + only(other.rank > 0, slow_ * 3 >> 9)) >> 6;
    const Ints allowed = its_wish + (min(its_wish, 0) * 5 >> 4) + (max(gap - kept, 0) * 7 >> 5);
    add_limits(normal, only(is_near & !is_deep, gap), pick(is_near & !is_deep, room, kNoLimit),
               pick(yields, allowed, kNoLimit));

    gives_way_ = gives_way_ | yields;
    const Flags is_pushed = yields & (its_wish < -1 - only(stalled_ < pass_.ticks_per_second, step_ >> 4));
    pushers_rank_ = min(pushers_rank_, pick(is_pushed, other.rank, INT32_MAX));
    // Only one that is really giving way hands the rank on, so that it cannot go round in a circle.
    const Flags inherits = is_pushed & (own_wish <= 0) &
                           ((other.rank & ((1 << kHopBits) - 1)) < pick(queues_, kMostHopsInQueue, kMostHops));
    rank_ = min(rank_, pick(inherits, other.rank + 1, kIdleRank));
    const Vectors aside = right_of(unpack(motion.wish));
    sidestep_ =
        sidestep_ + only(is_pushed & !is_settled_mate, pick(dot(pack(aside), normal) > 0, Vectors() - aside, aside));
    return is_pushed;
  }

  void part_from(const Contact& contact, Flags overlaps, Flags is_deep) {
    const Flags moves = overlaps & (has(contact.other.shape, kFixed) | !is_fixed_);
    push_ = push_ - only(moves, scaled(unpack(contact.normal), min(kPartingGap - contact.gap, step_)));
    coincides_ = coincides_ | (moves & (contact.nearness.squared == 0));
    overlaps_ = overlaps_ | moves;
    is_deep_ = is_deep_ | (moves & is_deep);
  }

  // Notes mates that have settled, and bodies that will not get out of its way.
  void meet_standing(const Contact& contact, Flags is_pushed) {
    const auto& [other, motion, nearness, normal, gap, is_near] = contact;
    const Flags is_close = is_near & (gap < yield_gap_);
    const Flags touches = is_near & (gap < (yield_gap_ * 3 >> 3));

    const Flags is_mate = motion.party == last_.party;
    const Flags meets_mate = touches & is_mate & has(other.shape, kSettled);
    const Flags is_fixture = touches & (other.rank == 0) & has(other.shape, kFixed);
    const Flags rests_near_home = is_close & seeks_ & (stage_ == number_of(Stage::Home)) & (motion.heading.words == 0);
    const Vectors from_aim = clamp((other.position - own_.position - to_aim_) >> 6, kFarthest);
    const Flags covers_aim = dot(from_aim, from_aim) < (nearness.radii >> 6) * (nearness.radii >> 6);
    signs_ = signs_ | only(is_pushed & is_mate & has(own_.shape, kSettled), kPushedByMate) |
             only(meets_mate & (dot(normal, pack(heading_)) > kUnit * (kUnit / 4)), kMetSettledMate) |
             only(covers_aim & (is_fixture | rests_near_home), kAimIsCovered);
    // Those round a quarry cannot make room, since they must not push it.
    const Flags blocks = (is_fixture | (meets_mate & (last_.party < 0) & (stage_ == number_of(Stage::Walking)))) &
                         (dot(normal, course_) > kUnit * (kUnit / 8));
    is_blocked_ = is_blocked_ | blocks;
    is_by_fixture_ = is_by_fixture_ | (is_close & (other.rank == 0) & has(other.shape, kFixed));
    blocked_side_ = blocked_side_ + only(blocks, cross(heading_, unpack(normal)) >> kUnitBits);
    attempt_near_ = max(attempt_near_, only(is_close, other.shape >> kAttemptShift));
  }

  // Projects twice onto the limit that is broken worst.
  template <Squad::Row SquadWork::Limits::* kLimit>
  Vectors held_back(Vectors move) const {
    for (int round = 0; round < 2; ++round) {
      const Pairs packed = pack(move);
      Ints worst;
      Ints worst_normal = INT32_MAX;
      for (const SquadWork::Limits& limits : std::span(work_.limits.data(), limit_count_)) {
        const Ints normal = load(limits.normal.data());
        const Ints excess = dot(packed, {normal}) - load((limits.*kLimit).data());
        worst_normal = pick((excess > worst) | ((excess == worst) & (normal > worst_normal)), normal, worst_normal);
        worst = max(worst, excess);
      }
      if (!any(worst > 0)) break;
      move = clamp(move - only(worst > 0, scaled(unpack({worst_normal}), (worst >> kUnitBits) + 3)), kFarthest);
    }
    return move;
  }

  // Shortening cannot mend a broken limit that leaves no room at all, so it projects onto the tightest once more.
  Vectors slid_along_tightest(Vectors move) const {
    const Pairs packed = pack(move);
    Ints tightest = INT32_MAX;
    Ints its_normal;
    for (const SquadWork::Limits& limits : std::span(work_.limits.data(), limit_count_)) {
      const Ints normal = load(limits.normal.data());
      const Ints limit = load(limits.step.data());
      const Flags is_tighter =
          (dot(packed, {normal}) > limit) & ((limit < tightest) | ((limit == tightest) & (normal > its_normal)));
      tightest = pick(is_tighter, limit, tightest);
      its_normal = pick(is_tighter, normal, its_normal);
    }
    const Ints excess = only(tightest != INT32_MAX, dot(packed, {its_normal}) - tightest);
    return move - scaled(unpack({its_normal}), (excess >> kUnitBits) + 3);
  }

  void give_way() {
    const Flags is_pushed = pushers_rank_ != INT32_MAX;
    const Flags walks = stage_ == number_of(Stage::Walking);
    // Pressing on for ever would hold an arch together in front of a door, and steering could hold a wedge.
    const Flags is_deadlocked =
        stalled_ >= pick(queues_, pass_.ticks_per_second * 3 / 8, pass_.ticks_per_second * 5 / 4);
    const Flags gives_up = is_pushed & is_deadlocked;
    const Flags insists = walks & is_deadlocked & (veer_ == 0) & !(closes_in_ | gives_way_);
    Vectors target = pick(gives_up, scaled(desire_, kUnit - slow_), pick(insists, scaled(heading_, step_), desire_));
    // One that a counterflow drives back makes for its own lane.
    const Flags is_driven_back = walks & is_pushed & (level_ >= 4) & (dot(last_.velocity, pack(heading_)) < 0);
    target = target + only(is_driven_back, scaled(right_of(heading_), step_ * 3 >> 2));
    // One that is pushed into a corner slips out along a wall.
    target = target - only(is_pushed & (wall_count_ > 1), scaled(toward_walls_, step_));
    target = clamp(target + (sidestep_ >> pick(walks, 3, 1)), kFarthest);
    target = only(!is_deep_, held_back<&SquadWork::Limits::wish>(target)) + push_;
    if (any(coincides_)) {
      // Bodies on one spot each leave in a direction that follows from their id.
      const Vectors own_way{(chasers_ * -1'640'531'535) >> 19, (chasers_ * -2'048'144'789) >> 19};
      target = target + only(coincides_, scaled(own_way, step_));
    }
    target = shortened(target, step_);
    // A walker backs away more slowly than others walk, so that they part round it instead of sweeping it along.
    const Ints too_fast = max(-(dot(target, heading_) >> kUnitBits) - (step_ * 5 >> 3), 0);
    target = target + scaled(heading_, only(walks & !(is_deep_ | is_in_wall_), too_fast));
    const Flags sets_out = walks & ((last_.wish.words | last_.heading.words) == 0) & !is_pushed;
    is_abrupt_ = closes_in_ | sets_out;
    wish_ = pick(is_abrupt_, target, eased(unpack(last_.wish), target, 2));
    rank_ = pick(is_deep_ | is_in_wall_, min(rank_, pick(is_fixed_, 1 << kHopBits, kPushableRank)), rank_);
  }

  void take_step() {
    const Vectors smooth = pick(is_abrupt_, wish_, eased(unpack(last_.velocity), wish_, 7));
    velocity_ = shortened(slid_along_tightest(held_back<&SquadWork::Limits::step>(smooth)), step_);
    const Pairs packed = pack(velocity_);
    Ints share = kUnit;
    for (const SquadWork::Limits& limits : std::span(work_.limits.data(), limit_count_)) {
      const Ints reach = dot(packed, {load(limits.normal.data())});
      const Ints limit = load(limits.step.data());
      const Flags is_broken = reach > limit;
      if (!any(is_broken)) continue;
      const Ints fitting = Divisor(max(reach >> kUnitBits, 0) + 1).of_positive(only(is_broken, limit));
      share = min(share, pick(is_broken, fitting, kUnit));
    }
    const Vectors product = velocity_ * share;
    velocity_ = (product + Vectors{only(product.x < 0, kUnit - 1), only(product.y < 0, kUnit - 1)}) >> kUnitBits;
    if (!any(share < kUnit)) return;
    // Rounding could turn it toward something that it touches, a little further in each pass of a long jam.
    const Pairs rounded = pack(velocity_);
    Flags creeps = none();
    for (const SquadWork::Limits& limits : std::span(work_.limits.data(), limit_count_))
      creeps =
          creeps | ((load(limits.gap.data()) < -(radius_ >> 7)) & (dot(rounded, {load(limits.normal.data())}) > 0));
    velocity_ = only(!creeps, velocity_);
  }

  // In a pocket between bodies that stand their ground it turns further aside until it moves, and then follows them.
  // Where they meet a wall it tries the other way, and those beside it do too.
  void veer() {
    const Flags is_trapped = (slow_ > kUnit / 2) & (is_blocked_ | (touches_wall_ & is_by_fixture_ & (veer_ > 0)));
    const Ints attempt = pick(veer_ > 0, attempt_, pick(blocked_side_ > 0, 2, 1));
    const Ints veer = pick(is_trapped, veer_ + kUnit / 16, pick(is_blocked_, veer_, max(veer_ - kUnit / 32, 0)));
    const Flags turns_back = (veer > 2 * kUnit) | (is_trapped & touches_wall_ & (veer > kUnit * 7 / 8));
    veer_ = pick(turns_back, kUnit / 2, veer);
    const Ints next = pick(attempt == kLastAttempt, kLastAttempt - 1, attempt + 1);
    attempt_ = only(veer_ > 0, pick(turns_back, next, max(attempt, attempt_near_)));
  }

  // The first in a jam may be pressing another into a dead end. So once a second, one that has long led in vain
  // defers, and one that defers has one chance in three to stop, once nobody pushes it.
  Flags defers(Ints stalled) const {
    const Flags is_jammed = (stage_ == number_of(Stage::Walking)) & (stalled >= 2 * pass_.ticks_per_second);
    const Flags does = has(own_.shape, kDefers);
    if (pass_.number != 0 || pass_.tick % static_cast<Tick>(pass_.ticks_per_second) != 0) return is_jammed & does;
    const auto salt = static_cast<std::int32_t>(scramble(pass_.tick) | 1);
    const Flags goes_on = (((chasers_ * salt) >> 16) > -32'768 / 3) | (pushers_rank_ != INT32_MAX);
    return is_jammed & ((does & goes_on) | ((slow_ > kUnit * 7 / 8) & !(does | gives_way_)));
  }

  void remember() {
    const Pairs velocity = pack(velocity_);
    const Pairs heading = pack(only(seeks_, heading_));
    const Ints made = clamp(dot(velocity, course_), 0, step_ << kUnitBits);
    const Ints lost = only(!closes_in_, kUnit - Divisor(max(step_, 1)).of_positive(made));
    slow_ = only(seeks_, slow_ + ((lost - slow_) >> 2));
    if (any(is_blocked_ | (attempt_ > 0))) veer();

    // One that has a home counts all its time away instead, so that two who push each other back give up in the end.
    headway_ = max(headway_ + (dot(velocity, heading) >> kUnitBits), -(enough_headway_ << 2));
    const Flags has_home = stage_ == number_of(Stage::Home);
    const Flags stalls = seeks_ & !has_home & (headway_ < enough_headway_);
    const Ints stalled = only(stalls | (has_home & (pushers_rank_ >= kReturningRank)),
                              min(stalled_ + only(seeks_, pass_.number == 0 ? 1 : 0), kLongestStall));

    const Flags sleeps =
        (stage_ <= number_of(Stage::Home)) & !seeks_ & is_zero(wish_) & is_zero(velocity_) & !overlaps_ & !is_in_wall_;
    const Ints shape = (own_.shape & (kDefers - 1)) | only(defers(stalled), kDefers) | (level_ << kLevelShift) |
                       (attempt_ << kAttemptShift) | only(sleeps, kAsleep);
    const Vectors position = own_.position + velocity_;
    const std::uint32_t lanes = work_.moving >> first_;
    store_quads({position.x, position.y, shape, pick(sleeps, own_rank_, rank_)}, lanes,
                [&](std::size_t lane) { return &crowd_.next(members_[lane]).x; });
    store_quads({pack(wish_).words, last_.party, velocity.words, heading.words}, lanes,
                [&](std::size_t lane) { return &crowd_.next(members_[lane]).wish; });
    store_quads({pack(steer_).words, pack({slow_, veer_}).words, only(stalls, headway_), stalled}, lanes,
                [&](std::size_t lane) { return &crowd_[members_[lane]].steer; });
    store(signs_ | only(touches_wall_, kTouchedWall), work_.signs.data() + first_);
  }

  Crowd& crowd_;
  const Shown* shown_;
  const Squad& squad_;
  const std::int32_t* members_;  // in these lanes
  std::size_t first_;            // the member in the first lane
  const Pass& pass_;
  SquadWork& work_;
  std::size_t limit_count_ = 0;

  // As the last pass left them.
  Places own_;
  Motions last_;
  Vectors steer_, to_aim_;
  Ints radius_, yield_gap_, level_, attempt_, slow_, veer_, headway_, stalled_;
  Ints beyond_, step_, stage_, chasers_, enough_headway_;
  Flags moving_ = none(), is_fixed_ = none();

  // What it wants.
  Vectors heading_;  // toward the aim
  Pairs course_{0};  // the same, veered
  Vectors desire_;   // its step if nobody were near
  Ints distance_, own_rank_;
  Flags queues_ = none();  // it walks, and meets no counterflow
  Flags seeks_ = none(), closes_in_ = none(), is_abrupt_ = none();

  // What it meets.
  Vectors push_;  // out of overlaps
  Vectors sidestep_, toward_walls_;
  Ints pushers_rank_ = INT32_MAX, signs_, wall_count_, blocked_side_, attempt_near_;
  Flags gives_way_ = none(), touches_wall_ = none(), is_in_wall_ = none(), is_blocked_ = none(),
        is_by_fixture_ = none();
  Flags overlaps_ = none(), is_deep_ = none(), coincides_ = none();

  // What it does.
  Vectors wish_, velocity_;
  Ints rank_;
};

}  // namespace

void step_squad_in_lanes(Crowd& crowd, const Squad& squad, const Pass& pass, SquadWork& work) {
  for (std::size_t first = 0; first < Squad::kSize; first += kLanes) {
    if ((work.moving >> first & ((1U << kLanes) - 1)) != 0) Step(crowd, squad, first, pass, work).run();
  }
}

}  // namespace npcsim::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace npcsim::sim {

HWY_EXPORT(step_squad_in_lanes);

void step_squad(Crowd& crowd, const Squad& squad, const Pass& pass, SquadWork& work) {
  HWY_DYNAMIC_DISPATCH(step_squad_in_lanes)(crowd, squad, pass, work);
}

}  // namespace npcsim::sim
#endif
