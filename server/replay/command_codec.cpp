// The codec is the saves'. These pass its bytes through the messages' own classes.
#include "replay/command_codec.hpp"

#include "core/error.hpp"
#include "proto/commands.pb.h"
#include "save/command_codec.hpp"
#include "save/packing.hpp"

namespace npcsim::replay {

void encode(const Value& value, proto::Value& message) { message.ParseFromString(save::encode_value(value)); }

void encode(const sim::Command& command, proto::Command& message) {
  message.ParseFromString(save::encode_command(command));
}

// Protobuf keeps a field of the wrong type among the unknown ones, so a message that parsed can still be malformed.
sim::Command decode(const proto::Command& message) {
  try {
    return save::decode_command(message.SerializeAsString());
  } catch (const save::Damage&) {
    throw InputError("a field of the command has another type than commands.proto gives it");
  }
}

}  // namespace npcsim::replay
