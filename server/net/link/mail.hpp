// All that passes between the network thread's sessions and the simulation thread's host. They share nothing else.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <variant>
#include <vector>

#include "net/link/access.hpp"
#include "net/snapshot/frame.hpp"
#include "net/snapshot/shapes.hpp"
#include "net/snapshot/tick_events.hpp"
#include "net/snapshot/view.hpp"
#include "proto/wire.pb.h"

namespace npcsim::net {

using ClientId = std::uint64_t;

struct Joined {
  Role role = Role::ReadOnly;
};
struct Left {};
// The session could send a snapshot now. The host answers with one Offer, once the world has something new.
struct Ready {};

// A cancel_seek request has arrived. It follows in its turn, but acts now.
struct CancelComing {};

struct Order {
  ClientId client = 0;
  std::variant<Joined, Left, Ready, CancelComing, proto::Request> content;
};

// The map is apart from the rest because it is large, and outlasts most reloads.
struct Scenery {
  std::shared_ptr<const proto::Scene> scene;
  std::shared_ptr<const proto::Scene> map;  // only its walls and terrain_runs
};

struct Offer {
  std::shared_ptr<const Frame> frame;
  proto::Snapshot details;  // what only the live world can tell: routes, transitions, an inspection
  bool answers_ready = false;
  std::vector<DotShape> shapes = {};
};

struct Delivery {
  using Content =
      std::variant<Scenery, std::shared_ptr<const proto::Status>, proto::Notice, View, Offer, proto::Reply, TickEvents>;

  ClientId client = 0;
  Content content;
};

using SendOrder = std::function<void(Order)>;
using SendDeliveries = std::function<void(std::vector<Delivery>)>;

}  // namespace npcsim::net
