// Does for the tests what net/server.cpp and net/transport.cpp do with threads and sockets.
#include "net/rig.hpp"

#include <utility>

namespace npcsim::net {

const char* const kAnts = R"toml(
map = { size = [40, 30] }

[params]
ants = 60

[machine.ant]
initial = "walking"
think_every = "60ms"

[machine.ant.walking]
think = """
  if not moving() then wander(8) end
  if chance(0.01) and count(ant) < 2 * ants then spawn(ant) elseif chance(0.01) then despawn() end
"""
next = { when = "chance(0.05)", to = "resting" }

[machine.ant.resting]
enter = "stop(); block()"
exit = "unblock()"
after = { delay = "200ms", to = "walking" }

[[spawn]]
machine = "ant"
count = "ants"
)toml";

load::Attempt load_scenario_text(const std::string& text) { return {load::load_text(text)}; }

replay::Timeline timeline_of(const std::string& text, unsigned threads) {
  load::Loaded loaded = load::load_text(text);
  return {std::move(loaded.bundle),
          program::compile(std::move(loaded.scenario)),
          {.world = {.threads = threads, .log_transitions = true, .job_size = 16}, .rewind_bytes = 1 << 24}};
}

proto::ClientMessage hello_with(const std::string& token) {
  proto::ClientMessage message;
  message.mutable_hello()->set_min_version(1);
  message.mutable_hello()->set_max_version(1);
  message.mutable_hello()->set_token(token);
  return message;
}

void Peer::say(const proto::ClientMessage& message) {
  std::string frame;
  proto::append_frame(frame, message);
  session.receive(frame);
}

void Peer::send(proto::Request request) {
  proto::ClientMessage message;
  *message.mutable_request() = std::move(request);
  say(message);
}

void Peer::read() {
  bytes += unread.size();
  reader.append(std::exchange(unread, {}));
  session.output_written();
  for (proto::ServerMessage message; reader.next(message);) {
    if (message.has_scene()) picture.apply(message.scene());
    if (message.has_snapshot()) picture.apply(message.snapshot());
    if (message.has_snapshot()) ++snapshots;
    if (message.has_status()) status = message.status();
    if (message.has_goodbye()) goodbye = message.goodbye();
    if (message.has_events()) events.push_back(message.events());
    if (message.has_reply()) replies.push_back(message.reply());
  }
}

Rig::Rig(const std::string& scenario, bool paused, Access access)
    : timeline(timeline_of(scenario)),
      host(
          timeline, {.paused = paused, .log = [this](Level, std::string_view text) { log += text; }},
          [this] { return now += --looks_until_lapse == 0 ? kMicrosPerSecond : 0; },
          [this](std::vector<Delivery> batch) {
            for (Delivery& each : batch) peers_.at(each.client).session.deliver(std::move(each.content), now);
          }),
      lobby_{std::move(access), "test", [this](Order order) { orders_.push_back(std::move(order)); },
             [this](Level, std::string_view text) { log += text; }} {}

Peer& Rig::connect() {
  const ClientId id = peers_.size() + 1;
  return peers_.emplace(id, Peer{ClientSession(lobby_, id, "peer", now)}).first->second;
}

Peer& Rig::join(const std::string& token) {
  Peer& peer = connect();
  peer.say(hello_with(token));
  settle();
  return peer;
}

proto::Reply Rig::ask(Peer& peer, proto::Request request) {
  peer.replies.clear();
  peer.send(std::move(request));
  settle();
  return peer.replies.at(0);
}

void Rig::settle() {
  for (bool busy = true; busy;) {
    for (Order& order : std::exchange(orders_, {})) host.take(std::move(order));
    const bool host_is_busy = host.work() <= now;
    busy = pump_sessions() || host_is_busy || !orders_.empty();
  }
}

void Rig::pass(Micros time) {
  for (const Micros end = now + time; now < end; settle()) now += 1000;
}

bool Rig::pump_sessions() {
  bool wrote = false;
  for (auto& [id, peer] : peers_) {
    peer.session.advance(now);
    if (peer.unread.empty()) peer.unread = peer.session.take_output();
    if (peer.frozen || peer.unread.empty()) continue;
    peer.read();
    wrote = true;
  }
  return wrote;
}

}  // namespace npcsim::net
