// Only arithmetic and square roots, which give the same bits on every CPU.
#include "verify/statistics.hpp"

#include <array>
#include <cmath>

namespace npcsim::verify {
namespace {

// The 97.5th percentile of Student's t: a table, and past it the Cornish-Fisher series in 1 / freedom.
double critical_t(std::uint64_t freedom) {
  constexpr std::array kFirst{12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912,
                              2.364624,  2.306004, 2.262157, 2.228139, 2.200985, 2.178813};
  if (freedom <= kFirst.size()) return kFirst[freedom - 1];
  const double step = 1 / static_cast<double>(freedom);
  return 1.959964 + step * (2.372271 + step * (2.822499 + step * (2.555850 + step * 1.589534)));
}

}  // namespace

// Welford's method, which loses nothing to large values that lie close together.
void Sample::add(double value) {
  const double deviation = value - mean_;
  mean_ += deviation / static_cast<double>(++size_);
  squared_deviations_ += deviation * (value - mean_);
}

std::optional<double> Sample::margin() const {
  if (size_ < 2) return std::nullopt;
  const auto count = static_cast<double>(size_);
  return critical_t(size_ - 1) * std::sqrt(squared_deviations_ / (count - 1) / count);
}

}  // namespace npcsim::verify
