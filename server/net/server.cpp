// Joins the transport to the host, under the real clock.
#include "net/server.hpp"

#include "net/host/host.hpp"
#include "net/host/watcher.hpp"
#include "net/link/clock.hpp"
#include "net/link/mailbox.hpp"
#include "net/link/transport.hpp"

namespace npcsim::net {

Server::Server(const proto::Address& address, Access access, std::string name, Log log)
    : mailbox_(std::make_unique<Mailbox>()) {
  const auto send_order = [this](Order order) { mailbox_->put(std::move(order)); };
  transport_ =
      std::make_unique<Transport>(address, Lobby{std::move(access), std::move(name), send_order, std::move(log)});
  address_ = transport_->address();
}

Server::~Server() = default;

std::exception_ptr Server::run(replay::Timeline& timeline, HostOptions options,
                               const std::optional<load::Request>& watched, const std::function<bool()>& stopped) {
  constexpr Micros kLongestSleep = 50'000;  // signals and edits are polled for
  const std::unique_ptr<Transport> transport = std::move(transport_);
  Host host(timeline, std::move(options), real_time,
            [&](std::vector<Delivery> deliveries) { transport->deliver(std::move(deliveries)); });
  std::optional<Watcher> watcher;
  if (watched) watcher.emplace(*watched);
  transport->start();

  for (Micros wake = 0; !host.done() && !stopped();) {
    for (Order& order : mailbox_->take_all(std::min(wake, real_time() + kLongestSleep))) host.take(std::move(order));
    if (watcher) {
      auto attempt = watcher->poll(real_time(), {timeline.rules(), timeline.world().program()});
      if (attempt) host.reload(std::move(*attempt));
    }
    wake = host.work();
  }
  host.finish();
  return host.recording_error();
}

Pong ping(const proto::Address& address, const std::string& token, Micros patience) {
  std::string question;
  proto::ClientMessage asked;
  proto::Hello& hello = *asked.mutable_hello();
  hello.set_min_version(proto::kProtocolVersion);
  hello.set_max_version(proto::kProtocolVersion);
  hello.set_token(token);
  hello.set_name("npcsim ping");
  hello.set_read_only(true);
  proto::append_frame(question, asked);
  asked.mutable_request()->mutable_ping();
  proto::append_frame(question, asked);

  Pong pong;
  proto::FrameReader reader(proto::kMaxServerFrameBytes);
  const auto heard = [&](std::string_view bytes) {
    reader.append(bytes);
    for (proto::ServerMessage message; reader.next(message);) {
      if (message.has_goodbye()) throw InputError(message.goodbye().text());
      if (message.has_status()) pong.paused = message.status().paused();
      pong.tick = message.reply().tick();
      if (message.has_reply()) return true;
    }
    return false;
  };
  try {
    converse(address, question, patience, heard);
  } catch (const proto::ProtocolError& error) {
    throw InputError(error.what());
  }
  return pong;
}

}  // namespace npcsim::net
