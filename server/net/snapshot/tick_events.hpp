// All that happened in one tick, for subscribers.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "proto/wire.pb.h"
#include "sim/world.hpp"

namespace npcsim::net {

struct Subscription {
  bool emitted = false;
  bool transitions = false;
  bool lives = false;
  friend auto operator<=>(const Subscription&, const Subscription&) = default;
};

// One tick's message, encoded once for all who have the same subscription.
struct TickEvents {
  Tick tick = 0;
  std::shared_ptr<const std::string> frame;  // null if it is too large for one
};

// Nothing if none of those things happened.
std::optional<TickEvents> tick_events(const sim::World& world, Subscription wanted);

}  // namespace npcsim::net
