// The clients as the simulation thread sees them: their waiting requests, their views, and what is to be sent.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "core/function_ref.hpp"
#include "net/link/mail.hpp"
#include "net/log.hpp"

namespace npcsim::net {

class ServedRun;

struct Client {
  Role role = Role::ReadOnly;
  std::deque<proto::Request> requests;  // the first stays here until it is answered
  Micros rests_until = 0;               // while the world runs, its next request waits until then
  Micros time_used = 0;                 // by its requests; whoever has used least goes first
  std::size_t cancels_coming = 0;       // its cancel_seek requests that are not answered yet
  std::optional<View> view;
  Subscription subscription;
  std::string save_so_far;  // the parts of a Load
  bool ready = false;
  std::uint64_t seen_edition = 0;  // of its last snapshot in this view
  std::optional<Tick> seen_tick;
  std::optional<std::uint64_t> next_emission;  // while its view asks for them
};

class Audience {
 public:
  explicit Audience(SendDeliveries send) : send_(std::move(send)) {}

  std::map<ClientId, Client>& clients() { return clients_; }
  bool has_controller() const;
  std::vector<NpcId> inspected() const;
  std::vector<PlotKey> plotted() const;

  void join(ClientId id, Role role);
  void set_view(ClientId id, const View& view);
  // Answers the client's first request.
  void reply(ClientId id, proto::Reply reply);
  void notify(Level level, Tick tick, std::string_view text);
  // Of the tick that has just run, to those who subscribe.
  void tell_events(const sim::World& world);
  // For all clients, and for those who join later.
  void show(const Scenery& scenery);
  void show(proto::Status status);

  // All snapshots of one version of the run share one frame, which is copied only if someone asks.
  void offer(ClientId id, ServedRun& run, float actual_speed);
  // Gives whether all had their turn. If not, the next call goes on where this one stopped.
  bool offer_to_ready(ServedRun& run, float actual_speed, FunctionRef<bool()> out_of_time);

  // Hands all of the above to the network thread.
  void send();

 private:
  void add_offer(ClientId id, ServedRun& run, float actual_speed, bool answers_ready);
  void drop_stale_frame(const ServedRun& run);

  SendDeliveries send_;
  std::map<ClientId, Client> clients_;
  std::vector<Delivery> outbox_;
  Scenery scenery_;
  std::shared_ptr<const proto::Status> status_;
  std::shared_ptr<const Frame> frame_;
  ClientId last_offered_ = 0;
  std::uint64_t run_version_ = 0;
  std::uint64_t edition_ = 1;  // rises when the run or the status changes
};

}  // namespace npcsim::net
