// The names that a scenario gives to its code, and what its code does with them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "core/geometry.hpp"
#include "core/source.hpp"
#include "core/value.hpp"
#include "fsm/table.hpp"
#include "lang/fields.hpp"
#include "lang/functions.hpp"
#include "lang/named_list.hpp"
#include "lang/tree.hpp"

namespace npcsim::lang {

struct Name {
  std::string name;
};

// A param or place with its value, a world variable with its first value, or an NPC's variable with its type.
struct Symbol {
  std::string name;
  Value value;
  Location where;
  std::uint32_t enumeration = 0;  // of an Enum
};

struct Enumeration {
  std::string name;
  std::vector<std::string> values;
  std::unordered_set<std::int64_t> bits;  // of those

  bool has(std::int64_t value) const { return bits.contains(value); }
};

// A named cell, area or line, as a value.
struct Area {
  CellBox cells;
  Point centre;                   // of its middle cell
  std::span<const Point> points;  // a line's, in the scenario's map
};

struct Symbols {
  fsm::Table table;
  NamedList<Symbol> params;
  NamedList<Symbol> world;
  NamedList<Symbol> places;
  std::vector<CellBox> place_cells;                     // for each of `places`
  std::set<std::string, std::less<>> ambiguous_places;  // names that several objects share; not in `places`
  std::vector<NamedList<Symbol>> vars;                  // by machine; the nth lives in column kFirstVarColumn + n
  NamedList<Name> externals;                            // Lua and native functions
  UserFunctions functions;
  NamedList<Enumeration> enums;
  std::map<std::string, std::vector<std::uint32_t>, std::less<>> enums_of_name;  // those that have each bare value
  std::unordered_map<std::int64_t, std::string> enum_names;                      // by bits
  std::vector<std::vector<StateId>> heirs;  // by state: the same one in each machine that extends its own
  bool lacks_map = false;                   // its error is reported already, so its places are not known

  std::uint32_t terrain_enum = 0;
  std::uint32_t area_enum = 0;
  std::vector<std::int64_t> terrain_bits;  // by the terrain's number
  std::unordered_map<std::int64_t, Area> areas;

  // Both give its bits.
  std::int64_t add_enum_value(std::uint32_t enumeration, std::string_view name);
  std::int64_t add_area(std::string_view name, CellBox cells, std::span<const Point> points);
  const Area& area(std::int64_t bits) const { return areas.at(bits); }

  // With its name, if it is an Enum.
  Value value_of(Type type, std::int64_t bits) const {
    return type == Type::Enum ? Value{type, bits, name_of(bits)} : Value{type, bits};
  }
  std::string name_of(std::int64_t enum_bits) const;
  // "a value of the enum 'job' (farmer, hauler)"
  std::string describe_enum(std::uint32_t enumeration) const;

  // A selector's state, or kAnyState. Inside a machine its own states come first.
  std::optional<StateId> find_selector(std::string_view name, std::optional<std::size_t> machine) const;
  // "no machine or state is called 'x'; did you mean 'y'?"
  std::string unknown_selector(std::string_view name, std::optional<std::size_t> machine) const;
  // Why `places` lacks this name.
  std::string unknown_place(std::string_view name) const;
};

struct NameUsage {
  struct Sending {
    EventId event = kNoEvent;
    Location where;
    StateId receivers = kAnyState;  // a state of their machine, where that is known
  };

  // A call whose argument, if it has one, is known at load.
  struct ConstantCall {
    Op op = Op::GoTo;
    std::int64_t argument = 0;
    Location where;
    std::optional<std::size_t> machine;  // whose code it is
  };

  NamedList<Name> events;  // by EventId: the table's, then those that nothing answers
  std::vector<Sending> sendings;
  std::vector<ConstantCall> constant_calls;                    // of go_to, chance and stuck
  std::set<std::pair<std::size_t, std::uint32_t>> vars_read;   // machine and column
  std::set<std::uint32_t> shared_columns;                      // read from another NPC while a tick runs
  std::set<std::pair<std::size_t, Op>> calls;                  // by each machine's own code
  std::set<std::pair<std::size_t, std::uint32_t>> fields_set;  // machine and row of kStoredFields
  // The machines whose `facing` is read. kAnyState stands for an NPC whose machine cannot be told.
  std::set<std::size_t> facings_read;
  bool reads_velocity = false;
  std::set<std::uint32_t> world_read;
  std::set<std::uint32_t> params_read;
  std::set<std::string, std::less<>> functions_called;  // of [functions]
  std::set<StateId> spawned;                            // by `spawn()`
  NamedList<Name> emitted;
  std::vector<Diagnostic> warnings;
  std::vector<Diagnostic> warnings_for_crowds;
  std::size_t inlined = 0;  // see kMaxInlinedInScenario

  EventId note_sending(const std::string& event, const Location& where, StateId receivers);
};

}  // namespace npcsim::lang
