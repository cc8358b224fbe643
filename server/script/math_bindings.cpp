// The parts of `math` that would otherwise differ between runs or CPUs.
#include "script/bindings.hpp"
#include "script/portable_math.hpp"
#include "script/values.hpp"

namespace npcsim::script {
namespace {

constexpr std::uint64_t kStepsOfSeries = 10;

int push_series_result(lua_State* lua, double result) {
  Sandbox::of(lua).charge(kStepsOfSeries);
  lua_pushnumber(lua, result);
  return 1;
}

template <double (*Function)(double)>
int of_one_number(lua_State* lua) {
  return push_series_result(lua, Function(luaL_checknumber(lua, 1)));
}

int arctangent(lua_State* lua) {
  const double y = luaL_checknumber(lua, 1);
  return push_series_result(lua, portable::atan2(y, luaL_optnumber(lua, 2, 1)));
}

int logarithm(lua_State* lua) {
  const double x = luaL_checknumber(lua, 1);
  return push_series_result(lua,
                            lua_isnoneornil(lua, 2) ? portable::log(x) : portable::log(x, luaL_checknumber(lua, 2)));
}

int math_random(lua_State* lua) {
  const int given = lua_gettop(lua);
  luaL_argcheck(lua, given <= 2, 3, "at most two arguments expected");
  const std::uint64_t bits = actor_of(lua).random_bits();
  if (given == 0) {
    lua_pushnumber(lua, static_cast<double>(bits >> 11) * 0x1p-53);
    return 1;
  }
  const lua_Integer lowest = given == 2 ? luaL_checkinteger(lua, 1) : 1;
  const lua_Integer highest = luaL_checkinteger(lua, given);
  const bool any_integer = given == 1 && highest == 0;
  luaL_argcheck(lua, any_integer || lowest <= highest, given, "interval is empty");
  const std::uint64_t choices = static_cast<std::uint64_t>(highest) - static_cast<std::uint64_t>(lowest) + 1;
  const std::uint64_t offset = choices == 0 ? bits : draw_below(bits, choices);
  const std::uint64_t chosen = static_cast<std::uint64_t>(lowest) + offset;
  lua_pushinteger(lua, static_cast<lua_Integer>(chosen));
  return 1;
}

double check_operand(lua_State* lua, int index) {
  if (lua_isnumber(lua, index) == 0)
    luaL_error(lua, "attempt to perform arithmetic on a %s value", luaL_typename(lua, index));
  return lua_tonumber(lua, index);
}

// Booleans' `__pow`, which lua/operators.lua routes `#x` and `a ^ b` through.
int rewritten_operator(lua_State* lua) {
  double& exponent = Sandbox::of(lua).call().exponent;
  if (!lua_isboolean(lua, 1)) return push_series_result(lua, portable::pow(check_operand(lua, 1), exponent));
  if (lua_toboolean(lua, 1) == 0) return push_length(lua, 2);
  exponent = check_operand(lua, 2);
  return push_boolean(lua, true);
}

}  // namespace

void add_math(lua_State* lua) {
  add_functions(lua, {{"rewritten_operator", rewritten_operator}});
  add_table(lua, "math",
            {{"sin", of_one_number<portable::sin>},
             {"cos", of_one_number<portable::cos>},
             {"tan", of_one_number<portable::tan>},
             {"asin", of_one_number<portable::asin>},
             {"acos", of_one_number<portable::acos>},
             {"exp", of_one_number<portable::exp>},
             {"atan", arctangent},
             {"log", logarithm},
             {"random", bound<math_random>}});
}

}  // namespace npcsim::script
