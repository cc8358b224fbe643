// The engine's things as the protocol's messages.
#pragma once

#include <string>

#include "net/snapshot/frame.hpp"
#include "proto/world.pb.h"
#include "sim/world.hpp"

namespace npcsim::net {

// A file's name need not be UTF-8, and Protobuf drops a message with a string that is not.
std::string as_utf8(std::string_view text);

void describe(Point point, proto::Point& message);
void describe(Area area, proto::Area& message);
void describe(const sim::NamedValue& value, proto::NamedValue& message);
void describe(const program::Program& program, Tick tick, const sim::TransitionRecord& record, proto::Taken& message);

// All but its map.
proto::Scene describe_scene(const sim::World& world);
// Only its walls and terrain_runs.
proto::Scene describe_map(const program::Map& map);

}  // namespace npcsim::net
