#include "lang/arithmetic.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "core/error.hpp"

namespace npcsim::lang {

void throw_overflow() { throw InputError("overflow: the result does not fit in 64 bits"); }

void throw_division_by_zero() { throw InputError("division by zero"); }

Point make_point(Fixed x, Fixed y) {
  if (std::max(x, y) > INT32_MAX || std::min(x, y) <= INT32_MIN) {
    throw InputError(fmt::format("overflow: the point ({}, {}) lies 32768 cells or more from the origin",
                                 format_fixed(x), format_fixed(y)));
  }
  return {static_cast<std::int32_t>(x), static_cast<std::int32_t>(y)};
}

pure::Bits pure::sqrt(Bits a) {
  if (a < 0) throw InputError(fmt::format("{} has no square root", format_fixed(a)));
  // The last eight bits are tried one by one, since the scaled square may not fit in 64.
  Bits root = root_down(a) << kFractionBits / 2;
  for (Bits bit = 1 << (kFractionBits / 2 - 1); bit != 0; bit /= 2) {
    if (Int128{root + bit} * (root + bit) <= Int128{a} * kOne) root += bit;
  }
  return root;
}

pure::Bits pure::rotate(Bits a, Bits degrees) {
  const WidePoint turned = rotated(unpack_point(a), degrees);
  return point(turned.x, turned.y);
}

bool is_pure(Op op) {
#define NPCSIM_IS(name, ...) op == Op::name ||
  return NPCSIM_OPERATORS(NPCSIM_IS) NPCSIM_PURE_FUNCTIONS(NPCSIM_IS) false;
#undef NPCSIM_IS
}

std::int64_t evaluate_pure(Op op, const Operands& operands) {
  const auto operand = [&](std::size_t number) { return operands[number]; };
  switch (op) {
#define NPCSIM_CASE(name, function, ...) \
  case Op::name: return call_pure<pure::function>(operand);
    NPCSIM_OPERATORS(NPCSIM_CASE)
    NPCSIM_PURE_FUNCTIONS(NPCSIM_CASE)
#undef NPCSIM_CASE
    default: throw std::logic_error("this operation is not pure");
  }
}

}  // namespace npcsim::lang
