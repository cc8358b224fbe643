// A non-blocking socket, and a name look-up on a thread of its own.
#include "client/connection.hpp"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <thread>
#include <utility>

namespace npcsim::viewer {
namespace {

constexpr double kConnectSeconds = 4;
constexpr std::size_t kMostBytesAtOnce = std::size_t{1} << 20;

std::shared_ptr<const addrinfo> look_up(const proto::Address& address) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  const int failure = getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &found);
  if (failure != 0) throw ConnectionError(gai_strerror(failure));
  return {found, freeaddrinfo};
}

// Small requests go at once, and a host that vanishes is noticed within half a minute.
void tune_socket(int socket) {
  const auto set = [&](int level, int name, int value) { setsockopt(socket, level, name, &value, sizeof value); };
  set(IPPROTO_TCP, TCP_NODELAY, 1);
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
  set(IPPROTO_TCP, TCP_KEEPIDLE, 10);
  set(IPPROTO_TCP, TCP_USER_TIMEOUT, 30'000);
  set(IPPROTO_TCP, TCP_KEEPINTVL, 5);
}

}  // namespace

Connection::Connection(const proto::Address& address) {
  std::packaged_task<Addresses()> task([address] { return look_up(address); });
  lookup_ = task.get_future();
  std::thread(std::move(task)).detach();  // a look-up cannot be cancelled, and must not hold up the exit
}

Connection::~Connection() { close_socket(); }

std::string_view Connection::receive(double now_seconds) {
  if (!connected_ && !advance_connecting(now_seconds)) return {};
  incoming_.resize(kMostBytesAtOnce);
  const ssize_t count = recv(socket_, incoming_.data(), incoming_.size(), 0);
  if (count > 0) return {incoming_.data(), static_cast<std::size_t>(count)};
  if (count == 0) throw ConnectionError("the server closed the connection");
  if (errno != EAGAIN && errno != EINTR) throw ConnectionError(std::generic_category().message(errno));
  return {};
}

void Connection::flush() {
  if (!connected_ || outgoing_.empty()) return;
  const ssize_t count = ::send(socket_, outgoing_.data(), outgoing_.size(), MSG_NOSIGNAL);
  if (count > 0) outgoing_.erase(0, count);
}

bool Connection::advance_connecting(double now_seconds) {
  if (lookup_.valid()) {
    if (lookup_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
    addresses_ = lookup_.get();
    next_address_ = addresses_.get();
  }
  while (socket_ < 0) try_next_address(now_seconds);
  pollfd wanted = {.fd = socket_, .events = POLLOUT};
  if (poll(&wanted, 1, 0) > 0) {
    socklen_t size = sizeof last_error_;
    getsockopt(socket_, SOL_SOCKET, SO_ERROR, &last_error_, &size);
    connected_ = last_error_ == 0;
  } else if (now_seconds < try_until_seconds_) {
    return false;
  } else {
    last_error_ = ETIMEDOUT;
  }
  if (!connected_) close_socket();
  return connected_;
}

void Connection::try_next_address(double now_seconds) {
  if (next_address_ == nullptr) throw ConnectionError(std::generic_category().message(last_error_));
  const addrinfo& address = *std::exchange(next_address_, next_address_->ai_next);
  try_until_seconds_ = now_seconds + kConnectSeconds;
  socket_ = socket(address.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (socket_ >= 0) {
    tune_socket(socket_);
    if (connect(socket_, address.ai_addr, address.ai_addrlen) == 0 || errno == EINPROGRESS) return;
  }
  last_error_ = errno;
  close_socket();
}

void Connection::close_socket() {
  if (connected_) shutdown(socket_, SHUT_WR);  // or, with bytes unread, the server would hear only of a reset
  if (socket_ >= 0) close(socket_);
  socket_ = -1;
}

}  // namespace npcsim::viewer
