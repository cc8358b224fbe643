// How a body turns aside from those ahead, long before it touches them. Included once for each of Highway's targets.
#if defined(NPCSIM_CROWD_STEERING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NPCSIM_CROWD_STEERING_INL
#undef NPCSIM_CROWD_STEERING_INL
#else
#define NPCSIM_CROWD_STEERING_INL
#endif

#include "sim/crowd/motion-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace npcsim::sim::HWY_NAMESPACE {

struct Steerer {
  Vectors position;
  Ints radius;
  Vectors heading;
  Ints step;
  Ints stops_after;  // nobody beyond that is in its way
  Ints party;
  Ints slow;
};

struct Steering {
  Vectors steer;  // to add to its step
  Ints level;
};

// Lengths here are in 2^-8 cells. `first` is the member in the first lane.
HWY_INLINE Steering steer(const Steerer& body, const Shown* all, std::span<const Squad::Row> in_sight,
                          std::size_t first) {
  constexpr std::int32_t kOpposed = -kUnit * kUnit / 16 * 7;  // these two are cosines
  constexpr std::int32_t kAlike = kUnit * kUnit / 8 * 3;

  constexpr std::int32_t kSharpestTurn = 86;  // in 256ths
  const Vectors free = scaled(body.heading, body.step);
  const Pairs heading = pack(body.heading);
  const Ints reach = body.radius + min(body.radius * 5, kLookGap);
  const Ints size = min(body.radius, kCell / 3);
  const Ints clearance = body.radius + (size * 3 >> 4);
  const Ints bias = size * 5 >> 12;
  const Ints stops_after = body.stops_after >> 8;
  Vectors sum;
  Ints level;
  Ints companions;
  for (const Squad::Row& row : in_sight) {
    const Places other = places_of(all, row.data() + first);
    const Motions motion = motions_of(all, row.data() + first);
    const Pairs offset = pack(clamp((other.position - body.position) >> 8, 1 << 13));
    const Ints radius = other.shape & kRadiusMask;
    const Ints range = (reach + radius) >> 8;
    const Ints ahead = dot(offset, heading) >> kUnitBits;
    const Flags counts = (dot(offset, offset) < range * range) & (ahead > 0) & (ahead + (radius >> 8) < stops_after);

    // Someone oncoming sets the level of counterflow, and each follower has one less.
    const Ints agreement = dot(motion.heading, heading);
    const Flags is_oncoming = counts & (agreement < kOpposed) & (motion.party != body.party);
    const Flags is_companion = counts & (agreement > kAlike);

    level = max(level, pick(is_oncoming, kTopLevel, only(is_companion, ((other.shape >> kLevelShift) & 15) - 1)));
    companions = companions + only(is_companion, 1);

    // `turn` is the tangent by which it would just pass. Those oncoming count as a little further left.
    const Vectors closing = clamp(free - unpack(motion.velocity), kFarthest);
    const Ints speed = max(abs(closing.x), abs(closing.y)) + (min(abs(closing.x), abs(closing.y)) * 3 >> 3);
    const Ints along = dot(offset, pack(closing)) >> 8;
    const Ints aside = dot(offset, pack(right_of(closing))) - only(is_oncoming, bias * speed);
    const Ints shortfall = ((clearance + radius) >> 8) * speed - abs(aside);
    const Ints turn =
        only(counts & (along > 0),
             Divisor(max(along, 1))
                 .of_positive(clamp(shortfall, 0, along * pick(is_companion, kSharpestTurn / 2, kSharpestTurn))));

    sum = sum + ((right_of(closing) * pick(aside > 0, -turn, turn)) >> 8);
  }
  // A group that meets a counterflow keeps right, the more so the more it is held up, and so lanes form.
  const Ints lean = only((level > 0) & ((companions >= 2) | (body.slow > kUnit * 29 / 32)),
                         kUnit * 3 / 32 + max(body.slow - kUnit * 35 / 64, 0) * 6);
  const Vectors steer = ((sum * 7) >> 3) + scaled(right_of(free), lean);
  return {shortened(steer, min(body.step * 2, kLongestStep)), level};
}

}  // namespace npcsim::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
