// What steering and stepping share. Included once for each of Highway's targets.
#if defined(NPCSIM_CROWD_MOTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NPCSIM_CROWD_MOTION_INL
#undef NPCSIM_CROWD_MOTION_INL
#else
#define NPCSIM_CROWD_MOTION_INL
#endif

#include "sim/crowd/lanes-inl.hpp"
#include "sim/crowd/squad_step.hpp"

HWY_BEFORE_NAMESPACE();
namespace npcsim::sim::HWY_NAMESPACE {

inline constexpr std::int32_t kFarthest = 30'000;  // keeps a squared length within 31 bits

// The first half of Shown, for each lane's body.
struct Places {
  Vectors position;
  Ints shape;
  Ints rank;
};

// The second half.
struct Motions {
  Pairs wish;
  Ints party;
  Pairs velocity;
  Pairs heading;
};

HWY_INLINE Places places_of(const Shown* all, const std::int32_t* bodies) {
  const Quads words = load_quads([&](std::size_t lane) { return &all[bodies[lane]].x; });
  return {{words.a, words.b}, words.c, words.d};
}

HWY_INLINE Motions motions_of(const Shown* all, const std::int32_t* bodies) {
  const Quads words = load_quads([&](std::size_t lane) { return &all[bodies[lane]].wish; });
  return {{words.a}, words.b, {words.c}, {words.d}};
}

// To the nearest, so that no direction is favoured.
HWY_INLINE Vectors scaled(Vectors a, Ints units) { return (a * units + Vectors{kUnit / 2, kUnit / 2}) >> kUnitBits; }

HWY_INLINE Vectors unit_of(Vectors a, Ints length) {
  const Divisor by(max(length, 1));
  return {by.of(a.x << kUnitBits), by.of(a.y << kUnitBits)};
}

// `most` is at most kLongestStep.
HWY_INLINE Vectors shortened(Vectors a, Ints most) {
  for (Flags is_huge = none(); any(is_huge = max(abs(a.x), abs(a.y)) > kFarthest);) a = pick(is_huge, a >> 1, a);
  const Ints squared = dot(a, a);
  const Flags is_long = squared > most * most;
  if (!any(is_long)) return a;
  const Divisor by(max(root(squared) + 1, most));
  return pick(is_long, {by.of(a.x * most), by.of(a.y * most)}, a);
}

}  // namespace npcsim::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
