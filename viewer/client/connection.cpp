// A non-blocking socket, and a name look-up on a thread of its own.
#include "client/connection.hpp"

#include <asio/connect.hpp>
#include <chrono>
#include <thread>
#include <utility>

namespace npcsim::viewer {
namespace {

using asio::ip::tcp;

constexpr double kConnectSeconds = 4;
constexpr std::size_t kMostBytesAtOnce = std::size_t{1} << 20;

tcp::resolver::results_type look_up(const proto::Address& address) {
  asio::io_context context;
  asio::error_code error;
  auto found =
      tcp::resolver(context).resolve(address.host, std::to_string(address.port), tcp::resolver::numeric_service, error);
  if (error) throw ConnectionError(error.message());
  return found;
}

// Small requests go at once, and a host that vanishes is noticed within half a minute.
void tune_socket(tcp::socket& socket) {
  socket.non_blocking(true);
  const auto set = [&](int level, int name, int value) {
    setsockopt(socket.native_handle(), level, name, &value, sizeof value);
  };
  set(IPPROTO_TCP, TCP_NODELAY, 1);
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
  set(IPPROTO_TCP, TCP_KEEPIDLE, 10);
  set(IPPROTO_TCP, TCP_USER_TIMEOUT, 30'000);
  set(IPPROTO_TCP, TCP_KEEPINTVL, 5);
}

}  // namespace

// A look-up cannot be cancelled, and Asio's asynchronous one would hold up the exit until it ends.
Connection::Connection(const proto::Address& address) {
  std::packaged_task<Endpoints()> task([address] { return look_up(address); });
  lookup_ = task.get_future();
  std::thread(std::move(task)).detach();
}

// Without the shutdown, and with bytes unread, the server would hear only of a reset.
Connection::~Connection() {
  asio::error_code ignored;
  if (connected_) socket_.shutdown(tcp::socket::shutdown_send, ignored);
}

std::string_view Connection::receive(double now_seconds) {
  if (!connected_ && !advance_connecting(now_seconds)) return {};
  incoming_.resize(kMostBytesAtOnce);
  asio::error_code error;
  const std::size_t count = socket_.read_some(asio::buffer(incoming_), error);
  if (error == asio::error::eof) throw ConnectionError("the server closed the connection");
  if (error && error != asio::error::would_block) throw ConnectionError(error.message());
  return {incoming_.data(), count};
}

void Connection::flush() {
  asio::error_code ignored;
  if (connected_ && !outgoing_.empty()) outgoing_.erase(0, socket_.write_some(asio::buffer(outgoing_), ignored));
}

bool Connection::advance_connecting(double now_seconds) {
  now_seconds_ = now_seconds;
  if (lookup_.valid()) {
    if (lookup_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
    start_connecting(lookup_.get());
  }
  context_.poll();
  // Cancelling one try makes Asio go on to the next address.
  if (socket_.is_open() && !connected_ && now_seconds >= try_until_seconds_) socket_.cancel();
  return connected_;
}

void Connection::start_connecting(const Endpoints& endpoints) {
  const auto before_each_try = [this](const asio::error_code&, const tcp::endpoint&) {
    try_until_seconds_ = now_seconds_ + kConnectSeconds;
    return true;
  };
  asio::async_connect(socket_, endpoints, before_each_try, [this](asio::error_code error, const tcp::endpoint&) {
    if (error == asio::error::operation_aborted) error = asio::error::timed_out;
    if (error) throw ConnectionError(error.message());
    tune_socket(socket_);
    connected_ = true;
  });
}

}  // namespace npcsim::viewer
