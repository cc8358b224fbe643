// The clients as the simulation thread sees them: their waiting requests, their views, and what is to be sent.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "net/log.hpp"
#include "net/mail.hpp"

namespace npcsim::net {

class Run;

struct Client {
  Role role = Role::ReadOnly;
  std::deque<proto::Request> requests;  // the first stays here until it is answered
  Micros rests_until = 0;               // for the time that its questions took from a running world
  std::optional<View> view;
  bool ready = false;
  std::uint64_t seen_edition = 0;  // of its last snapshot in this view
  std::optional<Tick> seen_tick;
};

class Audience {
 public:
  explicit Audience(SendDeliveries send) : send_(std::move(send)) {}

  std::map<ClientId, Client>& clients() { return clients_; }
  bool has_controller() const;
  std::vector<NpcId> inspected() const;

  void join(ClientId id, Role role);
  void set_view(ClientId id, const View& view);
  // Answers the client's first request.
  void reply(ClientId id, proto::Reply reply);
  void notify(Level level, Tick tick, std::string_view text);
  // For all clients, and for those who join later.
  void show(const Scenery& scenery);
  void show(proto::Status status);

  // All snapshots of one version of the run share one frame, which is copied only if someone asks.
  void offer(ClientId id, Run& run, float actual_speed);
  void offer_to_ready(Run& run, float actual_speed);

  // Hands all of the above to the network thread.
  void send();

 private:
  void add_offer(ClientId id, Run& run, float actual_speed, bool answers_ready);
  void drop_stale_frame(const Run& run);

  SendDeliveries send_;
  std::map<ClientId, Client> clients_;
  std::vector<Delivery> outbox_;
  Scenery scenery_;
  std::shared_ptr<const proto::Status> status_;
  std::shared_ptr<const Frame> frame_;
  std::uint64_t run_version_ = 0;
  std::uint64_t edition_ = 1;  // rises when the run or the status changes
};

}  // namespace npcsim::net
