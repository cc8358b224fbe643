// Points in Lua. A crowd makes them at every think, and a userdata takes a third of the time that a table does.
#pragma once

#include <cstdint>

#include "script/lua_api.hpp"

namespace npcsim::script {

// In cells, and not yet rounded to what the world can hold.
struct LuaPoint {
  double x = 0;
  double y = 0;
  std::uint64_t serial = 0;  // see Sandbox::serial_of
};

// Gives 1, the number of values that it pushed.
int push_lua_point(lua_State* lua, double x, double y);

// Null for any other value. No other userdata of the library has this size.
inline LuaPoint* lua_point_at(lua_State* lua, int index) {
  const bool is_point = lua_type(lua, index) == LUA_TUSERDATA && lua_rawlen(lua, index) == sizeof(LuaPoint);
  return is_point ? static_cast<LuaPoint*>(lua_touserdata(lua, index)) : nullptr;
}

}  // namespace npcsim::script
