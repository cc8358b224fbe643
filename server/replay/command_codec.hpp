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

// These throw InputError for a number out of range, a missing part, an expression and a SetParam.
Value decode(const proto::Value& message);
sim::Command decode(const proto::Command& message);

}  // namespace npcsim::replay
