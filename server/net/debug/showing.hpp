// What a viewer draws on NPCs, and between them.
#pragma once

#include "net/snapshot/view.hpp"
#include "proto/world.pb.h"
#include "sim/world.hpp"

namespace npcsim::net {

// Snapshot.shown. The frame must be of the world as it is.
void add_shown(const sim::World& world, const Frame& frame, const View& view, proto::Snapshot& snapshot);
// Inspection.links, from its variables and claims.
void add_links(const sim::World& world, proto::Inspection& inspection);

}  // namespace npcsim::net
