// Moves bytes between sockets and sessions. All of it runs on one thread, so it needs no locks.
#include "net/link/transport.hpp"

#include <fmt/core.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <array>
#include <asio/connect.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <asio/write.hpp>
#include <deque>
#include <map>
#include <thread>

#include "core/error.hpp"
#include "net/link/clock.hpp"

namespace npcsim::net {
namespace {

using Tcp = asio::ip::tcp;

constexpr Micros kAcceptRetryTime = 100'000;
constexpr Micros kHangUpCheckInterval = 250'000;
constexpr Micros kLastSnapshotsTime = 500'000;
constexpr std::size_t kReadBytes = 16'384;

proto::Address address_of(const Tcp::endpoint& endpoint) { return {endpoint.address().to_string(), endpoint.port()}; }

// IPv4 first, so that "localhost" means what the default address does.
std::vector<Tcp::endpoint> resolve(asio::io_context& context, const proto::Address& address) {
  std::error_code error;
  const auto found =
      Tcp::resolver(context).resolve(address.host, std::to_string(address.port), Tcp::resolver::numeric_service, error);
  if (error) throw InputError(fmt::format("cannot find the host '{}': {}", address.host, error.message()));
  std::vector<Tcp::endpoint> endpoints(found.begin(), found.end());
  std::sort(endpoints.begin(), endpoints.end());
  return endpoints;
}

// The system may refuse any of these, and the connection works without them.
void tune(Tcp::socket& socket) {
  const auto set = [&](int level, int option, int value) {
    setsockopt(socket.native_handle(), level, option, &value, sizeof value);
  };
  set(IPPROTO_TCP, TCP_NODELAY, 1);
  // Otherwise the kernel would queue megabytes of old snapshots for a slow client.
  set(IPPROTO_TCP, TCP_NOTSENT_LOWAT, 32'768);
  // A client whose machine has vanished is dropped after about a minute.
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
  set(IPPROTO_TCP, TCP_KEEPIDLE, 30);
  set(IPPROTO_TCP, TCP_KEEPINTVL, 10);
  set(IPPROTO_TCP, TCP_KEEPCNT, 3);
}

}  // namespace

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Tcp::socket socket, ClientSession session, std::function<void()> on_end)
      : socket_(std::move(socket)),
        timer_(socket_.get_executor()),
        hang_up_timer_(socket_.get_executor()),
        session_(std::move(session)),
        on_end_(std::move(on_end)) {}

  ClientSession& session() { return session_; }

  // Deliveries wait here until `take_inbox`, which sends them in one write.
  std::vector<Delivery::Content>& inbox() { return inbox_; }
  void take_inbox() {
    const Micros now = real_time();
    for (Delivery::Content& content : std::exchange(inbox_, {})) session_.deliver(std::move(content), now);
    pump();
  }

  // Starts whatever the session needs next.
  void pump() {
    if (!socket_.is_open()) return;
    session_.advance(real_time());
    if (session_.ended()) return close();
    if (sending_.empty()) write();
    if (!reading_ && session_.wants_input()) read();
    if (!reading_ && !checking_for_hang_up_) check_for_hang_up();
    if (const std::optional<Micros> wake = session_.next_wake(); wake && wake != wake_time_) wake_at(*wake);
    std::error_code ignored;
    if (session_.has_said_all()) socket_.shutdown(Tcp::socket::shutdown_send, ignored);
  }

 private:
  void read() {
    reading_ = true;
    socket_.async_read_some(asio::buffer(received_), [self = shared_from_this()](std::error_code error, size_t size) {
      self->reading_ = false;
      self->session_.receive({self->received_.data(), size});
      self->go_on_unless(error);
    });
  }

  // Without a read in progress, nothing else would tell that a client has left its waiting requests behind.
  void check_for_hang_up() {
    checking_for_hang_up_ = true;
    hang_up_timer_.expires_at(to_time_point(real_time() + kHangUpCheckInterval));
    hang_up_timer_.async_wait([self = shared_from_this()](std::error_code cancelled) {
      if (cancelled || !self->socket_.is_open()) return;
      self->checking_for_hang_up_ = false;
      pollfd question{.fd = self->socket_.native_handle(), .events = POLLRDHUP};
      if (!self->reading_ && poll(&question, 1, 0) > 0) self->session_.end("it hung up");
      self->pump();
    });
  }

