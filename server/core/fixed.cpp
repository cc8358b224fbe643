#include "core/fixed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace npcsim {
namespace {

// The shortest decimal that `parse_decimal` reads back as `amount`.
std::string shortest_decimal(std::int64_t amount, std::int64_t unit) {
  const Int128 size = amount < 0 ? -Int128{amount} : Int128{amount};
  const auto whole = static_cast<std::uint64_t>(size / unit);
  const auto rest = static_cast<std::int64_t>(size % unit);
  const char* sign = amount < 0 ? "-" : "";
  if (rest == 0) return fmt::format("{}{}", sign, whole);
  std::int64_t scale = 10;
  for (int places = 1;; ++places, scale *= 10) {
    const std::int64_t digits = (2 * rest * scale + unit) / (2 * unit);
    if ((2 * digits * unit + scale) / (2 * scale) == rest) {
      return fmt::format("{}{}.{:0{}}", sign, whole, digits, places);
    }
  }
}

}  // namespace

std::optional<Fixed> fixed_from_double(double value) {
  const double scaled = value * kOne;
  if (scaled > -0x1p63 && scaled < 0x1p63) {
    const auto whole = static_cast<Fixed>(scaled);
    const double rest = scaled - static_cast<double>(whole);
    return whole + static_cast<Fixed>(rest >= 0.5) - static_cast<Fixed>(rest <= -0.5);
  }
  return std::nullopt;
}

std::optional<std::int64_t> parse_decimal(std::string_view digits, std::int64_t unit) {
  constexpr Int128 kLargest = std::numeric_limits<std::int64_t>::max();
  const std::size_t point = std::min(digits.find('.'), digits.size());
  const std::string_view whole_digits = digits.substr(0, point);
  const std::string_view fraction_digits = digits.substr(std::min(point + 1, digits.size()));
  const auto all_digits = [](std::string_view text) { return text.find_first_not_of("0123456789") == text.npos; };
  if (!all_digits(whole_digits) || !all_digits(fraction_digits)) return std::nullopt;
  if (whole_digits.empty() && fraction_digits.empty()) return std::nullopt;

  Int128 whole = 0;
  for (const char digit : whole_digits) {
    whole = whole * 10 + (digit - '0');
    if (whole > kLargest) return std::nullopt;
  }
  Int128 fraction = 0;
  Int128 scale = 1;
  for (const char digit : fraction_digits.substr(0, 20)) {
    fraction = fraction * 10 + (digit - '0');
    scale *= 10;
  }
  const Int128 total = whole * unit + (2 * fraction * unit + scale) / (2 * scale);
  if (total > kLargest) return std::nullopt;
  return static_cast<std::int64_t>(total);
}

std::string format_fixed(Fixed number) { return shortest_decimal(number, kOne); }

std::string format_duration(Micros duration) {
  if (duration > -kMicrosPerSecond && duration < kMicrosPerSecond) return shortest_decimal(duration, 1000) + "ms";
  return shortest_decimal(duration, kMicrosPerSecond) + "s";
}

}  // namespace npcsim
