// One connection's side of the protocol: bytes in, orders to the host, and its deliveries out as bytes.
// It has no socket and no clock. After any call that changes it, call `advance`, then ask what it needs.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "net/link/mail.hpp"
#include "net/log.hpp"
#include "net/snapshot/snapshot_builder.hpp"
#include "proto/framing.hpp"

namespace npcsim::net {

// What the sessions of one server share.
struct Lobby {
  Access access;
  std::string server_name;
  SendOrder send_order;
  Log log;
  std::size_t clients = 0;
};

class ClientSession {
 public:
  ClientSession(Lobby& lobby, ClientId id, std::string peer, Micros now);

  void receive(std::string_view bytes);
  void deliver(Delivery::Content content, Micros now);
  void advance(Micros now);
  // Sends Goodbye, if the client was welcomed, and closes.
  void stop(Micros now);
  // The connection is gone.
  void end(std::string_view cause);

  // What to write next. Call `output_written` once it is written, and only then take more.
  std::string take_output();
  void output_written() { writing_bytes_ = 0; }
  // True also while requests wait, as long as all bytes so far have been parsed.
  bool wants_input() const { return starved_ || input_.empty() || stage_ == Stage::Closing; }
  // When `advance` has something to do even if nothing happens.
  std::optional<Micros> next_wake() const;

  bool welcomed() const { return stage_ == Stage::Talking; }
  bool has_said_all() const { return stage_ == Stage::Closing && backlog_bytes() == 0; }
  bool ended() const { return stage_ == Stage::Ended; }

 private:
  // Closing waits for the client to hang up, since closing on unread input could reset our Goodbye away.
  enum class Stage : std::uint8_t { Greeting, Talking, Closing, Ended };

  void read_messages(Micros now);
  void greet(const proto::Hello& hello, Micros now);
  void hold(proto::Request request);
  void forward_held();
  void close(proto::Goodbye::Reason reason, const std::string& text, Micros now);
  void leave(std::string_view cause);

  void send(const proto::ServerMessage& message) { proto::append_frame(output_, message); }
  void send_metered(const proto::ServerMessage& message, Micros now);
  void send_news();
  void send_snapshot(Offer offer, Micros now);
  void send_events(const TickEvents& events);
  void send_missed();
  void send_reply(proto::Reply reply, Micros now);

  std::size_t backlog_bytes() const { return output_.size() + writing_bytes_; }
  bool has_room_for_requests() const;
  std::optional<Micros> next_snapshot_time() const;

  Lobby& lobby_;
  ClientId id_;
  std::string peer_;
  Stage stage_ = Stage::Greeting;
  Micros deadline_;  // of Greeting and Closing

  proto::FrameReader input_{proto::kMaxHelloBytes};
  bool starved_ = true;              // no whole frame waits in `input_`
  std::deque<proto::Request> held_;  // read, but not yet passed to the host
  std::size_t unanswered_ = 0;       // of those passed to it
  bool awaits_large_reply_ = false;
  Micros next_request_time_ = 0;

  std::string output_;
  std::size_t writing_bytes_ = 0;
  // These wait while the client is behind. A newer scene or status replaces an older one.
  std::optional<Scenery> scenery_;
  std::shared_ptr<const proto::Scene> sent_map_;
  std::shared_ptr<const proto::Status> status_;
  std::deque<proto::Notice> notices_;
  std::optional<proto::Events::Missed> missed_;

  std::optional<View> view_;
  SnapshotBuilder builder_;
  bool ready_ = false;  // the host owes an Offer
  std::optional<Micros> last_snapshot_time_;
  Micros budget_time_ = 0;  // when the view's bytes a second will have paid for all sent so far
};

}  // namespace npcsim::net
