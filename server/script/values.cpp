#include "script/values.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <optional>

#include "lang/arithmetic.hpp"
#include "script/points.hpp"
#include "script/sandbox.hpp"

namespace npcsim::script {
namespace {

int push_quotient(lua_State* lua, std::int64_t dividend, std::int64_t divisor) {
  if (dividend % divisor == 0) {
    lua_pushinteger(lua, dividend / divisor);
  } else {
    lua_pushnumber(lua, static_cast<double>(dividend) / static_cast<double>(divisor));
  }
  return 1;
}

[[noreturn]] void throw_out_of_range(double number) {
  throw InputError(std::isnan(number) ? "NaN is not a number that the world can hold"
                                      : fmt::format("{} is too large a number for the world to hold", number));
}

Fixed rounded(double number) {
  const std::optional<Fixed> nearest = fixed_from_double(number);
  if (!nearest) throw_out_of_range(number);
  return *nearest;
}

Fixed number_at(lua_State* lua, int index) { return rounded(lua_tonumber(lua, index)); }

Micros duration_at(lua_State* lua, int index) {
  const double seconds = lua_tonumber(lua, index);
  const double micros = std::round(seconds * kMicrosPerSecond);
  if (std::isnan(micros) || std::fabs(micros) >= 0x1p63) throw_out_of_range(seconds);
  return static_cast<Micros>(micros);
}

std::optional<Point> point_at(lua_State* lua, int index) {
  if (const LuaPoint* given = lua_point_at(lua, index)) return lang::make_point(rounded(given->x), rounded(given->y));
  if (!lua_istable(lua, index)) return std::nullopt;
  const bool has_x = lua_getfield(lua, index, "x") == LUA_TNUMBER;
  const bool has_y = lua_getfield(lua, index, "y") == LUA_TNUMBER;
  std::optional<Point> point;
  if (has_x && has_y) point = lang::make_point(number_at(lua, -2), number_at(lua, -1));
  lua_pop(lua, 2);
  return point;
}

std::optional<Value> value_at(lua_State* lua, int index) {
  switch (lua_type(lua, index)) {
    case LUA_TNIL: return Value::nil();
    case LUA_TBOOLEAN: return Value::boolean(lua_toboolean(lua, index) != 0);
    case LUA_TNUMBER: return Value::number(number_at(lua, index));
    case LUA_TLIGHTUSERDATA: return Value::npc(id_at(lua, index));
    case LUA_TSTRING: return Value::named(check_text(lua, index));
    default: break;
  }
  const std::optional<Point> point = point_at(lua, index);
  return point ? std::optional(Value::point(*point)) : std::nullopt;
}

std::string kind_at(lua_State* lua, int index) {
  if (lua_isnil(lua, index)) return "nil";
  if (lua_point_at(lua, index) != nullptr) return "a point";
  return lua_islightuserdata(lua, index) ? "an NPC" : fmt::format("a {}", luaL_typename(lua, index));
}

}  // namespace

sim::Actor& actor_of(lua_State* lua) {
  sim::Actor* const actor = Sandbox::of(lua).call().actor;
  if (actor == nullptr) throw InputError("there is no world yet while the file loads; do this inside a function");
  return *actor;
}

int push_boolean(lua_State* lua, bool truth) {
  lua_pushboolean(lua, static_cast<int>(truth));
  return 1;
}

int push_number(lua_State* lua, Fixed number) { return push_quotient(lua, number, kOne); }

int push_point(lua_State* lua, Point point) { return push_lua_point(lua, to_double(point.x), to_double(point.y)); }

int push_npc(lua_State* lua, NpcId id) {
  if (id == kNoNpc) {
    lua_pushnil(lua);
  } else {
    lua_pushlightuserdata(lua, std::bit_cast<void*>(std::uintptr_t{id}));
  }
  return 1;
}

int push_value(lua_State* lua, const Value& value) {
  switch (value.type) {
    case Type::Number: return push_number(lua, value.bits);
    case Type::Duration: return push_quotient(lua, value.bits, kMicrosPerSecond);
    case Type::Boolean: return push_boolean(lua, value.bits != 0);
    case Type::Point: return push_point(lua, unpack_point(value.bits));
    case Type::Enum: lua_pushlstring(lua, value.name.data(), value.name.size()); return 1;
    case Type::Npc: break;
  }
  const auto id = static_cast<NpcId>(value.bits);
  return push_npc(lua, value.is_nil() || actor_of(lua).find(id) == sim::kNil ? kNoNpc : id);
}

NpcId id_at(lua_State* lua, int index) {
  return static_cast<NpcId>(std::bit_cast<std::uintptr_t>(lua_touserdata(lua, index)));
}

std::string_view check_text(lua_State* lua, int index) {
  luaL_checktype(lua, index, LUA_TSTRING);
  std::size_t size = 0;
  const char* const text = lua_tolstring(lua, index, &size);
  return {text, size};
}

Fixed check_number(lua_State* lua, int index) {
  luaL_checktype(lua, index, LUA_TNUMBER);
  return number_at(lua, index);
}

sim::Slot check_npc(lua_State* lua, int index) {
  luaL_argexpected(lua, lua_islightuserdata(lua, index), index, "NPC");
  const sim::Actor& actor = actor_of(lua);
  const NpcId id = id_at(lua, index);
  return id == Sandbox::of(lua).call().self ? actor.self() : actor.find(id);
}

sim::Slot check_npc_or_nil(lua_State* lua, int index) {
  return lua_isnil(lua, index) ? sim::kNil : check_npc(lua, index);
}

Point check_place(lua_State* lua, int index) {
  if (lua_islightuserdata(lua, index)) return actor_of(lua).place_of(check_npc(lua, index));
  const std::optional<Point> point = point_at(lua, index);
  luaL_argexpected(lua, point.has_value(), index, "point or NPC");
  return point.value_or(lang::kNowhere);
}

Point check_place_or_nil(lua_State* lua, int index) {
  return lua_isnil(lua, index) ? lang::kNowhere : check_place(lua, index);
}

std::int64_t to_variable(lua_State* lua, int index, Type type, std::uint32_t enumeration, std::string_view name) {
  if (type == Type::Duration && lua_type(lua, index) == LUA_TNUMBER) return duration_at(lua, index);
  const std::optional<Value> value = value_at(lua, index);
  if (type == Type::Enum) {
    const lang::Symbols& symbols = actor_of(lua).program().symbols;
    const bool is_text = value && value->type == type;
    if (is_text && symbols.enums[enumeration].has(value->bits)) return value->bits;
    throw InputError(fmt::format("'{}' holds {}, not {}", name, symbols.describe_enum(enumeration),
                                 is_text ? "'" + value->name + "'" : kind_at(lua, index)));
  }
  if (value && value->type == type) return value->bits;
  throw InputError(fmt::format("'{}' holds {}, not {}", name,
                               type == Type::Duration ? "a number of seconds" : describe(type), kind_at(lua, index)));
}

Value to_argument(lua_State* lua, int index) {
  if (const std::optional<Value> value = value_at(lua, index)) return *value;
  throw InputError(fmt::format("argument {} may be a number, a boolean, a point, an NPC, a name or nil, not {}", index,
                               kind_at(lua, index)));
}

Value to_result(lua_State* lua, int index) {
  if (const std::optional<Value> value = value_at(lua, index)) return *value;
  throw InputError(
      fmt::format("a function can give a code block a number, a boolean, a point, an NPC, a name or nil, not {}",
                  kind_at(lua, index)));
}

}  // namespace npcsim::script
