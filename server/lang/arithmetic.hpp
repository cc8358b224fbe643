// The pure operations, shared by constant folding and the interpreter. Each throws InputError without a place.
#pragma once

#include <algorithm>
#include <cstdint>

#include "lang/tree.hpp"

namespace npcsim::lang {

[[noreturn]] void throw_overflow();
[[noreturn]] void throw_division_by_zero();

inline std::int64_t narrow(Int128 wide) {
  if (wide != static_cast<std::int64_t>(wide)) throw_overflow();
  return static_cast<std::int64_t>(wide);
}

// Number by number, duration by number, and duration by duration are all this one sum.
inline std::int64_t divide(std::int64_t a, std::int64_t b) {
  constexpr std::int64_t kFitsWhenScaled = std::int64_t{1} << 46;
  if (b == 0) throw_division_by_zero();
  if (a > -kFitsWhenScaled && a < kFitsWhenScaled) return divide_down(a * kOne, b);
  return narrow(divide_down(Int128{a} * kOne, Int128{b}));
}

inline std::int64_t remainder(std::int64_t a, std::int64_t b) {
  if (b == 0) throw_division_by_zero();
  const std::int64_t rest = b == -1 ? 0 : a % b;
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

Point make_point(Fixed x, Fixed y);
inline Point cell_centre(Fixed x, Fixed y) { return make_point((x & -kOne) | kOne / 2, (y & -kOne) | kOne / 2); }

[[gnu::always_inline]] inline std::int64_t apply(Op op, std::int64_t a, std::int64_t b) {
  switch (op) {
    case Op::Add: return narrow(Int128{a} + b);
    case Op::Subtract: return narrow(Int128{a} - b);
    case Op::Multiply: return narrow(Int128{a} * b >> kFractionBits);
    case Op::Divide: return divide(a, b);
    case Op::Remainder: return remainder(a, b);
    case Op::Min: return std::min(a, b);
    case Op::Max: return std::max(a, b);
    case Op::Abs: return a < 0 ? narrow(-Int128{a}) : a;
    case Op::Floor: return a & -kOne;
    case Op::Equal: return a == b;
    case Op::NotEqual: return a != b;
    case Op::Less: return a < b;
    case Op::LessEqual: return a <= b;
    case Op::Greater: return a > b;
    case Op::GreaterEqual: return a >= b;
    case Op::Not: return a == 0;
    case Op::Exists: return a != kNilBits;
    case Op::PointX: return unpack_point(a).x;
    case Op::PointY: return unpack_point(a).y;
    case Op::MakePoint: return pack_point(make_point(a, b));
    default: return pack_point(cell_centre(a, b));
  }
}

}  // namespace npcsim::lang
