// Fixed-point text and roots, and the hash and draws that pinned results rest on.
#include <gtest/gtest.h>

#include <cmath>

#include "core/value.hpp"

namespace npcsim {
namespace {

// Of every size up to 63 bits.
std::int64_t sample(std::uint64_t index) { return static_cast<std::int64_t>(scramble(index) >> (1 + index % 63)); }

TEST(Decimals, RoundToTheNearest) {
  EXPECT_EQ(parse_decimal("1.1", kOne), 72'090);
  EXPECT_EQ(parse_decimal("0.00000762939453125", kOne), 1);
  EXPECT_EQ(parse_decimal("0.00000762939453124", kOne), 0);
  EXPECT_EQ(parse_decimal(".5", 1000), 500);
  EXPECT_EQ(parse_decimal("0." + std::string(60, '9'), kOne), kOne);
}

TEST(Decimals, MalformedOrTooLargeOnesAreRefused) {
  for (const char* text :
       {"", ".", "1.2.3", "-1", "1e3", " 1", "140737488355328", "99999999999999999999999999999999999999999"}) {
    EXPECT_EQ(parse_decimal(text, kOne), std::nullopt) << text;
  }
}

TEST(Decimals, EveryFractionReadsBackAsItIsPrinted) {
  for (Fixed number = 0; number <= kOne; ++number) ASSERT_EQ(parse_decimal(format_fixed(number), kOne), number);
  for (std::uint64_t at = 0; at < 2000; ++at) ASSERT_EQ(parse_decimal(format_fixed(sample(at)), kOne), sample(at));
}

TEST(Decimals, ValuesPrintAsAScenarioSpellsThem) {
  EXPECT_EQ(format_fixed(-72'090), "-1.1");
  EXPECT_EQ(format_fixed(INT64_MIN), "-140737488355328");
  EXPECT_EQ(format_duration(1500), "1.5ms");
  EXPECT_EQ(format_duration(-2'500'000), "-2.5s");
  EXPECT_EQ(to_string(Value::point(centre_of({-1, 4}))), "(-0.5, 4.5)");
  EXPECT_EQ(to_string(Value::npc(kNoNpc)), "nil");
}

TEST(Doubles, BecomeTheNearestNumberOrNothing) {
  EXPECT_EQ(fixed_from_double(1.1), 72'090);
  EXPECT_EQ(fixed_from_double(-1.1), -72'090);
  for (const double value : {std::nan(""), HUGE_VAL, -HUGE_VAL, 0x1p47})
    EXPECT_EQ(fixed_from_double(value), std::nullopt);
}

TEST(Integers, RootsAreExactOnBothSidesOfASquare) {
  for (std::uint64_t at = 0; at < 5000; ++at) {
    const std::int64_t root = 2 + sample(at) % 3'037'000'497;
    ASSERT_EQ(root_down(root * root - 1), root - 1);
    ASSERT_EQ(root_down(root * root), root);
    ASSERT_EQ(root_up(root * root), root);
    ASSERT_EQ(root_up(root * root + 1), root + 1);
  }
  EXPECT_EQ(root_down(INT64_MAX), 3'037'000'499);
  EXPECT_EQ(root_up(0), 0);
}

TEST(Integers, DivisionAndCellsRoundDown) {
  EXPECT_EQ(divide_down(-7, 2), -4);
  EXPECT_EQ(divide_down(7, -2), -4);
  EXPECT_EQ(divide_down(-7, -2), 3);
  EXPECT_EQ(divide_down(-6, 2), -3);
  EXPECT_TRUE(cell_of({-1, kOne}) == (Cell{-1, 1}));
}

TEST(Draws, MixingIsSplitMix64) {
  // That generator's first output from the seed 0.
  EXPECT_EQ(combine(0, 0), 0xE220'A839'7B1D'CDAFU);
}

TEST(Draws, EachInputChangesAboutHalfOfTheBits) {
  constexpr std::uint32_t kSamples = 2000;
  const auto mean_flips = [](auto neighbour) {
    int flips = 0;
    for (std::uint32_t n = 0; n < kSamples; ++n)
      flips += __builtin_popcountll(draw_bits(n, Stream::Code, n, n, n) ^ neighbour(n));
    return static_cast<double>(flips) / kSamples;
  };
  EXPECT_NEAR(mean_flips([](std::uint32_t n) { return draw_bits(n + 1, Stream::Code, n, n, n); }), 32, 0.5);
  EXPECT_NEAR(mean_flips([](std::uint32_t n) { return draw_bits(n, Stream::FirstThink, n, n, n); }), 32, 0.5);
  EXPECT_NEAR(mean_flips([](std::uint32_t n) { return draw_bits(n, Stream::Code, n + 1, n, n); }), 32, 0.5);
  EXPECT_NEAR(mean_flips([](std::uint32_t n) { return draw_bits(n, Stream::Code, n, n + 1, n); }), 32, 0.5);
  EXPECT_NEAR(mean_flips([](std::uint32_t n) { return draw_bits(n, Stream::Code, n, n, n + 1); }), 32, 0.5);
}

TEST(Draws, CoverTheirRangeAndStayBelowItsEnd) {
  EXPECT_EQ(draw_below(0, 10), 0U);
  EXPECT_EQ(draw_below(UINT64_MAX, 10), 9U);
}

}  // namespace
}  // namespace npcsim
