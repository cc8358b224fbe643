// A value of the scenario language, as it crosses into Lua, commands, checkpoints and reports.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/fixed.hpp"
#include "core/geometry.hpp"
#include "core/hash.hpp"
#include "core/ids.hpp"

namespace npcsim {

// `nil` is the Npc that is nobody.
enum class Type : std::uint8_t { Number, Duration, Boolean, Point, Npc };

inline constexpr std::int64_t kNilBits = -1;

constexpr std::int64_t pack_point(Point point) {
  return static_cast<std::int64_t>(
      pair_words(static_cast<std::uint32_t>(point.y), static_cast<std::uint32_t>(point.x)));
}
constexpr Point unpack_point(std::int64_t bits) {
  return {static_cast<std::int32_t>(bits), static_cast<std::int32_t>(bits >> 32)};
}

struct Value {
  Type type = Type::Npc;
  std::int64_t bits = kNilBits;  // Fixed, Micros, 0 or 1, a packed point, or an NPC's id

  static constexpr Value nil() { return {}; }
  static constexpr Value number(Fixed amount) { return {Type::Number, amount}; }
  static constexpr Value duration(Micros length) { return {Type::Duration, length}; }
  static constexpr Value boolean(bool truth) { return {Type::Boolean, truth ? 1 : 0}; }
  static constexpr Value point(Point where) { return {Type::Point, pack_point(where)}; }
  static constexpr Value npc(NpcId id) { return {Type::Npc, id == kNoNpc ? kNilBits : std::int64_t{id}}; }

  constexpr bool is_nil() const { return type == Type::Npc && bits == kNilBits; }
  constexpr bool is_true() const { return type == Type::Boolean ? bits != 0 : !is_nil(); }
  friend constexpr bool operator==(Value, Value) = default;
};

// With its article, for messages: "a number", "an NPC".
std::string_view describe(Type type);

// "1.5", "300ms", "true", "(3.5, 4.5)", "NPC 7", "nil".
std::string to_string(Value value);

}  // namespace npcsim
