// Code after type-checking: a tree of operations on 64-bit values whose types are all known.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/source.hpp"
#include "core/value.hpp"

namespace npcsim::lang {

// The five of `Type`, then an external function's result, checked where it is used, and a statement's.
enum class StaticType : std::uint8_t { Number, Duration, Boolean, Point, Npc, Dynamic, Nothing };

constexpr StaticType to_static(Type type) { return static_cast<StaticType>(type); }

inline constexpr StateId kAnyState = kNoState;          // the selector `any`
inline constexpr Fixed kNoRadius = Fixed{1} << 31;      // reaches past every map
inline constexpr Point kNowhere{INT32_MIN, INT32_MIN};  // the place of a nil NPC

// The columns that every NPC has before its machine's `vars`.
inline constexpr std::uint32_t kSpeedColumn = 0;
inline constexpr std::uint32_t kThinkEveryColumn = 1;
inline constexpr std::uint32_t kEnteredColumn = 2;  // the time at which it entered its innermost state
inline constexpr std::uint32_t kFirstVarColumn = 3;

// Comments give (operands) and [immediate]. While code runs an NPC is a handle; variables hold its id.
// clang-format off
enum class Op : std::uint8_t {
  Constant,  // [bits]
  Local,     // [local]
  SetLocal,  // (value) [local]
  Sequence,  // (steps...), worth its last
  If,        // (condition, then, else)

  // Pure: (a) or (a, b).
  Add, Subtract, Multiply, Divide, Remainder, Min, Max, Abs, Floor,
  Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, Not, Exists,
  PointX, PointY, MakePoint, CellCentre,

  Self, Sender, EventValue, Time,
  ToId,            // (npc)
  ToNpc,           // (id): nil once that NPC is gone
  IdOf,            // (npc), as a number
  PlaceOf,         // (npc)
  PlaceOrNowhere,  // (npc)
  Controlled,      // (npc)
  Var,             // [column]
  SetVar,          // (value) [column]
  Column,          // (npc) [column], one of those before kFirstVarColumn
  Field,           // (npc): the variable `name`, in the column that `columns` gives for that NPC's machine
  World,           // [variable]
  SetWorld,        // (value) [variable]
  AddWorld,        // (value) [variable]

  // `filter`, where there is one, decides on each candidate.
  Nearest,         // (radius) [selector]
  NearestVisible,  // (radius) [selector]
  Count,           // (radius) [selector]
  Broadcast,       // (radius, event, value) [selector]
  Total,           // [selector]
  Sum, Mean, Lowest, Highest,  // [selector]; `measure` runs as each member
  Entered,                     // [selector]
  Is,                          // (npc) [selector], with `filter`

  Distance, Sees, GoTo, Flee,  // (point)
  Wander,                      // (radius)
  Chance,                      // (probability)
  Random, Moving, Arrived, Stop, Despawn, Block, Unblock,
  Send,   // (npc, event, value)
  Spawn,  // (point) [state]

  Call,    // (arguments...) [function]
  Unwrap,  // (dynamic) [Type]
  UnwrapPlace,  // (dynamic) [whether nil is kNowhere]
  Truth,   // (dynamic)
  Same,    // (dynamic, dynamic)
  Wrap,    // (value) [Type]

  // Only in bytecode.
  Copy, Jump, JumpIf, JumpUnless, Note, Return,
};
// clang-format on

inline constexpr std::uint32_t kNoColumn = 0xFFFF'FFFF;

struct Node {
  Op op = Op::Sequence;
  StaticType type = StaticType::Nothing;
  std::int64_t immediate = 0;
  std::vector<Node> operands;
  std::vector<Node> filter;     // none or one
  std::vector<Node> measure;    // none or one
  std::uint32_t candidate = 0;  // the local that `filter` knows as `it`
  std::string name;             // a Field's
  std::vector<std::uint32_t> columns;
  std::size_t offset = 0;  // in the source text
  std::string label;       // its source text, if its value helps to explain a condition
};

}  // namespace npcsim::lang
