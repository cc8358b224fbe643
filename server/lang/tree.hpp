// Code after type-checking: a tree of operations on 64-bit values whose types are all known.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/source.hpp"
#include "core/value.hpp"
#include "lang/builtin_list.hpp"

namespace npcsim::lang {

// The six of `Type`, then an external function's result, checked where it is used, and a statement's.
enum class StaticType : std::uint8_t { Number, Duration, Boolean, Point, Npc, Enum, Dynamic, Nothing };

constexpr StaticType to_static(Type type) { return static_cast<StaticType>(type); }

inline constexpr StateId kAnyState = kNoState;                // the selector `any`
inline constexpr Fixed kNoRadius = Fixed{1} << 31;            // reaches past every map
inline constexpr Fixed kNoWay = to_fixed(1'000'000'000'000);  // the cost of a route that does not exist
inline constexpr Point kNowhere{INT32_MIN, INT32_MIN};        // the place of a nil NPC
// Marks the place that a move is about to be given, since a body stops on touching an NPC that it makes for.
inline constexpr std::int64_t kIsGoal = 2;

inline constexpr std::string_view kWholeMap = "the whole map";  // the name of `area()`
inline constexpr std::size_t kMaxOperands = 4;                  // of a built-in function

inline constexpr std::int64_t kMaxLoopTurns = 10'000;  // of all loops, each time that a block runs

// Comments give (operands) and [immediate]. While code runs an NPC is a handle; variables hold its id.
// clang-format off
enum class Op : std::uint8_t {
  Constant,  // [bits]
  Local,     // [local]
  SetLocal,  // (value) [local]
  Sequence,  // (steps...), worth its last
  If,        // (condition, then, else)
  While,     // (condition, body)
  CountTurns,  // (first, last, step): how many a loop is to take, which count toward kMaxLoopTurns

  Self, Sender, EventValue, Time,
  ToId,            // (npc)
  ToNpc,           // (id): nil once that NPC is gone
  PlaceOrNowhere,  // (npc) [kIsGoal, or 0]
  Var,             // [column]
  SetVar,          // (value) [column]
  Column,          // (npc) [column], one of those before kFirstVarColumn
  Field,           // (npc): the variable `name`, in the column that `columns` gives for that NPC's machine
  Optional,        // (npc) [row of kStoredFields]
  SetOptional,     // (value) [row of kStoredFields]
  World,           // [variable]
  SetWorld,        // (value) [variable]
  AddWorld,        // (value) [variable]

  // A function has (its operands) and [its selector or machine], and a computed field (npc).
#define NPCSIM_OPCODE(op, ...) op,
  NPCSIM_OPERATORS(NPCSIM_OPCODE)
  NPCSIM_PURE_FUNCTIONS(NPCSIM_OPCODE)
  NPCSIM_NPC_FUNCTIONS(NPCSIM_OPCODE)
  NPCSIM_COMPUTED_FIELDS(NPCSIM_OPCODE)
#undef NPCSIM_OPCODE

  Call,    // (arguments...) [function]
  Unwrap,  // (dynamic) [Type]
  UnwrapPlace,  // (dynamic) [whether nil is kNowhere, or kIsGoal]
  UnwrapEnum,   // (dynamic) [enum]
  Text,    // `name`, as a dynamic value
  Truth,   // (dynamic)
  Same,    // (dynamic, dynamic)
  Wrap,    // (value) [Type]

  Return,  // (value), or none; in a tree only until its function is inlined

  // Only in bytecode.
  Copy, Jump, JumpIf, JumpUnless, Note,
};
// clang-format on

inline constexpr std::uint32_t kNoColumn = 0xFFFF'FFFF;
// Of a name that several enums have, until it meets a value of one.
inline constexpr std::uint32_t kSeveralEnums = 0xFFFF'FFFF;

struct Node {
  Op op = Op::Sequence;
  StaticType type = StaticType::Nothing;
  std::int64_t immediate = 0;
  std::vector<Node> operands;
  std::vector<Node> filter;       // none or one
  std::vector<Node> measure;      // none or one
  std::uint32_t candidate = 0;    // the local that those two know as `it`
  bool as_member = false;         // `measure` runs as each candidate, not as the asker
  bool everyone = false;          // the query takes in the asker too
  std::uint32_t enumeration = 0;  // an Enum's
  std::string name;               // a Field's, or a Text's
  std::vector<std::uint32_t> columns;
  std::size_t offset = 0;  // in the source text
  std::string label;       // its source text, if its value helps to explain a condition
};

}  // namespace npcsim::lang
