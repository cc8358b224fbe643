// How a served run starts and ends.
#pragma once

#include <memory>
#include <optional>

#include "core/ids.hpp"
#include "net/log.hpp"

namespace npcsim::replay {
class Recording;
}

namespace npcsim::net {

struct HostOptions {
  bool paused = false;
  double speed = 1;
  std::optional<Tick> last_tick;                    // without it, the run goes on until it is stopped
  std::shared_ptr<const replay::Recording> played;  // the run pauses where this ends, unless it has a last tick
  Log log;
};

}  // namespace npcsim::net
