// Times one worker's blocks and scripts, by the clock that WorldOptions gives. A caller's time leaves out its callees'.
#pragma once

#include <cstdint>

#include "sim/observations.hpp"
#include "sim/world_options.hpp"

namespace npcsim::sim {

class Profiler {
 public:
  class Timing {
   public:
    Timing(Profiler& profiler, Cost& cost, NanosecondClock clock)
        : profiler_(profiler), cost_(cost), clock_(clock), timed_before_(profiler.timed_), start_(clock()) {}
    Timing(const Timing&) = delete;
    Timing& operator=(const Timing&) = delete;
    ~Timing() {
      const std::uint64_t whole = clock_() - start_;
      cost_ += {1, whole - (profiler_.timed_ - timed_before_)};
      profiler_.timed_ = timed_before_ + whole;
    }

   private:
    Profiler& profiler_;
    Cost& cost_;
    NanosecondClock clock_;
    std::uint64_t timed_before_;
    std::uint64_t start_;
  };

  Profile costs;

 private:
  std::uint64_t timed_ = 0;
};

}  // namespace npcsim::sim
