// When each tick is due, and how well the server keeps up.
#include "net/host/pacer.hpp"

#include <algorithm>

namespace npcsim::net {
namespace {

constexpr Micros kOverloadMemory = 2 * kMicrosPerSecond;
constexpr Micros kSpeedWindow = kMicrosPerSecond / 2;
constexpr double kFarFuture = 1e18;

}  // namespace

void Pacer::start(Micros now, Micros tick_length, double speed) {
  *this = {};
  origin_ = window_start_ = now;
  tick_length_ = tick_length;
  speed_ = actual_speed_ = speed;
}

Micros Pacer::due() const {
  const double elapsed = static_cast<double>(ticks_ + 1) * static_cast<double>(tick_length_) / speed_;
  return origin_ + static_cast<Micros>(std::min(elapsed, kFarFuture));
}

void Pacer::count_tick(Micros now) {
  ++ticks_;
  if (const Micros excess = now - due() - kMaxLag; excess > 0) {
    origin_ += excess;
    last_slip_ = now;
    overloaded_ = true;
  } else if (now - last_slip_ > kOverloadMemory) {
    overloaded_ = false;
  }

  ++window_ticks_;
  if (const Micros span = now - window_start_; span >= kSpeedWindow) {
    actual_speed_ = static_cast<double>(window_ticks_) * static_cast<double>(tick_length_) / static_cast<double>(span);
    window_start_ = now;
    window_ticks_ = 0;
  }
}

}  // namespace npcsim::net
