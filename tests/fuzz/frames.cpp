// Fuzzes both ends of the protocol, with no socket: a server's session and host, and a client's picture.
#include <optional>
#include <utility>
#include <vector>

#include "fuzz/stage.hpp"
#include "fuzz/support.hpp"
#include "fuzz/targets.hpp"
#include "net/host/host.hpp"
#include "net/link/session.hpp"
#include "proto/picture.hpp"

namespace npcsim::fuzz {
namespace {

// A client that only watches. Throws ProtocolError.
class Watcher {
 public:
  void receive(std::string_view bytes) {
    reader_.append(bytes);
    for (proto::ServerMessage message; reader_.next(message);) {
      if (message.has_scene()) picture_.apply(message.scene());
      if (message.has_snapshot()) picture_.apply(message.snapshot());
      if (message.reply().has_inspection()) picture_.check(message.reply().inspection());
      if (message.reply().has_chart()) picture_.check(message.reply().chart());
    }
  }

  bool has_seen_the_world() const { return picture_.has_snapshot(); }

 private:
  proto::FrameReader reader_{proto::kMaxServerFrameBytes};
  proto::Picture picture_;
};

bool client_accepts(std::string_view from_server) {
  try {
    Watcher watcher;
    watcher.receive(from_server);
    return watcher.has_seen_the_world();
  } catch (const proto::ProtocolError&) {
    return false;
  }
}

// Whatever a client sends, the server's answers must be sound: a ProtocolError from the watcher is a finding.
bool server_accepts(std::string_view from_client) {
  constexpr int kTurns = 12;
  constexpr Micros kTurnLength = 50'000;
  const net::Log no_log = [](net::Level, std::string_view) {};
  Micros now = 0;
  std::vector<net::Order> orders;
  net::Lobby lobby{.send_order = [&](net::Order order) { orders.push_back(std::move(order)); }, .log = no_log};
  net::ClientSession session(lobby, 1, "fuzzer", now);
  replay::Timeline timeline(stage_bundle(), stage_program(), {.rewind_bytes = 1 << 16});
  const auto deliver = [&](std::vector<net::Delivery> deliveries) {
    for (net::Delivery& delivery : deliveries) session.deliver(std::move(delivery.content), now);
  };
  net::Host host(timeline, {.log = no_log}, [&] { return now; }, deliver);

  Watcher watcher;
  const std::size_t piece_bytes = from_client.size() / (kTurns / 2) + 1;
  for (int turn = 0; turn < kTurns; ++turn, now += kTurnLength) {
    const std::string_view piece = from_client.substr(0, session.wants_input() ? piece_bytes : 0);
    from_client.remove_prefix(piece.size());
    if (!piece.empty()) session.receive(piece);
    session.advance(now);
    for (net::Order& order : std::exchange(orders, {})) host.take(std::move(order));
    if (!accepts([&] { host.work(); })) return false;
    session.advance(now);
    watcher.receive(session.take_output());
    session.output_written();
  }
  return watcher.has_seen_the_world();
}

}  // namespace

bool frames(std::string_view input) { return client_accepts(input) || server_accepts(input); }

}  // namespace npcsim::fuzz
