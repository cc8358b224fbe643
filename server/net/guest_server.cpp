#include "net/guest_server.hpp"

#include "net/host/host.hpp"
#include "net/link/mailbox.hpp"
#include "net/link/transport.hpp"

namespace npcsim::net {
namespace {

// The library writes nothing to the terminal. Clients still get their notices.
void log_nowhere(Level /*level*/, std::string_view /*text*/) {}

}  // namespace

struct GuestServer::Parts {
  Parts(replay::Timeline& timeline, const proto::Address& address, Access access, std::string name)
      : transport(address, Lobby{std::move(access), std::move(name),
                                 [this](Order order) { mailbox.put(std::move(order)); }, log_nowhere}),
        host(timeline, {.log = log_nowhere, .is_guest = true}, real_time,
             [this](std::vector<Delivery> deliveries) { transport.deliver(std::move(deliveries)); }) {
    transport.start();
  }

  // Gives when there is more to do.
  Micros work(Micros deadline) {
    for (Order& order : mailbox.take_all(deadline)) host.take(std::move(order));
    return host.work();
  }

  void report_recording() {
    const std::exception_ptr error = host.recording_error();
    if (error != std::exchange(reported, error)) std::rethrow_exception(error);
  }

  Mailbox mailbox;
  Transport transport;
  Host host;
  std::exception_ptr reported;
};

GuestServer::GuestServer(replay::Timeline& timeline, const proto::Address& address, Access access, std::string name)
    : parts_(std::make_unique<Parts>(timeline, address, std::move(access), std::move(name))) {}

GuestServer::~GuestServer() = default;

const proto::Address& GuestServer::address() const { return parts_->transport.address(); }

void GuestServer::serve() {
  parts_->work(0);
  parts_->report_recording();
}

void GuestServer::step() {
  for (Micros wake = parts_->work(0); parts_->host.holds_game();) wake = parts_->work(wake);
  parts_->host.run_games_tick();
  parts_->report_recording();
}

void GuestServer::change(FunctionRef<void()> action) {
  parts_->host.take_games_change(action);
  parts_->report_recording();
}

}  // namespace npcsim::net
