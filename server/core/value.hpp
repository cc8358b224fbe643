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

// `nil` is the Npc that is nobody. An Enum is a name: a value of [enums], or text on its way to a script.
enum class Type : std::uint8_t { Number, Duration, Boolean, Point, Npc, Enum };

inline constexpr std::int64_t kNilBits = -1;

constexpr std::int64_t npc_bits(NpcId id) { return id == kNoNpc ? kNilBits : std::int64_t{id}; }

constexpr std::int64_t pack_point(Point point) {
  return static_cast<std::int64_t>(
      pair_words(static_cast<std::uint32_t>(point.y), static_cast<std::uint32_t>(point.x)));
}
constexpr Point unpack_point(std::int64_t bits) {
  return {static_cast<std::int32_t>(bits), static_cast<std::int32_t>(bits >> 32)};
}

struct Value {
  Type type = Type::Npc;
  std::int64_t bits = kNilBits;  // Fixed, Micros, 0 or 1, a packed point, an NPC's id, or the hash of a name
  std::string name = {};         // an Enum's

  static Value nil() { return {}; }
  static Value number(Fixed amount) { return {Type::Number, amount}; }
  static Value duration(Micros length) { return {Type::Duration, length}; }
  static Value boolean(bool truth) { return {Type::Boolean, truth ? 1 : 0}; }
  static Value point(Point where) { return {Type::Point, pack_point(where)}; }
  static Value npc(NpcId id) { return {Type::Npc, npc_bits(id)}; }
  // Its bits follow from its name alone, so hashes, checkpoints and reloads need not know the enums.
  static Value named(std::string_view text) {
    return {Type::Enum, static_cast<std::int64_t>(hash_text(text)), std::string(text)};
  }

  bool is_nil() const { return type == Type::Npc && bits == kNilBits; }
  bool is_true() const { return type == Type::Boolean ? bits != 0 : !is_nil(); }
  friend bool operator==(const Value& a, const Value& b) { return a.type == b.type && a.bits == b.bits; }
};

// With its article, for messages: "a number", "an NPC".
std::string_view describe(Type type);

// "1.5", "300ms", "true", "(3.5, 4.5)", "NPC 7", "nil".
std::string to_string(const Value& value);

}  // namespace npcsim
