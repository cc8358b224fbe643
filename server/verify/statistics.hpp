// The mean of a sample, and how sure it is.
#pragma once

#include <cstdint>
#include <optional>

namespace npcsim::verify {

// Rounding depends on the order of adding, so add in a fixed one.
class Sample {
 public:
  void add(double value);

  std::uint64_t size() const { return size_; }
  double mean() const { return mean_; }
  // Half the width of the mean's 95% confidence interval, by Student's t. It takes two values.
  std::optional<double> margin() const;

 private:
  std::uint64_t size_ = 0;
  double mean_ = 0;
  double squared_deviations_ = 0;
};

}  // namespace npcsim::verify
