// The portable functions against the C library's long double ones, which are more exact.
#include "script/portable_math.hpp"

#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cmath>
#include <random>

#include "core/fixed.hpp"

namespace npcsim::script {
namespace {

struct MathCase {
  const char* name;
  double (*portable)(double, double);
  long double (*exact)(long double, long double);
  int largest_exponent;  // of two, in a random argument
  int ulps;
};

using Long = long double;

constexpr std::array<MathCase, 9> kMathCases{{
    {"sin", [](double a, double) { return portable::sin(a); }, [](Long a, Long) { return sinl(a); }, 39, 1},
    {"cos", [](double a, double) { return portable::cos(a); }, [](Long a, Long) { return cosl(a); }, 39, 1},
    {"tan", [](double a, double) { return portable::tan(a); }, [](Long a, Long) { return tanl(a); }, 39, 1},
    {"asin", [](double a, double) { return portable::asin(a); }, [](Long a, Long) { return asinl(a); }, 0, 2},
    {"acos", [](double a, double) { return portable::acos(a); }, [](Long a, Long) { return acosl(a); }, 0, 2},
    {"exp", [](double a, double) { return portable::exp(a); }, [](Long a, Long) { return expl(a); }, 10, 1},
    {"log", [](double a, double) { return portable::log(a); }, [](Long a, Long) { return logl(a); }, 1000, 1},
    {"atan2", portable::atan2, [](Long a, Long b) { return atan2l(a, b); }, 20, 1},
    {"pow", portable::pow, [](Long a, Long b) { return powl(a, b); }, 7, 1},
}};

double random_argument(std::mt19937_64& random, int largest_exponent) {
  const double fraction = static_cast<double>(static_cast<std::int64_t>(random()) >> 10) * 0x1p-53;
  return std::ldexp(fraction, largest_exponent - static_cast<int>(random() % (largest_exponent + 12)));
}

void expect_close(const MathCase& function, double a, double b) {
  const double found = function.portable(a, b);
  const auto wanted = static_cast<double>(function.exact(a, b));
  const Int128 apart = Int128{std::bit_cast<std::int64_t>(found)} - std::bit_cast<std::int64_t>(wanted);
  EXPECT_TRUE(std::isnan(wanted) ? std::isnan(found) : apart >= -function.ulps && apart <= function.ulps)
      << function.name << "(" << a << ", " << b << ") is " << wanted << ", not " << found;
}

TEST(PortableMath, IsAccurateToTheLastBits) {
  std::mt19937_64 random(1);
  for (const MathCase& function : kMathCases) {
    for (int trial = 0; trial < 5000 && !HasFailure(); ++trial) {
      const double a = random_argument(random, function.largest_exponent);
      expect_close(function, a, random_argument(random, function.largest_exponent));
    }
  }
}

TEST(PortableMath, TreatsZerosInfinitiesAndNanAsTheCLibraryDoes) {
  constexpr std::array<double, 15> kEdges{0.0, -0.0, 1,      -1,  2,        -2,        3,  -3,
                                          0.5, -0.5, 5e-324, 1e9, INFINITY, -INFINITY, NAN};
  for (const MathCase& function : kMathCases) {
    for (const double a : kEdges) {
      for (const double b : kEdges) expect_close(function, a, b);
    }
  }
}

TEST(PortableMath, WholePowersAndTheirLogarithmsAreExact) {
  for (const double base : {2.0, 3.0, 7.0, 10.0}) {
    double power = 1;
    for (int exponent = 0; power < 0x1p53; ++exponent, power *= base) {
      EXPECT_EQ(portable::pow(base, exponent), power);
      EXPECT_EQ(portable::log(power, base), exponent);
    }
  }
}

// Scripts' results rest on these bits, so they may never change.
TEST(PortableMath, GivesTheSameBitsEverywhere) {
  std::mt19937_64 random(2);
  std::uint64_t digest = 0;
  for (const MathCase& function : kMathCases) {
    for (int trial = 0; trial < 5000; ++trial) {
      const double a = random_argument(random, function.largest_exponent);
      const double result = function.portable(a, random_argument(random, function.largest_exponent));
      digest = digest * 1'000'003 + std::bit_cast<std::uint64_t>(result);
    }
  }
  EXPECT_EQ(digest, 2027733508932730224U);
}

}  // namespace
}  // namespace npcsim::script
