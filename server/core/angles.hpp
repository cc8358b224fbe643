// Trigonometry in integers, so that no maths library has a say. Angles are degrees, from +x toward +y.
#pragma once

#include <cstdint>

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

}  // namespace npcsim
