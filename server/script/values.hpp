// Values on their way in and out of Lua. A duration is a number of seconds there, a point is a LuaPoint,
// and an NPC is its id in a light userdata, which costs no memory and compares by value.
#pragma once

#include <string_view>

#include "core/value.hpp"
#include "script/lua_api.hpp"
#include "sim/npc/actor.hpp"

namespace npcsim::script {

// Throws InputError while a file's top level runs.
sim::Actor& actor_of(lua_State* lua);

// Each of these gives 1, the number of values that it pushed.
int push_boolean(lua_State* lua, bool truth);
int push_number(lua_State* lua, Fixed number);
int push_point(lua_State* lua, Point point);
int push_npc(lua_State* lua, NpcId id);
int push_value(lua_State* lua, const Value& value);

NpcId id_at(lua_State* lua, int index);

// These read an argument, and raise a Lua error if it is of the wrong kind.
std::string_view check_text(lua_State* lua, int index);
Fixed check_number(lua_State* lua, int index);
sim::Slot check_npc(lua_State* lua, int index);
sim::Slot check_npc_or_nil(lua_State* lua, int index);
Point check_place(lua_State* lua, int index);
Point check_place_or_nil(lua_State* lua, int index);  // lang::kNowhere for nil

// Value::bits for the variable `name`, which holds a `type`.
std::int64_t to_variable(lua_State* lua, int index, Type type, std::uint32_t enumeration, std::string_view name);
// What a function gives back to a code block.
Value to_result(lua_State* lua, int index);
// What a script gives to a native function or an entry of [functions].
Value to_argument(lua_State* lua, int index);

}  // namespace npcsim::script
