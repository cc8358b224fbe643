// Making points, and their two fields. Their arithmetic is in lua/points.lua.
#include "script/points.hpp"

#include <fmt/core.h>

#include <new>

#include "script/bindings.hpp"
#include "script/values.hpp"

namespace npcsim::script {
namespace {

int make_point(lua_State* lua) {
  if (lua_gettop(lua) == 0) return push_lua_point(lua, 0, 0);
  if (lua_type(lua, 1) != LUA_TNUMBER || lua_type(lua, 2) != LUA_TNUMBER) throw InputError("a point needs two numbers");
  return push_lua_point(lua, lua_tonumber(lua, 1), lua_tonumber(lua, 2));
}

double& coordinate(lua_State* lua) {
  LuaPoint& point = *lua_point_at(lua, 1);
  const std::string_view name = check_text(lua, 2);
  if (name != "x" && name != "y") throw InputError(fmt::format("a point has only 'x' and 'y', and no '{}'", name));
  return name == "x" ? point.x : point.y;
}

// A whole number is an integer, like all that come from the world.
int read_coordinate(lua_State* lua) {
  const double number = coordinate(lua);
  if (lua_Integer whole = 0; lua_numbertointeger(number, &whole) && static_cast<double>(whole) == number) {
    lua_pushinteger(lua, whole);
  } else {
    lua_pushnumber(lua, number);
  }
  return 1;
}

int write_coordinate(lua_State* lua) {
  if (Sandbox::of(lua).outlasts_call(lua_point_at(lua, 1)->serial)) {
    throw InputError(
        fmt::format("a point made when the file loaded is shared by all NPCs, and cannot change; {}", kStateAdvice));
  }
  if (lua_type(lua, 3) != LUA_TNUMBER) throw InputError("a point needs two numbers");
  coordinate(lua) = lua_tonumber(lua, 3);
  return 0;
}

}  // namespace

int push_lua_point(lua_State* lua, double x, double y) {
  Sandbox& sandbox = Sandbox::of(lua);
  new (lua_newuserdatauv(lua, sizeof(LuaPoint), 0)) LuaPoint{x, y, sandbox.take_serial()};
  lua_rawgeti(lua, LUA_REGISTRYINDEX, sandbox.point_metatable);
  lua_setmetatable(lua, -2);
  return 1;
}

void add_points(lua_State* lua) {
  add_functions(lua, {{"vec2", bound<make_point>}});
  add_table(lua, "point_metatable", {{"__index", bound<read_coordinate>}, {"__newindex", bound<write_coordinate>}});
  lua_getfield(lua, -1, "point_metatable");
  Sandbox::of(lua).point_metatable = luaL_ref(lua, LUA_REGISTRYINDEX);
}

}  // namespace npcsim::script
