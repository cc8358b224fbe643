// One try at a TCP connection. Nothing here ever waits, so the window stays alive whatever the network does.
#pragma once

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <future>
#include <stdexcept>
#include <string>
#include <string_view>

#include "proto/address.hpp"

namespace npcsim::viewer {

// The connection could not be made, or has ended.
class ConnectionError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Connection {
 public:
  explicit Connection(const proto::Address& address);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  // What has arrived, up to a limit, valid until the next call. Until there is a connection, this works on making one,
  // trying each address of the host in turn. Throws ConnectionError.
  std::string_view receive(double now_seconds);
  // Queued until `flush` can write it.
  void send(std::string_view bytes) { outgoing_ += bytes; }
  // A failure shows in `receive`, after the server's last words.
  void flush();

 private:
  using Endpoints = asio::ip::tcp::resolver::results_type;

  bool advance_connecting(double now_seconds);
  void start_connecting(const Endpoints& endpoints);

  std::future<Endpoints> lookup_;
  asio::io_context context_;
  asio::ip::tcp::socket socket_{context_};
  double now_seconds_ = 0;
  double try_until_seconds_ = 0;
  bool connected_ = false;
  std::string outgoing_;
  std::string incoming_;
};

}  // namespace npcsim::viewer
