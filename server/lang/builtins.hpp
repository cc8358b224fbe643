// The built-in functions as a table, made from builtin_list.hpp.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "lang/tree.hpp"

namespace npcsim::lang {

enum class Effect : std::uint8_t {
  Pure,      // allowed in constants
  Reads,     // the world
  Senses,    // from an NPC's point of view
  Gathers,   // like Senses; but in code that only observes, and without a radius, it takes in everyone
  Observes,  // only for code that observes, and it takes in everyone
  Changes,   // anything, be it only the count of random draws
};

// What a call takes of a script's budget, so that a loop of slow calls ends about as soon as an empty one.
enum class LuaCost : std::uint16_t { Free = 0, Queue = 10, Look = 100, Search = 1000 };

// A place that is left out is `here`.
enum class Argument : std::uint8_t {
  Number,
  Quantity,  // a number or a duration, which decides the result's type
  Radius,
  Point,
  Place,
  PlaceOrNil,  // nil is kNowhere
  Npc,
  Terrain,
  Area,  // a value, or a name in quotes
  Event,
  Emitted,
  // These three reach a method as one sim::Selection. The others are operands.
  Selector,
  Machine,
  Measure,
};

struct Parameter {
  Argument kind = Argument::Number;
  std::string_view name;
  bool optional = false;
  std::int64_t fallback = 0;  // its bits, if it is left out

  constexpr bool is_name() const { return kind >= Argument::Event && kind != Argument::Measure; }
  constexpr bool is_operand() const { return kind < Argument::Selector; }
};

class Parameters {
 public:
  constexpr Parameters(std::initializer_list<Parameter> listed) : size_(listed.size()) {
    std::ranges::copy(listed, all_.begin());
  }
  constexpr const Parameter* begin() const { return all_.data(); }
  constexpr const Parameter* end() const { return all_.data() + size_; }
  constexpr std::size_t size() const { return size_; }
  constexpr std::size_t required() const {
    return size_ - static_cast<std::size_t>(std::ranges::count_if(begin(), end(), &Parameter::optional));
  }
  constexpr std::size_t operands() const {
    return static_cast<std::size_t>(std::ranges::count_if(begin(), end(), &Parameter::is_operand));
  }
  constexpr bool has(Argument kind) const { return std::ranges::find(begin(), end(), kind, &Parameter::kind) != end(); }

 private:
  std::array<Parameter, kMaxOperands> all_{};
  std::size_t size_;
};

struct Builtin {
  Op op;
  std::string_view name;
  StaticType result;
  Effect effect;
  LuaCost cost;
  std::string_view summary;
  Parameters parameters;

  // "nearest(selector[, radius])"
  std::string usage() const;
};

namespace rows {

constexpr Parameter number(std::string_view name) { return {Argument::Number, name}; }
constexpr Parameter quantity(std::string_view name) { return {Argument::Quantity, name}; }
constexpr Parameter maybe(Parameter parameter, std::int64_t fallback = 0) {
  return {parameter.kind, parameter.name, true, parameter.kind == Argument::Radius ? kNoRadius : fallback};
}
inline constexpr Parameter kPoint{Argument::Point, "point"};
inline constexpr Parameter kOffset{Argument::Point, "offset"};
inline constexpr Parameter kEmitted{Argument::Emitted, "name"};
inline constexpr Parameter kSelector{Argument::Selector, "selector"};
inline constexpr Parameter kMachine{Argument::Machine, "machine"};
inline constexpr Parameter kMeasure{Argument::Measure, "expression"};
inline constexpr Parameter kRadius{Argument::Radius, "radius"};
inline constexpr Parameter kPlace{Argument::Place, "place"};
inline constexpr Parameter kPlaceOrNil{Argument::PlaceOrNil, "place"};
inline constexpr Parameter kCentre{Argument::Place, "centre"};
inline constexpr Parameter kArea{Argument::Area, "area"};
inline constexpr Parameter kLine{Argument::Area, "line"};
inline constexpr Parameter kKind{Argument::Terrain, "kind"};
inline constexpr Parameter kLimit{Argument::Radius, "limit"};
inline constexpr Parameter kNpc{Argument::Npc, "npc"};
inline constexpr Parameter kEvent{Argument::Event, "event"};
inline constexpr Parameter kValue{Argument::Number, "value"};

#define NPCSIM_NPC_ROW(op, name, result, effect, cost, summary, ...) \
  Builtin{Op::op, #name, StaticType::result, Effect::effect, LuaCost::cost, summary, {__VA_ARGS__}},
#define NPCSIM_PURE_ROW(op, name, result, ...) NPCSIM_NPC_ROW(op, name, result, Pure, Free, __VA_ARGS__)
inline constexpr std::array kBuiltins{NPCSIM_PURE_FUNCTIONS(NPCSIM_PURE_ROW) NPCSIM_NPC_FUNCTIONS(NPCSIM_NPC_ROW)};
#undef NPCSIM_PURE_ROW
#undef NPCSIM_NPC_ROW

}  // namespace rows

using rows::kBuiltins;

// Both give null if there is none.
const Builtin* find_builtin(std::string_view name);
constexpr const Builtin* find_builtin(Op op) {
  const auto* found = std::ranges::find(kBuiltins, op, &Builtin::op);
  return found == kBuiltins.end() ? nullptr : found;
}

// The globals that Lua had in release 1.0, which hide a param or variable of the same name. Later ones hide nothing,
// so this list never grows.
std::span<const std::string_view> first_lua_globals();

}  // namespace npcsim::lang
