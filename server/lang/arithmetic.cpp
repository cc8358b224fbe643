#include "lang/arithmetic.hpp"

#include <fmt/core.h>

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

}  // namespace npcsim::lang
