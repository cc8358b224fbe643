// Messages hold numbers as doubles, which round to the nearest fixed-point number on the way in.
#include "save/command_codec.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "core/error.hpp"
#include "save/fields.hpp"

namespace npcsim::save {
namespace {

// The fields of the message Command.
enum CommandKind : std::uint8_t {
  kSendEvent = 1,
  kSetVariable = 2,
  kSetWorldVariable = 3,
  kSpawn = 5,
  kRemove = 6,
  kSetWall = 7,
  kTakeOver = 8,
  kSteer = 9,
  kSetTerrain = 10,
  kPlace = 11,
};

// Those of the message Value.
enum ValueKind : std::uint8_t { kNumber = 1, kDuration, kBoolean, kPoint, kNpc, kExpression, kName };

void add_point(Writer& writer, std::uint32_t number, Point point) {
  add_message(writer, number, [&](Writer& part) {
    part.add_double(1, to_double(point.x));
    part.add_double(2, to_double(point.y));
  });
}

void add_cell(Writer& writer, std::uint32_t number, Cell cell) {
  add_message(writer, number, [&](Writer& part) {
    part.add_sint32(1, cell.x);
    part.add_sint32(2, cell.y);
  });
}

// Each overload writes a command's own fields, and gives its kind.
struct CommandEncoder {
  Writer& part;

  CommandKind operator()(const sim::SendEvent& command) const {
    if (const NpcId* npc = std::get_if<NpcId>(&command.to)) {
      part.add_uint32(1, *npc);
    } else {
      part.add_string(2, std::get<std::string>(command.to));
    }
    part.add_string(3, command.event);
    part.add_double(4, to_double(command.value));
    if (command.sender != kNoNpc) part.add_uint32(5, command.sender);
    return kSendEvent;
  }
  CommandKind operator()(const sim::SetVariable& command) const {
    part.add_uint32(1, command.npc);
    part.add_string(2, command.name);
    part.add_message(3, encode_value(command.value));
    return kSetVariable;
  }
  CommandKind operator()(const sim::SetWorldVariable& command) const {
    part.add_string(1, command.name);
    part.add_message(2, encode_value(command.value));
    return kSetWorldVariable;
  }
  CommandKind operator()(const sim::SpawnNpc& command) const {
    part.add_string(1, command.state);
    add_point(part, 2, command.place);
    return kSpawn;
  }
  CommandKind operator()(const sim::RemoveNpc& command) const {
    part.add_uint32(1, command.npc);
    return kRemove;
  }
  CommandKind operator()(const sim::SetWall& command) const {
    add_cell(part, 1, command.cell);
    part.add_bool(2, command.wall);
    return kSetWall;
  }
  CommandKind operator()(const sim::SetTerrain& command) const {
    add_cell(part, 1, command.cell);
    part.add_string(2, command.terrain);
    return kSetTerrain;
  }
  CommandKind operator()(const sim::TakeOver& command) const {
    part.add_uint32(1, command.npc);
    part.add_bool(2, command.controlled);
    return kTakeOver;
  }
  CommandKind operator()(const sim::Steer& command) const {
    part.add_uint32(1, command.npc);
    if (command.goal) add_point(part, 2, *command.goal);
    return kSteer;
  }
  CommandKind operator()(const sim::PlaceNpc& command) const {
    part.add_uint32(1, command.npc);
    add_point(part, 2, command.place);
    if (command.facing) part.add_double(3, to_double(*command.facing));
    return kPlace;
  }
};

Fixed nearest_number(double number) {
  const std::optional<Fixed> fixed = fixed_from_double(number);
  if (!fixed) throw InputError(fmt::format("the number {} is out of range", number));
  return *fixed;
}

// A small message, whose fields are asked for by number. One that is absent has its default.
class SmallMessage {
 public:
  explicit SmallMessage(std::string_view bytes) {
    read_fields(bytes, [&](const Field& field) {
      if (field.number() < fields_.size()) fields_[field.number()] = field;
    });
  }

  bool has(std::uint32_t number) const { return fields_[number].has_value(); }
  NpcId npc(std::uint32_t number) const { return get(number, &Field::uint32); }
  bool boolean(std::uint32_t number) const { return get(number, &Field::boolean); }
  std::string text(std::uint32_t number) const { return get(number, &Field::text); }
  Fixed amount(std::uint32_t number) const { return nearest_number(get(number, &Field::real)); }
  Value value(std::uint32_t number) const { return decode_value(get(number, &Field::bytes)); }
  Point point(std::uint32_t number) const { return SmallMessage(get(number, &Field::bytes)).as_point(); }
  Cell cell(std::uint32_t number) const {
    const SmallMessage part(get(number, &Field::bytes));
    return {part.get(1, &Field::sint32), part.get(2, &Field::sint32)};
  }

