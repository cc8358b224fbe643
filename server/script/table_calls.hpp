// Lua's form of a row of lang::kBuiltins. Selectors and events are strings, an expression over the candidates is a
// function, and a function with a radius takes one more argument in place of `where`.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "lang/builtins.hpp"
#include "script/values.hpp"

namespace npcsim::script {

// Reads the arguments, calls the function and pushes its result.
int call_from_table(lua_State* lua, const lang::Builtin& builtin);

// For the functions whose form in Lua differs from their row.
sim::Actor& actor_for(lua_State* lua, std::uint64_t steps);
StateId check_selector(lua_State* lua, int index);
Fixed check_radius(lua_State* lua, int index);
Fixed optional_radius(lua_State* lua, int index);
bool has_condition(lua_State* lua, int index);

struct Candidate {
  std::int64_t squared_distance;
  NpcId id;
  sim::Slot slot;
  friend auto operator<=>(const Candidate&, const Candidate&) = default;
};

// A script's functions can count their own calls, so they meet candidates in a set order: the nearest first.
std::vector<Candidate> candidates_within(lua_State* lua, const sim::Selection& selection, Fixed radius);
bool meets(lua_State* lua, int condition, const Candidate& candidate);

}  // namespace npcsim::script
