// The real host and sessions, with a clock that the test turns and strings for sockets.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "net/host/host.hpp"
#include "net/link/session.hpp"
#include "proto/picture.hpp"

namespace npcsim::net {

// Walkers that breed, die and block cells, on a 40 by 30 map.
extern const char* const kAnts;

load::Attempt load_scenario_text(const std::string& text);
replay::Timeline timeline_of(const std::string& text, unsigned threads = 1);
proto::ClientMessage hello_with(const std::string& token = {});

// A session, and the client at its other end.
struct Peer {
  void say(const proto::ClientMessage& message);
  void send(proto::Request request);
  void read();

  ClientSession session;
  bool frozen = false;  // it reads nothing
  std::string unread;   // its session's write in progress
  proto::FrameReader reader{proto::kMaxServerFrameBytes};

  proto::Picture picture;
  proto::Status status;
  std::optional<proto::Goodbye> goodbye;
  std::deque<proto::Reply> replies;
  std::vector<proto::Events> events;
  std::size_t snapshots = 0;
  std::size_t bytes = 0;
};

class Rig {
 public:
  explicit Rig(const std::string& scenario = kAnts, bool paused = true, Access access = {});

  Peer& connect();
  Peer& join(const std::string& token = {});
  proto::Reply ask(Peer& peer, proto::Request request);
  // Lets both threads run until they have nothing to do at this time.
  void settle();
  // In steps of a millisecond.
  void pass(Micros time);

  Micros now = kMicrosPerSecond;
  int looks_until_lapse = 0;  // if above 0, a second passes at that one of the host's next looks at the clock
  std::string log;
  replay::Timeline timeline;
  Host host;

 private:
  bool pump_sessions();

  Lobby lobby_;
  std::vector<Order> orders_;
  std::map<ClientId, Peer> peers_;
};

}  // namespace npcsim::net
