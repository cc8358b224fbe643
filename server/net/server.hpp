// A timeline served over TCP. The calling thread runs the simulation; a second one encodes, sends and receives.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "net/host_options.hpp"
#include "net/link/access.hpp"
#include "proto/address.hpp"
#include "replay/timeline.hpp"

namespace npcsim::net {

class Mailbox;
class Transport;

class Server {
 public:
  // Listens at once; clients wait until `run`. Throws InputError if the address cannot, or must not, be used.
  Server(const proto::Address& address, Access access, std::string name, Log log);
  ~Server();

  const proto::Address& address() const { return address_; }

  // Serves until the last tick or until `stopped`, reloading `watched` as it is edited. Call it once.
  // Throws a RunError that no client mended. Gives the error that cut the recording short, if one did.
  std::exception_ptr run(replay::Timeline& timeline, HostOptions options, const std::optional<load::Request>& watched,
                         const std::function<bool()>& stopped);

 private:
  std::unique_ptr<Mailbox> mailbox_;
  std::unique_ptr<Transport> transport_;
  proto::Address address_;
};

struct Pong {
  Tick tick = 0;
  bool paused = false;
};

// Asks a server's simulation thread for a sign of life. Throws InputError with the cause if there is none.
Pong ping(const proto::Address& address, const std::string& token, Micros patience);

}  // namespace npcsim::net
