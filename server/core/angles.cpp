// Series are summed with 48 bits of fraction, far more than a result keeps.
#include "core/angles.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

namespace npcsim {
namespace {

constexpr int kSeriesBits = 48;
constexpr std::int64_t kSeriesOne = std::int64_t{1} << kSeriesBits;
constexpr std::int64_t kQuarterPi = 221'069'929'750'889;
constexpr Fixed kRightAngle = kFullTurn / 4;
constexpr Fixed kHalfRightAngle = kFullTurn / 8;

constexpr std::int64_t series_product(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>((Int128{a} * b + kSeriesOne / 2) >> kSeriesBits);
}

// The cosine and sine of up to 45 degrees.
WidePoint unit_at(Fixed degrees) {
  const auto radians = static_cast<std::int64_t>(Int128{degrees} * kQuarterPi / kHalfRightAngle);
  const std::int64_t square = series_product(radians, radians);
  WidePoint sum{kSeriesOne, kSeriesOne};
  for (std::int64_t power = 14; power > 0; power -= 2) {
    sum.x = kSeriesOne - series_product(sum.x, square) / (power * (power - 1));
    sum.y = kSeriesOne - series_product(sum.y, square) / (power * (power + 1));
  }
  return {sum.x, series_product(sum.y, radians)};
}

// In radians, for 0 <= rise <= run. Above tan 22.5 degrees the series is taken back from 45, where it is quicker.
constexpr std::int64_t arc_tangent(std::int64_t rise, std::int64_t run) {
  const bool is_steep = 12 * rise > 5 * run;
  const auto slope =
      static_cast<std::int64_t>(Int128{is_steep ? run - rise : rise} * kSeriesOne / (is_steep ? run + rise : run));
  const std::int64_t square = series_product(slope, slope);
  std::int64_t sum = 0;
  for (std::int64_t power = 25; power > 0; power -= 2) sum = kSeriesOne / power - series_product(sum, square);
  return is_steep ? kQuarterPi - series_product(sum, slope) : series_product(sum, slope);
}

constexpr Fixed degrees_of_slope(std::int64_t rise, std::int64_t run) {
  return static_cast<Fixed>((Int128{arc_tangent(rise, run)} * kHalfRightAngle + kQuarterPi / 2) / kQuarterPi);
}

// From the angle within the first eighth of a turn.
Fixed unfolded(Fixed degrees, std::int64_t x, std::int64_t y) {
  if (std::abs(y) > std::abs(x)) degrees = kRightAngle - degrees;
  if (x < 0) degrees = 2 * kRightAngle - degrees;
  return y < 0 && degrees != 0 ? kFullTurn - degrees : degrees;
}

constexpr int kSlopeBits = 8;
constexpr auto kSlopeAngles = [] {
  constexpr std::int64_t kRun = 1 << kSlopeBits;
  std::array<std::int32_t, kRun + 2> angles{};
  for (std::int64_t rise = 0; rise <= kRun; ++rise)
    angles[static_cast<std::size_t>(rise)] = static_cast<std::int32_t>(degrees_of_slope(rise, kRun));
  return angles;
}();

}  // namespace

WidePoint rotated(Point point, Fixed degrees) {
  const Fixed turn = within_turn(degrees);
  const Fixed rest = turn % kRightAngle;
  WidePoint unit = unit_at(std::min(rest, kRightAngle - rest));
  if (rest > kHalfRightAngle) std::swap(unit.x, unit.y);
  for (Fixed quarters = turn / kRightAngle; quarters > 0; --quarters) unit = {-unit.y, unit.x};
  const auto rounded = [](Int128 sum) { return static_cast<std::int64_t>((sum + kSeriesOne / 2) >> kSeriesBits); };
  return {rounded(Int128{point.x} * unit.x - Int128{point.y} * unit.y),
          rounded(Int128{point.x} * unit.y + Int128{point.y} * unit.x)};
}

Fixed angle_of(Point point) {
  if (point == Point{}) return 0;
  const std::int64_t across = std::abs(std::int64_t{point.x});
  const std::int64_t down = std::abs(std::int64_t{point.y});
  return unfolded(degrees_of_slope(std::min(across, down), std::max(across, down)), point.x, point.y);
}

std::optional<Fixed> bearing_between(Point from, Point to) {
  if (from == to) return std::nullopt;
  const std::int64_t x = std::int64_t{to.x} - from.x;
  const std::int64_t y = std::int64_t{to.y} - from.y;
  const std::int64_t slope =
      (std::min(std::abs(x), std::abs(y)) << (kSlopeBits + kFractionBits)) / std::max(std::abs(x), std::abs(y));
  const std::int32_t* below = &kSlopeAngles[static_cast<std::size_t>(slope >> kFractionBits)];
  return unfolded(below[0] + ((below[1] - below[0]) * (slope & (kOne - 1)) >> kFractionBits), x, y);
}

}  // namespace npcsim
