// Axes, the spreading of runs over threads, and confidence intervals.
#include "verify/sweep.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "load/builtins.hpp"
#include "verify/runs.hpp"
#include "verify/statistics.hpp"

namespace npcsim::verify {
namespace {

TEST(Axis, TakesListsRangesAndCalls) {
  EXPECT_EQ(parse_axis("a=-1..1, 2.5,cell(1, 2)").values,
            (std::vector<std::string>{"-1", "0", "1", "2.5", "cell(1, 2)"}));
  for (const char* bad : {"a", "=1", "a=", "a=1,,2", "a=2..1", "a=0.5..2", "a=1..3,2", "a=0..2000000000"}) {
    EXPECT_THROW(parse_axis(bad), InputError) << bad;
  }
}

TEST(Sweep, GivesTheSameResultsOnAnyThreads) {
  for (const std::string& name : load::builtin_names()) {
    if (name == "colony" || name == "siege") continue;  // too large to run twelve times
    const Sweep sweep(load::load_request({name}), {}, 1, 6, 60);
    std::vector<std::uint64_t> numbers(sweep.runs());
    std::iota(numbers.begin(), numbers.end(), 0);
    const auto hashes_on = [&](unsigned threads) {
      std::vector<std::uint64_t> hashes(numbers.size());
      sweep.run(numbers, threads, [&](std::uint64_t run, const RunResult& result) { hashes[run] = result.hash; });
      return hashes;
    };
    const std::vector<std::uint64_t> alone = hashes_on(1);
    EXPECT_EQ(hashes_on(4), alone);
    EXPECT_NE(alone[0], alone[1]);
  }
}

TEST(Runs, ThrowTheLowestFailure) {
  const auto fail_from_seven = [](const RunSlot& slot) {
    if (slot.number >= 7) throw InputError(std::to_string(slot.number));
  };
  for (int attempt = 0; attempt < 20; ++attempt) {
    try {
      for_each_run(100, 4, fail_from_seven);
      FAIL() << "nothing was thrown";
    } catch (const InputError& error) {
      EXPECT_EQ(error.diagnostics().front().message, "7");
    }
  }
}

TEST(Sample, AgreesWithTablesOfStudentsT) {
  for (const auto& [size, t] : {std::pair{2, 12.7062}, {13, 2.1788}, {14, 2.1604}, {31, 2.0423}, {1001, 1.9623}}) {
    Sample sample;
    for (int value = 1; value <= size; ++value) sample.add(1e9 + value);
    EXPECT_DOUBLE_EQ(sample.mean(), 1e9 + (size + 1) / 2.0);
    // The numbers 1 to n have the sample variance n (n + 1) / 12.
    EXPECT_NEAR(sample.margin().value_or(0) / std::sqrt((size + 1) / 12.0), t, 1e-4) << size;
  }
  Sample one;
  one.add(1);
  EXPECT_FALSE(one.margin());
}

}  // namespace
}  // namespace npcsim::verify
