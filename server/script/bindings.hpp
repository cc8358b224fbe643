// The parts of the library that are written in C++. Each adds its entries to the table on top of the stack.
#pragma once

#include <initializer_list>

#include "lang/builtins.hpp"
#include "program/program.hpp"
#include "script/lua_api.hpp"
#include "script/sandbox.hpp"

namespace npcsim::script {

inline constexpr auto kStepsToQueue = static_cast<std::uint64_t>(lang::LuaCost::Queue);
inline constexpr auto kStepsToLook = static_cast<std::uint64_t>(lang::LuaCost::Look);
inline constexpr auto kStepsToSearch = static_cast<std::uint64_t>(lang::LuaCost::Search);

inline constexpr const char* kStateAdvice = "keep lasting state in the machine's vars (self.NAME) or in world";

void add_primitives(lua_State* lua);  // what the repeatable `pairs`, `#` and string functions are made of
void add_math(lua_State* lua);        // `math`, and the `^` operator
void add_points(lua_State* lua);      // `vec2`
void add_fields(lua_State* lua);      // NPCs' fields, `world`, `params` and bare names
void add_classic(lua_State* lua);     // the hottest of the classic calls
void add_vocabulary(lua_State* lua);  // `vocabulary`, and `later_vocabulary`, which users' names hide

// A native function, or else an entry of [functions]. Gives whether the scenario has one of that name.
bool push_scenario_function(lua_State* lua, const program::Program& program, std::string_view name);

// As `#` does, but the same for any two tables with the same contents, holes or not.
int push_length(lua_State* lua, int index);

// A function that may throw InputError, in the form that Lua can call.
template <lua_CFunction Function>
int bound(lua_State* lua) {
  return translating_exceptions(lua, [lua] { return Function(lua); });
}

inline void add_functions(lua_State* lua, std::initializer_list<luaL_Reg> functions) {
  for (const luaL_Reg& function : functions) {
    lua_pushcfunction(lua, function.func);
    lua_setfield(lua, -2, function.name);
  }
}

inline void add_table(lua_State* lua, const char* name, std::initializer_list<luaL_Reg> functions) {
  lua_newtable(lua);
  add_functions(lua, functions);
  lua_setfield(lua, -2, name);
}

}  // namespace npcsim::script
