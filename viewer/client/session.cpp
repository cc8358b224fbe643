// Greeting a server, sorting its messages, and pairing requests with replies.
#include "client/session.hpp"

#include <algorithm>
#include <utility>

#include "client/connection.hpp"

namespace npcsim::viewer {
namespace {

constexpr double kWelcomeSeconds = 15;
constexpr double kRetrySeconds = 0.25;
constexpr double kRetryAfterNonsenseSeconds = 1;
constexpr double kRetryAfterRefusalSeconds = 5;

}  // namespace

Session::Session(Login login, SessionListener& listener) : login_(std::move(login)), listener_(listener) {}

Session::~Session() = default;

bool Session::receive(double now_seconds) {
  now_seconds_ = now_seconds;
  if (!connection_ && now_seconds < deadline_seconds_) return false;
  if (!connection_) connect();
  const std::string old_problem = problem_;
  try {
    return take_messages();
  } catch (const ConnectionError& error) {
    hang_up(error.what(), turned_away_ ? kRetryAfterRefusalSeconds : kRetrySeconds);
  } catch (const proto::ProtocolError& error) {
    const std::string cause = error.what();
    hang_up(online_ ? cause : "this is not an npcsim server (" + cause + ")", kRetryAfterNonsenseSeconds);
  }
  return problem_ != old_problem;
}

void Session::flush() {
  if (connection_) connection_->flush();
}

void Session::connect() {
  connection_ = std::make_unique<Connection>(login_.address);
  frames_ = proto::FrameReader(proto::kMaxHelloBytes);
  deadline_seconds_ = now_seconds_ + kWelcomeSeconds;
  turned_away_ = false;
  proto::ClientMessage message;
  proto::Hello& hello = *message.mutable_hello();
  hello.set_min_version(proto::kProtocolVersion);
  hello.set_max_version(proto::kProtocolVersion);
  hello.set_token(login_.token);
  hello.set_name("npcsim-viewer");
  hello.set_read_only(login_.read_only);
  send(message);
}

bool Session::take_messages() {
  frames_.append(connection_->receive(now_seconds_));
  bool any = false;
  for (proto::ServerMessage message; frames_.next(message); any = true) take(message);
  if (!online_ && now_seconds_ > deadline_seconds_) throw ConnectionError("the server does not greet");
  return any;
}

void Session::take(proto::ServerMessage& message) {
  using Kind = proto::ServerMessage;
  if (message.has_welcome()) return take(message.welcome());
  if (message.has_goodbye()) return take(message.goodbye());
  if (!online_ && message.kind_case() != Kind::KIND_NOT_SET) throw proto::ProtocolError("it did not greet");
  switch (message.kind_case()) {
    case Kind::kScene:
      if (!has_scene_ && !message.scene().has_walls()) throw proto::ProtocolError("the server sent no map");
      picture_.apply(std::move(*message.mutable_scene()));
      has_scene_ = true;
      listener_.on_scene(picture_);
      break;
    case Kind::kSnapshot:
      if (!has_scene_) throw proto::ProtocolError("the server sent a snapshot before its scene");
      picture_.apply(std::move(*message.mutable_snapshot()));
      listener_.on_snapshot(picture_, now_seconds_);
      break;
    case Kind::kStatus: status_ = std::move(*message.mutable_status()); break;
    case Kind::kReply: take(message.reply()); break;
    case Kind::kNotice: take(message.notice()); break;
    default: break;  // from a newer server
  }
}

void Session::take(const proto::Welcome& welcome) {
  if (welcome.version() != proto::kProtocolVersion)
    throw proto::ProtocolError("it chose a version that was not offered");
  frames_.set_limit(proto::kMaxServerFrameBytes);
  online_ = true;
  read_only_ = welcome.read_only();
  problem_.clear();
  ++visits_;
}

void Session::take(const proto::Goodbye& goodbye) {
  turned_away_ = goodbye.reason() == proto::Goodbye::BAD_TOKEN || goodbye.reason() == proto::Goodbye::BAD_VERSION;
  const std::string text = goodbye.text().empty() ? "the server said goodbye" : goodbye.text();
  throw ConnectionError(goodbye.reason() == proto::Goodbye::BAD_TOKEN ? text + " (see --token-file)" : text);
}

void Session::take(const proto::Reply& reply) {
  if (idle() || unanswered_.front().request.id() != reply.id()) {
    throw proto::ProtocolError("the server answered what was not asked");
  }
  const Asked asked = std::move(unanswered_.front());
  unanswered_.pop_front();
  if (auto next = waiting_.extract(asked.request.kind_case())) {
    ask(std::move(next.mapped().request), std::move(next.mapped().on_success));
  }
  if (!reply.error().empty()) {
    const bool is_cancelled_seek = asked.request.has_seek() && reply.error().find("cancelled") != std::string::npos;
    if (!is_cancelled_seek) note(Journal::Level::Warning, reply.error());
  } else if (asked.on_success) {
    asked.on_success(reply);
  }
}

void Session::take(const proto::Notice& notice) {
  const Journal::Level level = notice.level() == proto::Notice::FAILURE   ? Journal::Level::Failure
                               : notice.level() == proto::Notice::WARNING ? Journal::Level::Warning
                                                                          : Journal::Level::Info;
  journal_.add({level, notice.tick(), notice.text(), now_seconds_});
}

void Session::ask(proto::Request request, OnReply on_success) {
  if (!online_) return;
  if (unanswered_.size() >= kMaxUnanswered)
    return note(Journal::Level::Warning, "not sent: the server is not answering");
  request.set_id(++last_id_);
  proto::ClientMessage message;
  *message.mutable_request() = request;
  send(message);
  unanswered_.push_back({std::move(request), std::move(on_success), now_seconds_});
}

void Session::ask_latest(proto::Request request, OnReply on_success) {
  const proto::Request::KindCase kind = request.kind_case();
  if (!awaits(kind)) return ask(std::move(request), std::move(on_success));
  waiting_[kind] = {std::move(request), std::move(on_success)};
}

bool Session::awaits(proto::Request::KindCase kind) const {
  return std::any_of(unanswered_.begin(), unanswered_.end(),
                     [&](const Asked& asked) { return asked.request.kind_case() == kind; });
}

void Session::note(Journal::Level level, std::string text) {
  journal_.add({level, snapshot().tick(), std::move(text), now_seconds_});
}

void Session::send(const proto::ClientMessage& message) {
  std::string frame;
  proto::append_frame(frame, message);
  connection_->send(frame);
}

void Session::hang_up(const std::string& problem, double retry_seconds) {
  problem_ = printable(problem);
  if (online_) note(Journal::Level::Info, "disconnected: " + problem);
  connection_.reset();
  deadline_seconds_ = now_seconds_ + retry_seconds;
  online_ = false;
  has_scene_ = false;
  unanswered_.clear();
  waiting_.clear();
  status_.Clear();
}

}  // namespace npcsim::viewer
