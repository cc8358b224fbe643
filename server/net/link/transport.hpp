// The sockets, and the thread that serves them. Only transport.cpp sees Asio.
#pragma once

#include <memory>
#include <string>

#include "net/link/session.hpp"
#include "proto/address.hpp"

namespace npcsim::net {

class Transport {
 public:
  // Listens, and accepts from `start` on. Throws InputError if it cannot, or must not for want of a token.
  Transport(const proto::Address& address, Lobby lobby);
  // Says goodbye to every client, and waits a moment for that to be sent.
  ~Transport();

  // In numbers, and with the port that was picked.
  const proto::Address& address() const;
  void start();
  // From any thread. It never waits.
  void deliver(std::vector<Delivery> deliveries);

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

// Sends `question` to a server, and passes on what arrives until `heard` gives true. Throws InputError with the cause.
void converse(const proto::Address& address, const std::string& question, Micros patience,
              const std::function<bool(std::string_view bytes)>& heard);

}  // namespace npcsim::net
