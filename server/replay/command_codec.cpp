// Messages hold numbers as doubles, which round to the nearest fixed-point number on the way in.
#include "replay/command_codec.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/error.hpp"
#include "proto/commands.pb.h"

namespace npcsim::replay {
namespace {

void encode_point(Point point, proto::Point& message) {
  message.set_x(to_double(point.x));
  message.set_y(to_double(point.y));
}

struct CommandEncoder {
  proto::Command& message;

  void operator()(const sim::SendEvent& command) const {
    proto::SendEvent& part = *message.mutable_send_event();
    if (const NpcId* npc = std::get_if<NpcId>(&command.to)) {
      part.set_npc(*npc);
    } else {
      part.set_selector(std::get<std::string>(command.to));
    }
    part.set_event(command.event);
    part.set_value(to_double(command.value));
  }
  void operator()(const sim::SetVariable& command) const {
    proto::SetVariable& part = *message.mutable_set_variable();
    part.set_npc(command.npc);
    part.set_name(command.name);
    encode(command.value, *part.mutable_value());
  }
  void operator()(const sim::SetWorldVariable& command) const {
    proto::SetWorldVariable& part = *message.mutable_set_world_variable();
    part.set_name(command.name);
    encode(command.value, *part.mutable_value());
  }
  void operator()(const sim::SpawnNpc& command) const {
    message.mutable_spawn()->set_state(command.state);
    encode_point(command.place, *message.mutable_spawn()->mutable_place());
  }
  void operator()(const sim::RemoveNpc& command) const { message.mutable_remove()->set_npc(command.npc); }
  void operator()(const sim::SetWall& command) const {
    proto::SetWall& part = *message.mutable_set_wall();
    part.mutable_cell()->set_x(command.cell.x);
    part.mutable_cell()->set_y(command.cell.y);
    part.set_wall(command.wall);
  }
  void operator()(const sim::SetTerrain& command) const {
    proto::SetTerrain& part = *message.mutable_set_terrain();
    part.mutable_cell()->set_x(command.cell.x);
    part.mutable_cell()->set_y(command.cell.y);
    part.set_terrain(command.terrain);
  }
  void operator()(const sim::TakeOver& command) const {
    message.mutable_take_over()->set_npc(command.npc);
    message.mutable_take_over()->set_controlled(command.controlled);
  }
  void operator()(const sim::Steer& command) const {
    message.mutable_steer()->set_npc(command.npc);
    if (command.goal) encode_point(*command.goal, *message.mutable_steer()->mutable_goal());
  }
};

Fixed decode_number(double number) {
  const std::optional<Fixed> fixed = fixed_from_double(number);
  if (!fixed) throw InputError(fmt::format("the number {} is out of range", number));
  return *fixed;
}

Point decode_point(const proto::Point& message) {
  const Fixed x = decode_number(message.x());
  const Fixed y = decode_number(message.y());
  if (!std::in_range<std::int32_t>(x) || !std::in_range<std::int32_t>(y)) {
    throw InputError(fmt::format("the point ({}, {}) is out of range", message.x(), message.y()));
  }
  return {static_cast<std::int32_t>(x), static_cast<std::int32_t>(y)};
}

sim::SendEvent decode_event(const proto::SendEvent& part) {
  if (part.has_npc()) return {part.npc(), part.event(), decode_number(part.value())};
  if (part.has_selector()) return {part.selector(), part.event(), decode_number(part.value())};
  throw InputError("an event needs an NPC or a selector to go to");
}

sim::Steer decode_steer(const proto::Steer& part) {
  return {part.npc(), part.has_goal() ? std::optional(decode_point(part.goal())) : std::nullopt};
}

}  // namespace

void encode(Value value, proto::Value& message) {
  message.Clear();
  if (value.is_nil()) return;
  switch (value.type) {
    case Type::Number: message.set_number(to_double(value.bits)); break;
    case Type::Duration: message.set_duration_us(value.bits); break;
    case Type::Boolean: message.set_boolean(value.is_true()); break;
    case Type::Point: encode_point(unpack_point(value.bits), *message.mutable_point()); break;
    case Type::Enum: message.set_name(value.name); break;
    case Type::Npc: message.set_npc(static_cast<NpcId>(value.bits)); break;
  }
}

void encode(const sim::Command& command, proto::Command& message) { std::visit(CommandEncoder{message}, command); }

Value decode(const proto::Value& message) {
  switch (message.kind_case()) {
    case proto::Value::kNumber: return Value::number(decode_number(message.number()));
    case proto::Value::kDurationUs: return Value::duration(message.duration_us());
    case proto::Value::kBoolean: return Value::boolean(message.boolean());
    case proto::Value::kPoint: return Value::point(decode_point(message.point()));
    case proto::Value::kNpc: return Value::npc(message.npc());
    case proto::Value::kName: return Value::named(message.name());
    case proto::Value::KIND_NOT_SET: return Value::nil();
    default: throw InputError("an expression cannot stand for a value here");
  }
}

sim::Command decode(const proto::Command& message) {
  switch (message.kind_case()) {
    case proto::Command::kSendEvent: return decode_event(message.send_event());
    case proto::Command::kSetTerrain: {
      const proto::SetTerrain& part = message.set_terrain();
      return sim::SetTerrain{{part.cell().x(), part.cell().y()}, part.terrain()};
    }
    case proto::Command::kSetVariable: {
      const proto::SetVariable& part = message.set_variable();
      return sim::SetVariable{part.npc(), part.name(), decode(part.value())};
    }
    case proto::Command::kSetWorldVariable: {
      const proto::SetWorldVariable& part = message.set_world_variable();
      return sim::SetWorldVariable{part.name(), decode(part.value())};
    }
    case proto::Command::kSpawn: return sim::SpawnNpc{message.spawn().state(), decode_point(message.spawn().place())};
    case proto::Command::kRemove: return sim::RemoveNpc{message.remove().npc()};
    case proto::Command::kSetWall: {
      const proto::SetWall& part = message.set_wall();
      return sim::SetWall{{part.cell().x(), part.cell().y()}, part.wall()};
    }
    case proto::Command::kTakeOver: return sim::TakeOver{message.take_over().npc(), message.take_over().controlled()};
    case proto::Command::kSteer: return decode_steer(message.steer());
    default: throw InputError("the command is of no known kind");
  }
}

}  // namespace npcsim::replay
