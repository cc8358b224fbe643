// The real clock. Only the transport and the server's loop read it; all else is told the time.
#pragma once

#include <chrono>

#include "core/fixed.hpp"

namespace npcsim::net {

inline Micros real_time() {
  return std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

inline std::chrono::steady_clock::time_point to_time_point(Micros time) {
  return std::chrono::steady_clock::time_point(std::chrono::microseconds(time));
}

}  // namespace npcsim::net
