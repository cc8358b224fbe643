// A server inside a game. The game sets the pace and calls it; a second thread encodes, sends and receives.
#pragma once

#include <memory>
#include <string>

#include "net/link/access.hpp"
#include "proto/address.hpp"
#include "replay/timeline.hpp"

namespace npcsim::net {

// Each call throws os::WriteError, once, if the timeline's recording has stopped.
class GuestServer {
 public:
  // The timeline must log its transitions. Throws InputError if the address cannot, or must not, be used.
  GuestServer(replay::Timeline& timeline, const proto::Address& address, Access access, std::string name);
  ~GuestServer();

  const proto::Address& address() const;

  // Answers the requests that have come. It never waits.
  void serve();
  // Runs one tick, once no client holds the world paused. Throws its RunError.
  void step();
  // For the game's own changes of the timeline's rules or state.
  void change(FunctionRef<void()> action);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace npcsim::net
