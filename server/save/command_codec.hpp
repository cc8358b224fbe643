// Commands and values, to and from their messages in proto/commands.proto.
#pragma once

#include <string>
#include <string_view>

#include "sim/command.hpp"

namespace npcsim::save {

std::string encode_value(const Value& value);
std::string encode_command(const sim::Command& command);

// These throw Damage for malformed bytes, and InputError for a number out of range, a missing part, an expression and
// a SetParam.
Value decode_value(std::string_view bytes);
sim::Command decode_command(std::string_view bytes);

}  // namespace npcsim::save
