// A fixed timestep. Ticks are due at multiples of their length from one starting time, so lateness never adds up.
#pragma once

#include <cstdint>

#include "core/fixed.hpp"

namespace npcsim::net {

class Pacer {
 public:
  // Less than this is made up for by running ticks back to back. More is given up: the world runs slower.
  static constexpr Micros kMaxLag = 250'000;

  // The next tick is due one tick after `now`.
  void start(Micros now, Micros tick_length, double speed);
  Micros due() const;
  void count_tick(Micros now);

  // Whether time was given up in the last two seconds.
  bool overloaded() const { return overloaded_; }
  // Simulated seconds a second, lately.
  double actual_speed() const { return actual_speed_; }

 private:
  Micros origin_ = 0;
  Micros tick_length_ = 0;
  double speed_ = 1;
  std::int64_t ticks_ = 0;

  bool overloaded_ = false;
  Micros last_slip_ = 0;
  Micros window_start_ = 0;
  std::int64_t window_ticks_ = 0;
  double actual_speed_ = 0;
};

}  // namespace npcsim::net