  Point as_point() const {
    const Fixed x = amount(1);
    const Fixed y = amount(2);
    if (!std::in_range<std::int32_t>(x) || !std::in_range<std::int32_t>(y)) {
      throw InputError(fmt::format("the point ({}, {}) is out of range", get(1, &Field::real), get(2, &Field::real)));
    }
    return {static_cast<std::int32_t>(x), static_cast<std::int32_t>(y)};
  }

 private:
  template <class Result>
  Result get(std::uint32_t number, Result (Field::*read)() const) const {
    const std::optional<Field>& field = fields_[number];
    return field ? ((*field).*read)() : Result{};
  }

  std::array<std::optional<Field>, 6> fields_;
};

sim::SendEvent decode_event(const SmallMessage& part) {
  const NpcId sender = part.has(5) ? part.npc(5) : kNoNpc;
  if (part.has(1)) return {part.npc(1), part.text(3), part.amount(4), sender};
  if (part.has(2)) return {part.text(2), part.text(3), part.amount(4), sender};
  throw InputError("an event needs an NPC or a selector to go to");
}

sim::PlaceNpc decode_place(const SmallMessage& part) {
  if (!part.has(2)) throw InputError("placing an NPC needs a place");
  return {part.npc(1), part.point(2), part.has(3) ? std::optional(part.amount(3)) : std::nullopt};
}

std::optional<sim::Command> decode_kind(const Field& field) {
  if (field.number() > kPlace) return std::nullopt;
  const SmallMessage part(field.bytes());
  switch (field.number()) {
    case kSendEvent: return decode_event(part);
    case kSetVariable: return sim::SetVariable{part.npc(1), part.text(2), part.value(3)};
    case kSetWorldVariable: return sim::SetWorldVariable{part.text(1), part.value(2)};
    case kSpawn: return sim::SpawnNpc{part.text(1), part.point(2)};
    case kRemove: return sim::RemoveNpc{part.npc(1)};
    case kSetWall: return sim::SetWall{part.cell(1), part.boolean(2)};
    case kTakeOver: return sim::TakeOver{part.npc(1), part.boolean(2)};
    case kSteer: return sim::Steer{part.npc(1), part.has(2) ? std::optional(part.point(2)) : std::nullopt};
    case kSetTerrain: return sim::SetTerrain{part.cell(1), part.text(2)};
    case kPlace: return decode_place(part);
    default: return std::nullopt;
  }
}

}  // namespace

std::string encode_value(const Value& value) {
  if (value.is_nil()) return {};
  return write_fields([&](Writer& writer) {
    switch (value.type) {
      case Type::Number: writer.add_double(kNumber, to_double(value.bits)); break;
      case Type::Duration: writer.add_sint64(kDuration, value.bits); break;
      case Type::Boolean: writer.add_bool(kBoolean, value.is_true()); break;
      case Type::Point: add_point(writer, kPoint, unpack_point(value.bits)); break;
      case Type::Npc: writer.add_uint32(kNpc, static_cast<NpcId>(value.bits)); break;
      case Type::Enum: writer.add_string(kName, value.name); break;
    }
  });
}

std::string encode_command(const sim::Command& command) {
  CommandKind kind{};
  const std::string part = write_fields([&](Writer& writer) { kind = std::visit(CommandEncoder{writer}, command); });
  return write_fields([&](Writer& writer) { writer.add_message(kind, part); });
}

Value decode_value(std::string_view bytes) {
  Value value;
  read_fields(bytes, [&](const Field& field) {
    switch (field.number()) {
      case kNumber: value = Value::number(nearest_number(field.real())); break;
      case kDuration: value = Value::duration(field.sint64()); break;
      case kBoolean: value = Value::boolean(field.boolean()); break;
      case kPoint: value = Value::point(SmallMessage(field.bytes()).as_point()); break;
      case kNpc: value = Value::npc(field.uint32()); break;
      case kName: value = Value::named(field.bytes()); break;
      case kExpression: throw InputError("an expression cannot stand for a value here");
      default: break;
    }
  });
  return value;
}

sim::Command decode_command(std::string_view bytes) {
  std::optional<sim::Command> command;
  read_fields(bytes, [&](const Field& field) {
    if (auto known = decode_kind(field)) command = std::move(known);
  });
  if (!command) throw InputError("the command is of no known kind");
  return *std::move(command);
}

}  // namespace npcsim::save
