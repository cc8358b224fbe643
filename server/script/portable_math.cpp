#include "script/portable_math.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace npcsim::script::portable {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// A number of about 106 bits: `high` is it rounded, and `low` is what that leaves.
struct Wide {
  double high = 0;
  double low = 0;
};

constexpr Wide kLn2{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr Wide kHalfPi{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
constexpr double kHalfPiRest = -0x1.f1976b7ed8fbcp-110;

// A series' later terms are so small that plain doubles will do for them.
constexpr int kWideTerms = 3;

Wide exact_sum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

Wide halves_of(double a) {
  const double spread = a * (0x1p27 + 1);
  const double high = spread - (spread - a);
  return {high, a - high};
}

// Dekker's product.
Wide exact_product(double a, double b) {
  const Wide x = halves_of(a);
  const Wide y = halves_of(b);
  const double product = a * b;
  return {product, ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low};
}

Wide operator-(Wide a) { return {-a.high, -a.low}; }

Wide operator+(Wide a, Wide b) {
  const Wide sum = exact_sum(a.high, b.high);
  return exact_sum(sum.high, sum.low + (a.low + b.low));
}

Wide operator-(Wide a, Wide b) { return a + -b; }

Wide operator*(Wide a, Wide b) {
  const Wide product = exact_product(a.high, b.high);
  return exact_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

Wide operator/(Wide a, Wide b) {
  const double guess = a.high / b.high;
  return exact_sum(guess, (a - b * Wide{guess}).high / b.high);
}

// 1 + x / d(1) * (1 + x / d(2) * (1 + ...))
template <class Divisor>
Wide nested_series(Wide x, int terms, Divisor divisor) {
  double tail = 1;
  for (int term = terms; term > kWideTerms; --term) tail = 1 + tail * (x.high / divisor(term));
  Wide sum{tail};
  for (int term = kWideTerms; term > 0; --term) sum = Wide{1} + sum * (x / Wide{divisor(term)});
  return sum;
}

// x * (1 + z / 3 + z^2 / 5 + ...): atanh x for z = x^2, and atan x for z = -x^2.
Wide odd_series(Wide x, Wide z, int terms) {
  double tail = 0;
  for (int term = terms; term >= kWideTerms; --term) tail = tail * z.high + 1 / (2.0 * term + 1);
  Wide sum{tail};
  for (int term = kWideTerms - 1; term >= 0; --term) sum = sum * z + Wide{1} / Wide{2.0 * term + 1};
  return x * sum;
}

// An angle as a number of quarter turns, and what is left over.
struct Turns {
  std::int64_t quarters;
  Wide rest;
};

Turns turns_of(double angle) {
  if (std::fabs(angle) > 0x1p40) angle = std::fmod(angle, 4 * kHalfPi.high);
  const double quarters = std::round(angle / kHalfPi.high);
  return {static_cast<std::int64_t>(quarters), Wide{angle} - exact_product(quarters, kHalfPi.high) -
                                                   exact_product(quarters, kHalfPi.low) - Wide{quarters * kHalfPiRest}};
}

Wide sine_of(Turns angle, int more_quarters) {
  const std::int64_t quarter = (angle.quarters + more_quarters) & 3;
  const Wide z = -(angle.rest * angle.rest);
  const Wide size = quarter % 2 == 0 ? angle.rest * nested_series(z, 11, [](int n) { return 2.0 * n * (2 * n + 1); })
                                     : nested_series(z, 11, [](int n) { return 2.0 * n * (2 * n - 1); });
  return quarter < 2 ? size : -size;
}

// Of small / large, from 0 to 1.
Wide arctangent_of(double small, double large) {
  if (small == 0) return {};
  if (std::isinf(large)) return std::isinf(small) ? kHalfPi * Wide{0.5} : Wide{};
  if (small / large < 0x1p-60) return {small / large};
  int scale = 0;
  const double mantissa = std::frexp(large, &scale);
  const Wide ratio = Wide{std::ldexp(small, -scale)} / Wide{mantissa};
  const bool past_eighth = ratio.high > 0.4142;
  const Wide x = past_eighth ? (ratio - Wide{1}) / (ratio + Wide{1}) : ratio;
  const Wide angle = odd_series(x, -(x * x), 26);
  return past_eighth ? kHalfPi * Wide{0.5} + angle : angle;
}

double exponential_of(Wide x) {
  if (std::fabs(x.high) > 750) return x.high > 0 ? kInfinity : 0;
  const double doublings = std::round(x.high / kLn2.high);
  const Wide rest = nested_series(x - kLn2 * Wide{doublings}, 16, [](int n) { return 1.0 * n; });
  return std::ldexp(rest.high, static_cast<int>(doublings));
}

bool has_finite_logarithm(double x) { return x > 0 && x < kInfinity; }

Wide logarithm_of(double x) {
  int doublings = 0;
  double mantissa = std::frexp(x, &doublings);
  if (mantissa < 0.7071) {
    mantissa *= 2;
    --doublings;
  }
  const Wide s = Wide{mantissa - 1} / exact_sum(mantissa, 1);
  return kLn2 * Wide{1.0 * doublings} + Wide{2} * odd_series(s, s * s, 14);
}

double positive_power(double base, double exponent) {
  if (base == 1) return 1;
  if (!has_finite_logarithm(base) || std::fabs(exponent) > 0x1p80) return (base > 1) == (exponent > 0) ? kInfinity : 0;
  return exponential_of(logarithm_of(base) * Wide{exponent});
}

}  // namespace

double sin(double angle) {
  if (angle == 0) return angle;
  return std::isfinite(angle) ? sine_of(turns_of(angle), 0).high : kNan;
}

double cos(double angle) { return std::isfinite(angle) ? sine_of(turns_of(angle), 1).high : kNan; }

double tan(double angle) {
  if (angle == 0) return angle;
  if (!std::isfinite(angle)) return kNan;
  const Turns turns = turns_of(angle);
  return (sine_of(turns, 0) / sine_of(turns, 1)).high;
}

double atan2(double y, double x) {
  if (std::isnan(x) || std::isnan(y)) return kNan;
  const double across = std::fabs(x);
  const double up = std::fabs(y);
  Wide angle = arctangent_of(std::min(across, up), std::max(across, up));
  if (up > across) angle = kHalfPi - angle;
  if (std::signbit(x)) angle = kHalfPi * Wide{2} - angle;
  return std::copysign(angle.high, y);
}

double asin(double sine) { return atan2(sine, std::sqrt((1 - sine) * (1 + sine))); }
double acos(double cosine) { return atan2(std::sqrt((1 - cosine) * (1 + cosine)), cosine); }

double exp(double x) { return std::isnan(x) ? kNan : exponential_of({x}); }

double log(double x) {
  if (has_finite_logarithm(x)) return logarithm_of(x).high;
  if (x == 0) return -kInfinity;
  return x > 0 ? kInfinity : kNan;
}

double log(double x, double base) {
  if (!has_finite_logarithm(x) || !has_finite_logarithm(base) || base == 1) return log(x) / log(base);
  return (logarithm_of(x) / logarithm_of(base)).high;
}

double pow(double base, double exponent) {
  if (exponent == 2) return base * base;
  if (exponent == 0 || base == 1) return 1;
  if (std::isnan(base) || std::isnan(exponent)) return kNan;
  if (base < 0 && std::isfinite(base) && exponent != std::floor(exponent)) return kNan;
  const double size = positive_power(std::fabs(base), exponent);
  return std::fabs(std::fmod(exponent, 2)) == 1 ? std::copysign(size, base) : size;
}

}  // namespace npcsim::script::portable
