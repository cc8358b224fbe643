// The pure operations, shared by constant folding, the interpreter and Lua. Each throws InputError without a place.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <type_traits>

#include "core/angles.hpp"
#include "lang/tree.hpp"

namespace npcsim::lang {

[[noreturn]] void throw_overflow();
[[noreturn]] void throw_division_by_zero();

inline std::int64_t narrow(Int128 wide) {
  if (wide != static_cast<std::int64_t>(wide)) throw_overflow();
  return static_cast<std::int64_t>(wide);
}

Point make_point(Fixed x, Fixed y);

// One for each row of NPCSIM_OPERATORS and NPCSIM_PURE_FUNCTIONS. Arguments and results are Value::bits.
namespace pure {

using Bits = std::int64_t;

inline Bits add(Bits a, Bits b) { return narrow(Int128{a} + b); }
inline Bits subtract(Bits a, Bits b) { return narrow(Int128{a} - b); }
inline Bits multiply(Bits a, Bits b) { return narrow(Int128{a} * b >> kFractionBits); }

// Number by number, duration by number, and duration by duration are all this one sum.
inline Bits divide(Bits a, Bits b) {
  constexpr Bits kFitsWhenScaled = Bits{1} << 46;
  if (b == 0) throw_division_by_zero();
  if (a > -kFitsWhenScaled && a < kFitsWhenScaled) return divide_down(a * kOne, b);
  return narrow(divide_down(Int128{a} * kOne, Int128{b}));
}

inline Bits remainder(Bits a, Bits b) {
  if (b == 0) throw_division_by_zero();
  const Bits rest = b == -1 ? 0 : a % b;
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

inline Bits equal(Bits a, Bits b) { return a == b; }
inline Bits not_equal(Bits a, Bits b) { return a != b; }
inline Bits less(Bits a, Bits b) { return a < b; }
inline Bits less_equal(Bits a, Bits b) { return a <= b; }
inline Bits greater(Bits a, Bits b) { return a > b; }
inline Bits greater_equal(Bits a, Bits b) { return a >= b; }
inline Bits negate(Bits truth) { return truth == 0; }
inline Bits exists(Bits npc) { return npc != kNilBits; }
inline Bits point_x(Bits point) { return unpack_point(point).x; }
inline Bits point_y(Bits point) { return unpack_point(point).y; }

inline Bits point(Bits x, Bits y) { return pack_point(make_point(x, y)); }
inline Bits cell(Bits x, Bits y) { return point((x & -kOne) | kOne / 2, (y & -kOne) | kOne / 2); }
inline Bits min(Bits a, Bits b) { return std::min(a, b); }
inline Bits max(Bits a, Bits b) { return std::max(a, b); }
inline Bits abs(Bits a) { return a < 0 ? narrow(-Int128{a}) : a; }
inline Bits floor(Bits a) { return a & -kOne; }
inline Bits round(Bits a) { return floor(add(a, kOne / 2)); }
inline Bits clamp(Bits a, Bits low, Bits high) { return min(max(a, low), high); }
Bits sqrt(Bits a);

inline Bits add_points(Bits a, Bits b) { return point(point_x(a) + point_x(b), point_y(a) + point_y(b)); }
inline Bits subtract_points(Bits a, Bits b) { return point(point_x(a) - point_x(b), point_y(a) - point_y(b)); }
inline Bits scale_point(Bits a, Bits by) { return point(multiply(point_x(a), by), multiply(point_y(a), by)); }
inline Bits scale_by_point(Bits by, Bits a) { return scale_point(a, by); }
inline Bits divide_point(Bits a, Bits by) { return point(divide(point_x(a), by), divide(point_y(a), by)); }
inline Bits length(Bits a) { return root_up(squared_distance({}, unpack_point(a))); }
inline Bits angle(Bits a) { return angle_of(unpack_point(a)); }
Bits rotate(Bits a, Bits degrees);
inline Bits direction(Bits degrees) { return rotate(pack_point({kOne, 0}), degrees); }
inline Bits sin(Bits degrees) { return point_y(direction(degrees)); }
inline Bits cos(Bits degrees) { return point_x(direction(degrees)); }

}  // namespace pure

// `operand(n)` gives the nth argument.
template <auto kFunction>
[[gnu::always_inline]] inline std::int64_t call_pure(const auto& operand) {
  if constexpr (std::is_invocable_v<decltype(kFunction), pure::Bits>) {
    return kFunction(operand(0));
  } else if constexpr (std::is_invocable_v<decltype(kFunction), pure::Bits, pure::Bits>) {
    return kFunction(operand(0), operand(1));
  } else {
    return kFunction(operand(0), operand(1), operand(2));
  }
}

using Operands = std::array<std::int64_t, kMaxOperands>;

bool is_pure(Op op);
// The operation must be pure.
std::int64_t evaluate_pure(Op op, const Operands& operands);

}  // namespace npcsim::lang