  void write() {
    sending_ = session_.take_output();
    if (sending_.empty()) return;
    asio::async_write(socket_, asio::buffer(sending_), [self = shared_from_this()](std::error_code error, size_t) {
      self->sending_.clear();
      self->session_.output_written();
      self->go_on_unless(error);
    });
  }

  void wake_at(Micros time) {
    wake_time_ = time;
    timer_.expires_at(to_time_point(time));
    timer_.async_wait([self = shared_from_this()](std::error_code cancelled) {
      if (cancelled) return;
      self->wake_time_.reset();
      self->pump();
    });
  }

  void go_on_unless(std::error_code error) {
    if (error) session_.end(error == asio::error::eof ? "it hung up" : error.message());
    pump();
  }

  void close() {
    std::error_code ignored;
    socket_.close(ignored);
    timer_.cancel();
    hang_up_timer_.cancel();
    on_end_();
  }

  Tcp::socket socket_;
  asio::steady_timer timer_;
  asio::steady_timer hang_up_timer_;
  bool checking_for_hang_up_ = false;
  std::vector<Delivery::Content> inbox_;
  ClientSession session_;
  std::function<void()> on_end_;
  std::array<char, kReadBytes> received_{};
  bool reading_ = false;
  std::string sending_;
  std::optional<Micros> wake_time_;
};

class Transport::Listener {
 public:
  Listener(const proto::Address& wanted, Lobby lobby) : lobby_(std::move(lobby)) {
    const std::vector<Tcp::endpoint> endpoints = resolve(context_, wanted);
    for (const Tcp::endpoint& endpoint : endpoints) require_protection(endpoint, wanted);
    std::error_code error;
    for (const Tcp::endpoint& endpoint : endpoints) {
      error = listen(endpoint);
      if (!error || error == asio::error::address_in_use) break;
    }
    if (error) throw InputError(fmt::format("cannot listen on {}: {}", proto::to_string(wanted), error.message()));
    address_ = address_of(acceptor_.local_endpoint());
  }

  ~Listener() {
    asio::post(context_, [this] { stop(); });
    if (thread_.joinable()) thread_.join();
  }

  const proto::Address& address() const { return address_; }

  void start() {
    accept();
    thread_ = std::thread([this] { context_.run(); });
  }

  void deliver(std::vector<Delivery> deliveries) {
    asio::post(context_, [this, batch = std::move(deliveries)]() mutable { hand_out(batch); });
  }

 private:
  void require_protection(const Tcp::endpoint& endpoint, const proto::Address& wanted) const {
    if (endpoint.address().is_loopback() || lobby_.access.needs_token() || lobby_.access.open_to_network) return;
    throw InputError(
        fmt::format("other machines could reach {}: {}", proto::to_string(wanted), lobby_.access.how_to_protect));
  }

  std::error_code listen(const Tcp::endpoint& endpoint) {
    std::error_code error;
    acceptor_.close(error);
    acceptor_.open(endpoint.protocol(), error);
    if (!error) acceptor_.set_option(Tcp::acceptor::reuse_address(true), error);
    if (!error) acceptor_.bind(endpoint, error);
    if (!error) acceptor_.listen(Tcp::acceptor::max_listen_connections, error);
    return error;
  }

  void accept() {
    if (!acceptor_.is_open()) return;
    acceptor_.async_accept(peer_, [this](std::error_code error, Tcp::socket socket) {
      if (!acceptor_.is_open()) return;
      if (error) return accept_later(error);
      accept_failing_ = false;
      admit(std::move(socket));
      accept();
    });
  }

  // The usual cause is that the process is out of file descriptors.
  void accept_later(std::error_code error) {
    if (!std::exchange(accept_failing_, true)) lobby_.log(Level::Warning, "cannot accept clients: " + error.message());
    retry_.expires_at(to_time_point(real_time() + kAcceptRetryTime));
    retry_.async_wait([this](std::error_code) { accept(); });
  }

