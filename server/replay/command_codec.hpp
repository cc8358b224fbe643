// Commands and values, to and from the messages that clients send and recordings keep.
#pragma once

#include "sim/command.hpp"

namespace npcsim::proto {
class Command;
class Value;
}  // namespace npcsim::proto

namespace npcsim::replay {

void encode(const Value& value, proto::Value& message);
void encode(const sim::Command& command, proto::Command& message);

// Throws InputError for a number out of range, a missing part, a field of the wrong type, an expression and a SetParam.
sim::Command decode(const proto::Command& message);

}  // namespace npcsim::replay
