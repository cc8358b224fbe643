// The greeting, the limits on a client, and the pace of its snapshots.
#include "net/link/session.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/text.hpp"

namespace npcsim::net {
namespace {

constexpr Micros kClosingTime = 250'000;
constexpr Micros kRequestCost = kMicrosPerSecond / kMaxRequestsPerSecond;
constexpr Micros kRequestBurst = 100'000;
constexpr std::size_t kMaxLoggedNameBytes = 64;

// Several of these at once could fill the memory of a client that reads none of the answers.
bool has_large_reply(const proto::Request& request) {
  return request.with_snapshot() || request.has_get_chart() || request.has_select() || request.has_read_columns() ||
         request.has_save();
}

std::string logged_name(std::string_view name) {
  std::size_t length = std::min(name.size(), kMaxLoggedNameBytes);
  while (length > 0 && length < name.size() && continues_character(name[length])) --length;
  return name.empty() ? "" : fmt::format(" ({})", printable(name.substr(0, length)));
}

}  // namespace

ClientSession::ClientSession(Lobby& lobby, ClientId id, std::string peer, Micros now)
    : lobby_(lobby), id_(id), peer_(std::move(peer)), deadline_(now + kGreetingTime) {}

void ClientSession::receive(std::string_view bytes) {
  if (stage_ >= Stage::Closing) return;
  input_.append(bytes);
  starved_ = false;
}

void ClientSession::deliver(Delivery::Content content, Micros now) {
  if (stage_ != Stage::Talking) return;
  if (auto* scenery = std::get_if<Scenery>(&content)) {
    scenery_ = std::move(*scenery);
  } else if (auto* status = std::get_if<std::shared_ptr<const proto::Status>>(&content)) {
    status_ = std::move(*status);
  } else if (auto* notice = std::get_if<proto::Notice>(&content)) {
    if (notices_.size() == kMaxWaitingNotices) notices_.pop_front();
    notices_.push_back(std::move(*notice));
  } else if (const auto* view = std::get_if<View>(&content)) {
    if (view_ && view_->bytes_per_second < view->bytes_per_second) budget_time_ = std::min(budget_time_, now);
    view_ = *view;
  } else if (auto* offer = std::get_if<Offer>(&content)) {
    send_snapshot(std::move(*offer), now);
  } else if (const auto* events = std::get_if<TickEvents>(&content)) {
    send_events(*events);
  } else {
    send_reply(std::move(std::get<proto::Reply>(content)), now);
  }
}

void ClientSession::advance(Micros now) {
  try {
    read_messages(now);
  } catch (const proto::ProtocolError& error) {
    if (welcomed()) return close(proto::Goodbye::BAD_MESSAGE, error.what(), now);
    return end(fmt::format("it does not speak the protocol: {}", error.what()));
  }
  if (stage_ != Stage::Talking) {
    if (now >= deadline_) end("it did not say hello in time");
    return;
  }
  if (backlog_bytes() == 0) send_news();
  if (const std::optional<Micros> due = next_snapshot_time(); due && *due <= now) {
    ready_ = true;
    lobby_.send_order({id_, Ready{}});
  }
}

void ClientSession::stop(Micros now) {
  if (!welcomed()) return end("the server has stopped");
  send_news();
  close(proto::Goodbye::STOPPED, "the server has stopped", now);
}

void ClientSession::end(std::string_view cause) {
  if (stage_ < Stage::Closing) leave(cause);
  stage_ = Stage::Ended;
}

std::string ClientSession::take_output() {
  writing_bytes_ = output_.size();
  return std::exchange(output_, {});
}

std::optional<Micros> ClientSession::next_wake() const {
  if (stage_ != Stage::Talking) return deadline_;
  const std::optional<Micros> snapshot = next_snapshot_time();
  if (starved_ || !has_room_for_requests()) return snapshot;
  return std::min(snapshot.value_or(next_request_time_), next_request_time_);
}

void ClientSession::read_messages(Micros now) {
  forward_held();
  proto::ClientMessage message;
  while (stage_ < Stage::Closing && !starved_ && has_room_for_requests() && next_request_time_ <= now) {
    starved_ = !input_.next(message);
    if (starved_) return;
    next_request_time_ = std::max(next_request_time_, now - kRequestBurst) + kRequestCost;
    if (message.has_hello() == welcomed()) throw proto::ProtocolError("Hello must come first, and only once");
    if (message.has_hello()) greet(message.hello(), now);
    if (message.has_request()) hold(std::move(*message.mutable_request()));
  }
}

void ClientSession::greet(const proto::Hello& hello, Micros now) {
  Role role = lobby_.access.role_of(hello.token());
  if (role == Role::Refused) {
    return close(proto::Goodbye::BAD_TOKEN, hello.token().empty() ? "a token is needed" : "the token is wrong", now);
  }
  if (hello.min_version() > proto::kProtocolVersion || hello.max_version() < proto::kProtocolVersion) {
    return close(proto::Goodbye::BAD_VERSION,
                 fmt::format("the server speaks protocol {}, the client {} to {}", proto::kProtocolVersion,
                             hello.min_version(), hello.max_version()),
                 now);
  }
  if (lobby_.clients >= lobby_.access.max_clients) {
    return close(proto::Goodbye::FULL, fmt::format("the server is at its limit of {} clients", lobby_.clients), now);
  }

  if (hello.read_only()) role = Role::ReadOnly;
  stage_ = Stage::Talking;
  ++lobby_.clients;
  input_.set_limit(proto::kMaxClientFrameBytes);
  peer_ += logged_name(hello.name());
  lobby_.log(Level::Info, fmt::format("{} joined{}", peer_, role == Role::ReadOnly ? ", to watch only" : ""));

  proto::ServerMessage message;
  message.mutable_welcome()->set_version(proto::kProtocolVersion);
  message.mutable_welcome()->set_server(lobby_.server_name);
  message.mutable_welcome()->set_read_only(role == Role::ReadOnly);
  send(message);
  lobby_.send_order({id_, Joined{role}});
}

void ClientSession::hold(proto::Request request) {
  if (request.has_cancel_seek()) lobby_.send_order({id_, CancelComing{}});
  held_.push_back(std::move(request));
  forward_held();
}

void ClientSession::forward_held() {
  for (; welcomed() && !held_.empty() && !awaits_large_reply_ && backlog_bytes() < kMaxBacklogBytes;
       held_.pop_front()) {
    ++unanswered_;
    awaits_large_reply_ = has_large_reply(held_.front());
    lobby_.send_order({id_, std::move(held_.front())});
  }
}

void ClientSession::close(proto::Goodbye::Reason reason, const std::string& text, Micros now) {
  proto::ServerMessage message;
  message.mutable_goodbye()->set_reason(reason);
  message.mutable_goodbye()->set_text(text);
  send(message);
  leave(text);
  stage_ = Stage::Closing;
  deadline_ = now + kClosingTime;
}

void ClientSession::leave(std::string_view cause) {
  if (!welcomed()) return lobby_.log(Level::Warning, fmt::format("{} was not let in: {}", peer_, cause));
  --lobby_.clients;
  lobby_.log(Level::Info, fmt::format("{} left: {}", peer_, cause));
  lobby_.send_order({id_, Left{}});
}

void ClientSession::send_metered(const proto::ServerMessage& message, Micros now) {
  const std::size_t before = output_.size();
  send(message);
  if (!view_ || !view_->interval) return;
  // Time not used in the last interval counts, or a snapshot that just misses its turn would halve the rate.
  const Micros unused = std::min(*view_->interval, kMicrosPerSecond / 20);
  const auto bytes = static_cast<Micros>(output_.size() - before);
  budget_time_ = std::max(budget_time_, now - unused) + bytes * kMicrosPerSecond / view_->bytes_per_second;
}

void ClientSession::send_news() {
  send_missed();
  proto::ServerMessage message;
  if (const std::optional<Scenery> scenery = std::exchange(scenery_, std::nullopt)) {
    *message.mutable_scene() = *scenery->scene;
    if (scenery->map != sent_map_) message.mutable_scene()->MergeFrom(*scenery->map);
    sent_map_ = scenery->map;
    builder_.forget();
    send(message);
  }
  if (const auto status = std::exchange(status_, nullptr)) {
    *message.mutable_status() = *status;
    send(message);
  }
  for (; !notices_.empty(); notices_.pop_front()) {
    *message.mutable_notice() = std::move(notices_.front());
    send(message);
  }
}

void ClientSession::send_snapshot(Offer offer, Micros now) {
  send_news();
  proto::ServerMessage message;
  *message.mutable_snapshot() = std::move(offer.details);
  builder_.build(*offer.frame, view_.value_or(View()), now, *message.mutable_snapshot(), offer.shapes);
  send_metered(message, now);
  if (offer.answers_ready) ready_ = false;
  last_snapshot_time_ = now;
}

void ClientSession::send_events(const TickEvents& events) {
  if (events.frame && backlog_bytes() <= kMaxEventBacklogBytes) {
    send_news();
    output_ += *events.frame;
    return;
  }
  if (!missed_) missed_.emplace().set_first_tick(events.tick);
  missed_->set_first_tick(std::min(missed_->first_tick(), events.tick));
  missed_->set_last_tick(std::max(missed_->last_tick(), events.tick));
}

void ClientSession::send_missed() {
  const std::optional<proto::Events::Missed> missed = std::exchange(missed_, std::nullopt);
  if (!missed) return;
  proto::ServerMessage message;
  *message.mutable_events()->mutable_missed() = *missed;
  send(message);
}

void ClientSession::send_reply(proto::Reply reply, Micros now) {
  send_news();
  proto::ServerMessage message;
  *message.mutable_reply() = std::move(reply);
  send_metered(message, now);
  if (--unanswered_ == 0) awaits_large_reply_ = false;
}

bool ClientSession::has_room_for_requests() const {
  return unanswered_ + held_.size() < kMaxUnanswered && backlog_bytes() < kMaxBacklogBytes;
}

std::optional<Micros> ClientSession::next_snapshot_time() const {
  if (!view_ || !view_->interval || ready_ || backlog_bytes() > 0) return std::nullopt;
  if (!last_snapshot_time_) return 0;
  // At multiples of the interval, so that clients of one rate ask together and share one frame.
  const Micros interval = *view_->interval;
  return (std::max(*last_snapshot_time_, budget_time_) / interval + 1) * interval;
}

}  // namespace npcsim::net
