// One step of one of the reference's bodies. Lengths are in 2^-16 cells, and directions are 4,096 long.
#include <algorithm>
#include <tuple>

#include "sim/plain/body.hpp"

namespace npcsim::sim::test {
namespace {

constexpr int kCellLength = 65'536;
constexpr int kFull = 4096;
constexpr int kPushable = 1 << 29;
constexpr int kReturning = kPushable + kPushable / 2;

Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
Point operator*(Point a, int factor) { return {a.x * factor, a.y * factor}; }
Point operator>>(Point a, int bits) { return {a.x >> bits, a.y >> bits}; }
int dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
Point right_of(Point a) { return {-a.y, a.x}; }
Point held_within(Point a, int most = 30'000) { return {std::clamp(a.x, -most, most), std::clamp(a.y, -most, most)}; }
Point scaled(Point a, int share) { return (a * share + Point{kFull / 2, kFull / 2}) >> 12; }
int length_of(Point a) { return static_cast<int>(root_down(dot(a, a))); }
Point direction_of(Point a) { return a == Point{} ? a : Point{a.x * kFull / length_of(a), a.y * kFull / length_of(a)}; }
int tie_breaker(Point normal) { return normal.y * 65'536 + (normal.x & 0xFFFF); }

Point shortened(Point a, int most) {
  while (a != held_within(a)) a = a >> 1;
  if (dot(a, a) <= most * most) return a;
  return {a.x * most / (length_of(a) + 1), a.y * most / (length_of(a) + 1)};
}

Point eased(Point from, Point to, int eighths) {
  const auto part = [&](int change) { return (change * eighths + (change > 0 ? 7 : -7)) / 8; };
  return from + Point{part(to.x - from.x), part(to.y - from.y)};
}

struct Limit {
  Point normal;
  int most = 0;
  int gap = 0;
};

Point held_back(Point move, const std::vector<Limit>& limits) {
  const auto excess = [&](const Limit& limit) {
    return std::pair(dot(move, limit.normal) - limit.most * kFull, tie_breaker(limit.normal));
  };
  for (int round = 0; round < 2 && !limits.empty(); ++round) {
    const Limit worst = std::ranges::max(limits, {}, excess);
    if (excess(worst).first > 0) move = held_within(move - scaled(worst.normal, excess(worst).first / kFull + 3));
  }
  return move;
}

Point slid_along_tightest(Point move, std::vector<Limit> limits) {
  std::erase_if(limits, [&](const Limit& limit) { return dot(move, limit.normal) <= limit.most * kFull; });
  if (limits.empty()) return move;
  const Limit tightest = std::ranges::max(
      limits, {}, [](const Limit& limit) { return std::pair(-limit.most, tie_breaker(limit.normal)); });
  return move - scaled(tightest.normal, dot(move, tightest.normal) / kFull - tightest.most + 3);
}

class Stepper {
 public:
  Stepper(const PlainBody& body, const PlainPass& pass) : was_(body), pass_(pass), step_{body}, now_(step_.body) {}

  PlainStep run(std::span<const PlainBody> all, std::span<const PlainWall> walls) {
    take_aim();
    if (pass_.steers) steer(all);
    choose_desire();
    for (const PlainWall& wall : walls) feel(wall);
    for (const PlainBody& other : all) {
      if (other.npc != was_.npc) feel(other);
    }
    give_way();
    take_step();
    remember();
    return step_;
  }

 private:
  bool queues() const { return was_.stage == Stage::Walking && now_.level == 0; }

  void take_aim() {
    if (was_.stage != Stage::Idle && was_.stage != Stage::Gathered) to_aim_ = was_.aim - was_.position;
    int shift = 0;
    while (std::max(std::abs(to_aim_.x), std::abs(to_aim_.y)) >> shift >= 1 << 14 && shift < 16) shift += 4;
    heading_ = direction_of(to_aim_ >> shift);
    distance_ = length_of(to_aim_ >> shift) << shift;
    seeks_ = distance_ > 0 && was_.stage != Stage::Retrying;
    closes_in_ = seeks_ && was_.beyond == 0 && distance_ <= 4 * was_.step;
    const int left = std::min(distance_ / 512 + was_.beyond, kPlainLongestRanked) / (was_.veer > 0 ? 4 : 1);
    own_rank_ = was_.is_fixed ? 0 : kPlainIdleRank;
    if (was_.stage == Stage::Walking)
      own_rank_ = (left + 1) * 128 + (was_.is_fixed ? 0 : kPushable) + was_.defers * kPushable / 2;
    if (was_.stage == Stage::Home && distance_ > was_.radius && !was_.is_fixed)
      own_rank_ = (left + 1) * 128 + kReturning;
    now_.rank = own_rank_;
  }

  // Lengths here are in 2^-8 cells.
  void steer(std::span<const PlainBody> all) {
    if (was_.stage == Stage::Idle || was_.stage == Stage::Gathered) return;
    const Point free = scaled(heading_, was_.step);
    const int size = std::min(was_.radius, kCellLength / 3);
    const int look = std::min(5 * was_.radius, kCellLength * 7 / 4);
    Point sum;
    int companions = 0;
    now_.level = 0;
    for (const PlainBody& other : all) {
      const Point offset = held_within((other.position - was_.position) >> 8, 1 << 13);
      const int ahead = dot(offset, heading_) >> 12;
      if (ahead <= 0 || length_of(offset) >= (was_.radius + other.radius + look) / 256) continue;
      if (was_.beyond == 0 && ahead + other.radius / 256 >= distance_ / 256) continue;
      const bool is_oncoming = dot(other.heading, heading_) < -kFull * kFull / 16 * 7 && other.party != was_.party;
      const bool is_companion = dot(other.heading, heading_) > kFull * kFull / 8 * 3;
      now_.level = std::max(now_.level, is_oncoming ? 11 : is_companion ? other.level - 1 : 0);
      companions += is_companion ? 1 : 0;

      const Point closing = held_within(free - other.velocity);
      const auto [lesser, greater] = std::minmax({std::abs(closing.x), std::abs(closing.y)});
      const int speed = greater + lesser * 3 / 8;
      const int along = dot(offset, closing) >> 8;
      const int aside = dot(offset, right_of(closing)) - (is_oncoming ? size * 5 / 4096 * speed : 0);
      const int shortfall = (was_.radius + other.radius + size * 3 / 16) / 256 * speed - std::abs(aside);
      if (along <= 0 || shortfall <= 0) continue;
      sum =
          sum + (right_of(closing) * (std::min(shortfall / along, is_companion ? 43 : 86) * (aside > 0 ? -1 : 1)) >> 8);
    }
    const int lean =
        now_.level > 0 && (companions >= 2 || was_.slow > 3712) ? 384 + 6 * std::max(was_.slow - 2240, 0) : 0;
    now_.steer = shortened((sum * 7 >> 3) + scaled(right_of(free), lean), std::min(2 * was_.step, kCellLength / 4));
  }

  void choose_desire() {
    if (!seeks_) now_.steer = {}, now_.level = 0;
    if (!seeks_ || (was_.beyond == 0 && distance_ <= 2 * was_.radius)) now_.veer = 0;
    const int forward = kFull - now_.veer;
    const int sideways = (kFull - std::abs(forward)) * (was_.attempt % 2 == 1 ? 1 : -1);
    course_ = scaled(heading_, forward) + scaled(right_of(heading_), sideways);
    const Point ahead = scaled(course_, was_.step);
    if (seeks_) desire_ = shortened(now_.veer > 0 ? ahead * 2 : closes_in_ ? ahead : ahead + now_.steer, was_.step);
    if (seeks_ && distance_ < was_.step) desire_ = to_aim_;
  }

  void feel(const PlainWall& wall) {
    step_.touched_wall = step_.touched_wall || dot(wall.normal, course_) > 0;
    if (wall.gap < -32) {
      is_in_wall_ = true;
      push_ = push_ - scaled(wall.normal, std::min(1024 - wall.gap, 2 * was_.step));
    }
    toward_walls_ = toward_walls_ + wall.normal;
    ++wall_count_;
    step_limits_.push_back({wall.normal, std::max(wall.gap, 0), wall.gap});
    wish_limits_.push_back(step_limits_.back());
  }

  void feel(const PlainBody& other) {
    const int radii = was_.radius + other.radius;
    const int shift = radii < 2 * kCellLength ? 3 : 6;
    const Point offset = held_within((other.position - was_.position) >> shift);
    if (length_of(offset) >= (radii + std::max(yield_gap_, 2 * was_.step)) >> shift) return;
    const Point normal = direction_of(offset);
    const int gap = (length_of(offset) << shift) - radii;
    const bool overlaps = gap < -(4 << shift);
    const bool is_deep = overlaps && gap < -(radii / 16);
    if (overlaps && (other.is_fixed || !was_.is_fixed)) {
      push_ = push_ - scaled(normal, std::min(1024 - gap, was_.step));
      overlaps_ = true;
      is_deep_ = is_deep_ || is_deep;
      coincides_ = coincides_ || offset == Point{};
    }
    if (!is_deep) share_gap(other, normal, gap);
    if (yields_to(other, normal, gap)) yield(other, normal, gap);
    if (gap < yield_gap_) meet(other, normal, gap);
    if (other.asleep != 0 && (overlaps || (gap < yield_gap_ && !other.is_fixed && dot(was_.wish, normal) > 0)))
      step_.woken.push_back(other.npc);
  }

  void share_gap(const PlainBody& other, Point normal, int gap) {
    const int half = std::max(gap, 0) / 2;
    const int drift = (dot(was_.wish, normal) >> 12) + (dot(other.wish, normal) >> 12);
    const int lent = std::clamp(drift >> 1, -half, std::max(half - 64, 0));
    const bool is_close = gap < std::min(yield_gap_, plain_yield_gap(other.radius)) - (lent > 0 ? 256 : 0);
    step_limits_.push_back({normal, half + (is_close ? lent : 0), gap});
  }

  bool yields_to(const PlainBody& other, Point normal, int gap) const {
    const int standing = std::min(was_.rank, own_rank_);
    const bool outranks =
        other.rank < standing || (other.rank == standing && standing < kPlainIdleRank && tie_breaker(normal) > 0);
    const bool is_settled_mate = was_.is_settled() && other.party == was_.party;
    return outranks && gap < yield_gap_ / (is_settled_mate ? 4 : 1) && own_rank_ > 0 &&
           (other.is_fixed || !was_.is_fixed) && other.party != party_of_chasers(was_.npc);
  }

  void yield(const PlainBody& other, Point normal, int gap) {
    const int its_wish = dot(other.wish, normal) >> 12;
    const int kept = yield_gap_ * (2 + (other.rank > 0 ? was_.slow * 3 / 512 : 0)) / 64;
    wish_limits_.push_back({normal, its_wish + (std::min(its_wish, 0) * 5 >> 4) + std::max(gap - kept, 0) * 7 / 32});
    gives_way_ = true;
    if (its_wish >= -1 - (was_.stalled_ticks < pass_.ticks_per_second ? was_.step / 16 : 0)) return;
    pushers_rank_ = std::min(pushers_rank_, other.rank);
    if (dot(was_.wish, normal) < kFull && other.rank % 128 < (queues() ? 5 : 14))
      now_.rank = std::min(now_.rank, other.rank + 1);
    if (was_.is_settled() && other.party == was_.party) {
      step_.pushed_by_mate = true;
    } else {
      sidestep_ = sidestep_ + right_of(other.wish) * (dot(right_of(other.wish), normal) > 0 ? -1 : 1);
    }
  }

  void meet(const PlainBody& other, Point normal, int gap) {
    const bool touches = gap < yield_gap_ * 3 / 8;
    const bool is_fixture = touches && other.is_fixed && other.rank == 0;
    const bool rests_near_home = seeks_ && was_.stage == Stage::Home && other.heading == Point{};
    const bool covers_aim =
        length_of(held_within((other.position - was_.position - to_aim_) >> 6)) < (was_.radius + other.radius) >> 6;
    step_.aim_is_covered = step_.aim_is_covered || (covers_aim && (is_fixture || rests_near_home));
    const bool meets_mate = touches && other.is_settled() && other.party == was_.party;
    if (meets_mate && dot(normal, heading_) > kFull * kFull / 4) step_.met_settled_mate = true;
    if ((is_fixture || (meets_mate && was_.party < 0 && was_.stage == Stage::Walking)) &&
        dot(normal, course_) > kFull * kFull / 8) {
      is_blocked_ = true;
      blocked_side_ += dot(right_of(heading_), normal) >> 12;
    }
    attempt_near_ = std::max(attempt_near_, other.attempt);
    is_by_fixture_ = is_by_fixture_ || (other.is_fixed && other.rank == 0);
  }

  void give_way() {
    const bool is_pushed = pushers_rank_ != INT32_MAX;
    const bool walks = was_.stage == Stage::Walking;
    Point target = desire_;
    if (was_.stalled_ticks >= pass_.ticks_per_second * (queues() ? 3 : 10) / 8) {
      if (is_pushed) target = scaled(desire_, kFull - was_.slow);
      if (walks && now_.veer == 0 && !closes_in_ && !gives_way_) target = scaled(heading_, was_.step);
    }
    if (walks && is_pushed && now_.level >= 4 && dot(was_.velocity, heading_) < 0)
      target = target + scaled(right_of(heading_), was_.step * 3 / 4);
    if (is_pushed && wall_count_ > 1) target = target - scaled(toward_walls_, was_.step);
    target = held_within(target + (sidestep_ >> (walks ? 3 : 1)));
    target = (is_deep_ ? Point{} : held_back(target, wish_limits_)) + push_;
    if (coincides_) {
      const auto seed = static_cast<std::uint32_t>(party_of_chasers(was_.npc));
      target = target + scaled(Point{static_cast<int>(seed * 0x9E37'79B1), static_cast<int>(seed * 0x85EB'CA6B)} >> 19,
                               was_.step);
    }
    target = shortened(target, was_.step);
    const int backing = -(dot(target, heading_) >> 12);
    if (walks && !is_deep_ && !is_in_wall_)
      target = target + scaled(heading_, std::max(backing - was_.step * 5 / 8, 0));
    is_abrupt_ = closes_in_ || (walks && was_.wish == Point{} && was_.heading == Point{} && !is_pushed);
    now_.wish = is_abrupt_ ? target : eased(was_.wish, target, 2);
    if (is_deep_ || is_in_wall_) now_.rank = std::min(now_.rank, was_.is_fixed ? 128 : kPushable);
  }

  void take_step() {
    const Point smooth = is_abrupt_ ? now_.wish : eased(was_.velocity, now_.wish, 7);
    const Point move = shortened(slid_along_tightest(held_back(smooth, step_limits_), step_limits_), was_.step);
    int share = kFull;
    for (const auto& [normal, most, gap] : step_limits_) {
      if (dot(move, normal) > most * kFull) share = std::min(share, most * kFull / (dot(move, normal) / kFull + 1));
    }
    now_.velocity = {move.x * share / kFull, move.y * share / kFull};
    for (const auto& [normal, most, gap] : step_limits_) {
      if (gap < -(was_.radius / 128) && dot(now_.velocity, normal) > 0) now_.velocity = {};
    }
    now_.position = was_.position + now_.velocity;
  }

  void veer() {
    const bool was_veering = now_.veer > 0;
    const int attempt = was_veering ? was_.attempt : blocked_side_ > 0 ? 2 : 1;
    const bool is_trapped =
        now_.slow > kFull / 2 && (is_blocked_ || (step_.touched_wall && is_by_fixture_ && was_veering));
    if (is_trapped) {
      now_.veer += kFull / 16;
    } else if (!is_blocked_) {
      now_.veer = std::max(now_.veer - kFull / 32, 0);
    }
    now_.attempt = now_.veer == 0 ? 0 : std::max(attempt, attempt_near_);
    if (now_.veer <= (is_trapped && step_.touched_wall ? kFull * 7 / 8 : 2 * kFull)) return;
    now_.veer = kFull / 2;
    now_.attempt = attempt == 7 ? 6 : attempt + 1;
  }

  void remember() {
    now_.heading = seeks_ ? heading_ : Point{};
    const int made = std::clamp(dot(now_.velocity, course_), 0, was_.step * kFull) / std::max(was_.step, 1);
    now_.slow = seeks_ ? was_.slow + (((closes_in_ ? 0 : kFull - made) - was_.slow) >> 2) : 0;
    veer();
    const int headway = std::max(was_.headway + (dot(now_.velocity, now_.heading) >> 12), -4 * was_.enough_headway);
    const bool has_home = was_.stage == Stage::Home;
    const bool stalls = seeks_ && !has_home && headway < was_.enough_headway;
    now_.headway = stalls ? headway : 0;
    now_.stalled_ticks += seeks_ && pass_.is_first ? 1 : 0;
    if (!stalls && !(has_home && pushers_rank_ >= kReturning)) now_.stalled_ticks = 0;
    if (pass_.salt != 0) {
      const auto drawn = static_cast<int>(static_cast<std::uint32_t>(party_of_chasers(was_.npc)) * pass_.salt) >> 16;
      now_.defers =
          (was_.defers != 0 ? drawn > -10'922 || pushers_rank_ != INT32_MAX : !gives_way_ && now_.slow > 3584) ? 1 : 0;
    }
    if (was_.stage != Stage::Walking || now_.stalled_ticks < 2 * pass_.ticks_per_second) now_.defers = 0;
    const bool has_route = was_.stage == Stage::Walking || was_.stage == Stage::Retrying;
    if (has_route || seeks_ || now_.wish != Point{} || now_.velocity != Point{} || overlaps_ || is_in_wall_) return;
    now_.asleep = 1;
    now_.rank = own_rank_;
  }

  const PlainBody& was_;
  const PlainPass& pass_;
  PlainStep step_;
  PlainBody& now_;
  int yield_gap_ = plain_yield_gap(was_.radius);
  Point to_aim_, heading_, course_, desire_, push_, sidestep_, toward_walls_;
  int distance_ = 0, own_rank_ = 0, pushers_rank_ = INT32_MAX, wall_count_ = 0, blocked_side_ = 0, attempt_near_ = 0;
  bool seeks_ = false, closes_in_ = false, is_abrupt_ = false, is_blocked_ = false, is_by_fixture_ = false;
  bool gives_way_ = false, is_in_wall_ = false, overlaps_ = false, is_deep_ = false, coincides_ = false;
  std::vector<Limit> step_limits_, wish_limits_;
};

}  // namespace

PlainStep step_body(const PlainBody& body, std::span<const PlainBody> all, std::span<const PlainWall> walls,
                    const PlainPass& pass) {
  return Stepper(body, pass).run(all, walls);
}

}  // namespace npcsim::sim::test
