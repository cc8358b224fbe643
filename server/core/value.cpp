#include "core/value.hpp"

#include <fmt/core.h>

namespace npcsim {

std::string_view describe(Type type) {
  switch (type) {
    case Type::Number: return "a number";
    case Type::Duration: return "a duration";
    case Type::Boolean: return "a boolean";
    case Type::Point: return "a point";
    case Type::Enum: return "a name";
    case Type::Npc: break;
  }
  return "an NPC";
}

std::string to_string(const Value& value) {
  switch (value.type) {
    case Type::Number: return format_fixed(value.bits);
    case Type::Duration: return format_duration(value.bits);
    case Type::Boolean: return value.bits != 0 ? "true" : "false";
    case Type::Enum: return value.name;
    case Type::Point: {
      const Point point = unpack_point(value.bits);
      return fmt::format("({}, {})", format_fixed(point.x), format_fixed(point.y));
    }
    case Type::Npc: break;
  }
  return value.is_nil() ? "nil" : fmt::format("NPC {}", value.bits);
}

}  // namespace npcsim
