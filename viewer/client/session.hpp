// The conversation with a server, and all that is known of it. It connects, and after any failure connects again.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "client/journal.hpp"
#include "proto/address.hpp"
#include "proto/framing.hpp"
#include "proto/picture.hpp"
#include "proto/wire.pb.h"

namespace npcsim::viewer {

class Connection;

// Hears of each scene and snapshot just after the picture took it in.
class SessionListener {
 public:
  virtual ~SessionListener() = default;
  virtual void on_scene(const proto::Picture& picture) = 0;
  virtual void on_snapshot(const proto::Picture& picture, double now_seconds) = 0;
};

class Session {
 public:
  static constexpr std::size_t kMaxUnanswered = 4096;

  struct Login {
    proto::Address address;
    std::string token;
    bool read_only = false;
  };

  using OnReply = std::function<void(const proto::Reply&)>;

  Session(Login login, SessionListener& listener);
  ~Session();

  // Takes in what has arrived, and says whether anything changed.
  bool receive(double now_seconds);
  void flush();

  // `on_success` may throw ProtocolError. A refusal goes to the journal.
  void ask(proto::Request request, OnReply on_success = {});
  // While a request of this kind is unanswered, only the latest waits its turn. For dragging.
  void ask_latest(proto::Request request, OnReply on_success = {});
  bool awaits(proto::Request::KindCase kind) const;
  // Whether `ask_latest` holds one of this kind back.
  bool holds_back(proto::Request::KindCase kind) const { return waiting_.contains(kind); }
  void drop_held_back(proto::Request::KindCase kind) { waiting_.erase(kind); }
  bool idle() const { return unanswered_.empty(); }
  // How long the oldest unanswered request has waited.
  double lag_seconds() const { return idle() ? 0 : now_seconds_ - unanswered_.front().sent_seconds; }

  const proto::Address& address() const { return login_.address; }
  bool online() const { return online_; }
  // From this connection.
  bool has_scene() const { return has_scene_; }
  // Counts the times that it came online.
  std::uint32_t visits() const { return visits_; }
  bool may_control() const { return online_ && !read_only_; }
  // Why it is not online; empty during the first try.
  const std::string& problem() const { return problem_; }
  // The server said that trying again will not help.
  bool turned_away() const { return turned_away_; }

  // The last picture stays while the server is away.
  const proto::Picture& picture() const { return picture_; }
  const proto::Scene& scene() const { return picture_.scene(); }
  const proto::Snapshot& snapshot() const { return picture_.snapshot(); }
  const proto::Status& status() const { return status_; }

  Journal& journal() { return journal_; }
  void note(Journal::Level level, std::string text);

 private:
  struct Asked {
    proto::Request request;
    OnReply on_success;
    double sent_seconds = 0;
  };

  void connect();
  bool take_messages();
  void take(proto::ServerMessage& message);
  void take(const proto::Welcome& welcome);
  void take(const proto::Goodbye& goodbye);
  void take(const proto::Reply& reply);
  void take(const proto::Notice& notice);
  void send(const proto::ClientMessage& message);
  void hang_up(const std::string& problem, double retry_seconds);

  Login login_;
  SessionListener& listener_;
  std::unique_ptr<Connection> connection_;
  proto::FrameReader frames_{proto::kMaxHelloBytes};
  double now_seconds_ = 0;
  double deadline_seconds_ = 0;  // for the welcome, or without a connection, for the next try
  bool online_ = false;
  bool has_scene_ = false;
  bool read_only_ = false;
  bool turned_away_ = false;
  std::uint32_t visits_ = 0;
  std::string problem_;

  std::uint32_t last_id_ = 0;
  std::deque<Asked> unanswered_;
  std::map<proto::Request::KindCase, Asked> waiting_;

  proto::Picture picture_;
  proto::Status status_;
  Journal journal_;
};

}  // namespace npcsim::viewer
