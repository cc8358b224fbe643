// Trigonometry in integers, so that no maths library has a say. Angles are degrees, from +x toward +y.
#pragma once

#include <cstdint>
#include <optional>

#include "core/fixed.hpp"
#include "core/geometry.hpp"

namespace npcsim {

inline constexpr Fixed kFullTurn = to_fixed(360);

// A vector with room for any turned point.
struct WidePoint {
  std::int64_t x = 0;
  std::int64_t y = 0;
};

// To the nearest step.
WidePoint rotated(Point point, Fixed degrees);
// From 0 up to, but not including, 360. The origin's is 0.
Fixed angle_of(Point point);
// Like `angle_of` for their difference, but many times quicker, and within 0.001 degrees. None if they are one point.
std::optional<Fixed> bearing_between(Point from, Point to);

constexpr Fixed within_turn(Fixed degrees) { return degrees % kFullTurn + (degrees % kFullTurn < 0 ? kFullTurn : 0); }
// The shorter way round; half a turn is positive.
constexpr Fixed turn_between(Fixed from, Fixed to) { return kFullTurn / 2 - within_turn(kFullTurn / 2 - (to - from)); }

}  // namespace npcsim
