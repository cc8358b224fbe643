// How a served run starts and ends.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "core/ids.hpp"
#include "net/log.hpp"

namespace npcsim::replay {
class Recording;
}

namespace npcsim::sim {
class World;
}

namespace npcsim::net {

struct HostOptions {
  bool paused = false;
  double speed = 1;
  Tick first_tick = 0;                              // sought first, if the timeline stands before it
  std::optional<Tick> last_tick;                    // without it, the run goes on until it is stopped
  std::shared_ptr<const replay::Recording> played;  // the run pauses where this ends, unless it has a last tick
  Log log;
  // Sees the first tick and each one stepped to, but none that a seek passes.
  std::function<void(const sim::World&)> observe = [](const sim::World&) {};
  bool is_guest = false;  // of a game, which runs the ticks
};

}  // namespace npcsim::net