  void admit(Tcp::socket socket) {
    if (connections_.size() - lobby_.clients >= kMaxStrangers) drop_oldest_stranger();
    tune(socket);
    const ClientId id = next_id_++;
    ClientSession session(lobby_, id, proto::to_string(address_of(peer_)), real_time());
    const auto connection =
        std::make_shared<Connection>(std::move(socket), std::move(session), [this, id] { connections_.erase(id); });
    connections_.emplace(id, connection);
    connection->pump();
  }

  void drop_oldest_stranger() {
    const auto oldest = std::find_if(connections_.begin(), connections_.end(),
                                     [](const auto& entry) { return !entry.second->session().welcomed(); });
    const std::shared_ptr<Connection> stranger = oldest->second;
    stranger->session().end("too many connections are waiting");
    stranger->pump();
  }

  // Snapshots take time to encode. Their clients wait in line, and all others are served in between.
  void hand_out(std::vector<Delivery>& batch) {
    std::vector<std::shared_ptr<Connection>> receivers;
    for (Delivery& delivery : batch) {
      const auto found = connections_.find(delivery.client);
      if (found == connections_.end()) continue;
      if (found->second->inbox().empty()) receivers.push_back(found->second);
      found->second->inbox().push_back(std::move(delivery.content));
    }
    const bool was_encoding = !encoding_line_.empty();
    for (const std::shared_ptr<Connection>& receiver : receivers) {
      const auto is_offer = [](const Delivery::Content& content) { return std::holds_alternative<Offer>(content); };
      std::ranges::any_of(receiver->inbox(), is_offer) ? encoding_line_.push_back(receiver) : receiver->take_inbox();
    }
    if (!was_encoding) encode_next();
  }

  void encode_next() {
    if (encoding_line_.empty()) return;
    encoding_line_.front()->take_inbox();
    encoding_line_.pop_front();
    if (!encoding_line_.empty()) asio::post(context_, [this] { encode_next(); });
  }

  // The thread ends when the last connection has closed.
  void stop() {
    const Micros deadline = real_time() + kLastSnapshotsTime;
    for (const std::shared_ptr<Connection>& connection : std::exchange(encoding_line_, {})) {
      if (real_time() < deadline) connection->take_inbox();
    }
    std::error_code ignored;
    acceptor_.close(ignored);
    retry_.cancel();
    for (const auto& [id, connection] : std::map(connections_)) {
      connection->session().stop(real_time());
      connection->pump();
    }
  }

  Lobby lobby_;
  asio::io_context context_{1};
  Tcp::acceptor acceptor_{context_};
  Tcp::endpoint peer_;
  asio::steady_timer retry_{context_};
  bool accept_failing_ = false;
  proto::Address address_;
  std::map<ClientId, std::shared_ptr<Connection>> connections_;
  std::deque<std::shared_ptr<Connection>> encoding_line_;
  ClientId next_id_ = 1;
  std::thread thread_;
};

Transport::Transport(const proto::Address& address, Lobby lobby)
    : listener_(std::make_unique<Listener>(address, std::move(lobby))) {}

Transport::~Transport() = default;

const proto::Address& Transport::address() const { return listener_->address(); }

void Transport::start() { listener_->start(); }

void Transport::deliver(std::vector<Delivery> deliveries) { listener_->deliver(std::move(deliveries)); }

void converse(const proto::Address& address, const std::string& question, Micros patience,
              const std::function<bool(std::string_view bytes)>& heard) {
  const auto deadline = to_time_point(real_time() + patience);
  asio::io_context context{1};
  Tcp::socket socket(context);
  std::error_code outcome;
  const auto finish = [&] {
    outcome = asio::error::timed_out;
    context.restart();
    context.run_until(deadline);
    if (outcome) throw InputError(outcome.message());
  };

  asio::async_connect(socket, resolve(context, address), [&](std::error_code error, const auto&) { outcome = error; });
  finish();
  asio::async_write(socket, asio::buffer(question), [&](std::error_code error, size_t) { outcome = error; });
  finish();
  std::array<char, kReadBytes> received{};
  std::size_t size = 0;
  do {
    socket.async_read_some(asio::buffer(received), [&](std::error_code error, size_t read) {
      outcome = error;
      size = read;
    });
    finish();
  } while (!heard({received.data(), size}));
}

}  // namespace npcsim::net
