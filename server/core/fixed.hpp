// Fixed-point numbers, and the exact integer routines that results are built from.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace npcsim {

using Fixed = std::int64_t;   // 16 of its bits are fraction
using Micros = std::int64_t;  // a duration
using Int128 = __int128_t;

inline constexpr int kFractionBits = 16;
inline constexpr Fixed kOne = Fixed{1} << kFractionBits;
inline constexpr Micros kMicrosPerSecond = 1'000'000;

constexpr Fixed to_fixed(std::int64_t whole) { return whole * kOne; }
constexpr double to_double(Fixed number) { return static_cast<double>(number) / kOne; }

template <class Integer>
constexpr Integer divide_down(Integer dividend, Integer divisor) {
  const Integer quotient = dividend / divisor;
  return quotient - static_cast<Integer>(dividend % divisor != 0 && (dividend < 0) != (divisor < 0));
}

// For squares below 2^63. The hardware root is only a first guess: the loops make it exact on any CPU.
inline std::int64_t root_down(std::int64_t square) {
  auto root = static_cast<std::uint64_t>(__builtin_sqrt(static_cast<double>(square)));
  const auto target = static_cast<std::uint64_t>(square);
  while (root * root > target) --root;
  while ((root + 1) * (root + 1) <= target) ++root;
  return static_cast<std::int64_t>(root);
}

inline std::int64_t root_up(std::int64_t square) {
  const std::int64_t root = root_down(square);
  return root + static_cast<std::int64_t>(root * root < square);
}

// The nearest number; nothing for NaN and what is out of range.
std::optional<Fixed> fixed_from_double(double value);

// Unsigned decimal digits ("12", "0.25") times `unit`, rounded to the nearest; nothing if malformed or too large.
std::optional<std::int64_t> parse_decimal(std::string_view digits, std::int64_t unit);

// The shortest decimal that reads back as the same number: "5", "1.1".
std::string format_fixed(Fixed number);

// As a scenario would spell it: "300ms", "3s".
std::string format_duration(Micros duration);

}  // namespace npcsim
