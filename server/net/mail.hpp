// All that passes between the network thread's sessions and the simulation thread's host. They share nothing else.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <variant>
#include <vector>

#include "net/access.hpp"
#include "net/frame.hpp"
#include "net/view.hpp"
#include "proto/wire.pb.h"

namespace npcsim::net {

using ClientId = std::uint64_t;

struct Joined {
  Role role = Role::ReadOnly;
};
struct Left {};
// The session could send a snapshot now. The host answers with one Offer, once the world has something new.
struct Ready {};

struct Order {
  ClientId client = 0;
  std::variant<Joined, Left, Ready, proto::Request> content;
};

// The map is apart from the rest because it is large, and outlasts most reloads.
struct Scenery {
  std::shared_ptr<const proto::Scene> scene;
  std::shared_ptr<const proto::Bitmap> walls;
};

struct Offer {
  std::shared_ptr<const Frame> frame;
  proto::Snapshot details;  // what only the live world can tell: routes, transitions, an inspection
  bool answers_ready = false;
};

struct Delivery {
  using Content = std::variant<Scenery, std::shared_ptr<const proto::Status>, proto::Notice, View, Offer, proto::Reply>;

  ClientId client = 0;
  Content content;
};

using SendOrder = std::function<void(Order)>;
using SendDeliveries = std::function<void(std::vector<Delivery>)>;

}  // namespace npcsim::net
