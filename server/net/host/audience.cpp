// Addressing deliveries.
#include "net/host/audience.hpp"

#include <utility>

#include "net/debug/queries.hpp"
#include "net/debug/served_run.hpp"
#include "net/snapshot/describe.hpp"

namespace npcsim::net {

bool Audience::has_controller() const {
  return std::any_of(clients_.begin(), clients_.end(),
                     [](const auto& entry) { return entry.second.role == Role::Controller; });
}

std::vector<NpcId> Audience::inspected() const {
  std::vector<NpcId> npcs;
  for (const auto& [id, client] : clients_) {
    if (client.view && client.view->inspected != kNoNpc) npcs.push_back(client.view->inspected);
  }
  return npcs;
}

std::vector<PlotKey> Audience::plotted() const {
  std::vector<PlotKey> keys;
  for (const auto& [id, client] : clients_) {
    if (client.view) keys.insert(keys.end(), client.view->plots.begin(), client.view->plots.end());
  }
  return keys;
}

void Audience::join(ClientId id, Role role) {
  clients_[id].role = role;
  outbox_.push_back({id, scenery_});
  outbox_.push_back({id, status_});
}

void Audience::set_view(ClientId id, const View& view) {
  Client& client = clients_.at(id);
  client.view = view;
  client.seen_edition = 0;
  if (view.max_emitted == 0) client.next_emission.reset();
  outbox_.push_back({id, view});
}

void Audience::reply(ClientId id, proto::Reply reply) {
  std::deque<proto::Request>& requests = clients_.at(id).requests;
  reply.set_id(requests.front().id());
  if (requests.front().has_cancel_seek()) --clients_.at(id).cancels_coming;
  requests.pop_front();
  outbox_.push_back({id, std::move(reply)});
}

void Audience::notify(Level level, Tick tick, std::string_view text) {
  proto::Notice notice;
  if (level != Level::Info) notice.set_level(level == Level::Warning ? proto::Notice::WARNING : proto::Notice::FAILURE);
  notice.set_tick(tick);
  notice.set_text(as_utf8(text));
  for (const auto& [id, client] : clients_) outbox_.push_back({id, notice});
}

void Audience::tell_events(const sim::World& world) {
  std::map<Subscription, std::optional<TickEvents>> made;
  for (const auto& [id, client] : clients_) {
    if (client.subscription == Subscription()) continue;
    const auto [events, is_new] = made.try_emplace(client.subscription);
    if (is_new) events->second = tick_events(world, client.subscription);
    if (const std::optional<TickEvents>& some = events->second) outbox_.push_back({id, *some});
  }
}

void Audience::show(const Scenery& scenery) {
  if (scenery.scene == scenery_.scene) return;
  scenery_ = scenery;
  for (const auto& [id, client] : clients_) outbox_.push_back({id, scenery_});
}

void Audience::show(proto::Status status) {
  status_ = std::make_shared<const proto::Status>(std::move(status));
  for (const auto& [id, client] : clients_) outbox_.push_back({id, status_});
  frame_.reset();
  ++edition_;
}

void Audience::offer(ClientId id, ServedRun& run, float actual_speed) {
  drop_stale_frame(run);
  add_offer(id, run, actual_speed, false);
}

bool Audience::offer_to_ready(ServedRun& run, float actual_speed, FunctionRef<bool()> out_of_time) {
  drop_stale_frame(run);
  auto turn = clients_.upper_bound(last_offered_);
  for (std::size_t left = clients_.size(); left > 0; --left, ++turn) {
    if (turn == clients_.end()) turn = clients_.begin();
    auto& [id, client] = *turn;
    if (!client.ready || !client.view || !client.view->interval || client.seen_edition == edition_) continue;
    client.ready = false;
    add_offer(id, run, actual_speed, true);
    last_offered_ = id;
    if (out_of_time()) return false;
  }
  return true;
}

void Audience::send() {
  if (!outbox_.empty()) send_(std::exchange(outbox_, {}));
}

void Audience::add_offer(ClientId id, ServedRun& run, float actual_speed, bool answers_ready) {
  Client& client = clients_.at(id);
  if (!client.view) return;
  if (!frame_) frame_ = run.capture(actual_speed);
  const Tick since = client.seen_tick && *client.seen_tick <= frame_->tick ? *client.seen_tick + 1 : frame_->tick;
  proto::Snapshot details = snapshot_details(run, *frame_, *client.view, since);
  if (client.view->max_emitted > 0) {
    client.next_emission = run.emissions().describe(client.next_emission, client.view->max_emitted, details);
  }
  outbox_.push_back(
      {id, Offer{frame_, std::move(details), answers_ready, shapes_in_view(run.world(), *frame_, *client.view)}});
  client.seen_edition = edition_;
  client.seen_tick = frame_->tick;
}

void Audience::drop_stale_frame(const ServedRun& run) {
  if (std::exchange(run_version_, run.version()) == run.version()) return;
  frame_.reset();
  ++edition_;
}

}  // namespace npcsim::net
