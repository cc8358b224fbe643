// The codec is the saves'. These pass its bytes through the messages' own classes.
#include "replay/command_codec.hpp"

#include "proto/commands.pb.h"
#include "save/command_codec.hpp"

namespace npcsim::replay {

void encode(const Value& value, proto::Value& message) { message.ParseFromString(save::encode_value(value)); }

void encode(const sim::Command& command, proto::Command& message) {
  message.ParseFromString(save::encode_command(command));
}

Value decode(const proto::Value& message) { return save::decode_value(message.SerializeAsString()); }
sim::Command decode(const proto::Command& message) { return save::decode_command(message.SerializeAsString()); }

}  // namespace npcsim::replay
