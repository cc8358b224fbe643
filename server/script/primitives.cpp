// Small tools with which the modules in lua/ make Lua's own library repeatable, and charge for its work.
#include <algorithm>
#include <cmath>
#include <vector>

#include "script/bindings.hpp"
#include "script/pattern_cost.hpp"
#include "script/points.hpp"
#include "script/values.hpp"

namespace npcsim::script {
namespace {

constexpr std::size_t kBytesInStep = 16;

enum class KeyKind : std::uint8_t { Number, Text, Boolean, Npc, Object };

struct TableKey {
  KeyKind kind = KeyKind::Number;
  double number = 0;
  lua_Integer whole = 0;  // tells apart the integers that round to one double
  std::string_view text;
  lua_Integer position = 0;  // in the unsorted list
  friend auto operator<=>(const TableKey&, const TableKey&) = default;
};

bool has_serial(lua_State* lua, int index) {
  return lua_istable(lua, index) || (lua_isfunction(lua, index) && lua_iscfunction(lua, index) == 0);
}

lua_Integer serial_at(lua_State* lua, int index) {
  return static_cast<lua_Integer>(Sandbox::serial_of(lua_topointer(lua, index)));
}

TableKey key_on_top(lua_State* lua) {
  switch (lua_type(lua, -1)) {
    case LUA_TNUMBER: {
      const double number = lua_tonumber(lua, -1);
      return {KeyKind::Number, number, lua_isinteger(lua, -1) != 0 ? lua_tointeger(lua, -1) : 0};
    }
    case LUA_TSTRING: return {.kind = KeyKind::Text, .text = check_text(lua, -1)};
    case LUA_TBOOLEAN: return {.kind = KeyKind::Boolean, .whole = lua_toboolean(lua, -1)};
    case LUA_TLIGHTUSERDATA: return {.kind = KeyKind::Npc, .whole = id_at(lua, -1)};
    default: break;
  }
  if (const LuaPoint* point = lua_point_at(lua, -1)) {
    return {.kind = KeyKind::Object, .whole = static_cast<lua_Integer>(point->serial)};
  }
  if (!has_serial(lua, -1)) throw InputError("a table with a built-in value as a key has no repeatable order");
  return {.kind = KeyKind::Object, .whole = serial_at(lua, -1)};
}

// (table, also): a list of its keys, with `also` among them even if it is gone.
int sorted_keys(lua_State* lua) {
  lua_settop(lua, 2);
  lua_newtable(lua);
  std::vector<TableKey> keys;
  std::uint64_t steps = 0;
  const auto add_key_on_top = [&] {
    keys.push_back(key_on_top(lua));
    keys.back().position = static_cast<lua_Integer>(keys.size());
    steps += 10 + keys.back().text.size() / kBytesInStep;
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, 3, keys.back().position);
  };
  for (lua_pushnil(lua); lua_next(lua, 1) != 0; add_key_on_top()) lua_pop(lua, 1);
  if (!lua_isnil(lua, 2)) {
    luaL_argcheck(lua, lua_type(lua, 2) != LUA_TNUMBER || !std::isnan(lua_tonumber(lua, 2)), 2, "NaN is not a key");
    lua_pushvalue(lua, 2);
    const bool gone = lua_rawget(lua, 1) == LUA_TNIL;
    lua_pushvalue(lua, 2);
    if (gone) add_key_on_top();
  }
  Sandbox::of(lua).charge(steps);
  std::sort(keys.begin(), keys.end());

  lua_createtable(lua, static_cast<int>(keys.size()), 0);
  lua_Integer position = 0;
  for (const TableKey& key : keys) {
    lua_rawgeti(lua, 3, key.position);
    lua_rawseti(lua, -2, ++position);
  }
  return 1;
}

// Doubles the index until it finds a hole, then halves the gap, so that only the contents decide.
lua_Integer border_of(lua_State* lua, int index) {
  const auto is_filled = [&](lua_Integer position) {
    const bool filled = lua_rawgeti(lua, index, position) != LUA_TNIL;
    lua_pop(lua, 1);
    return filled;
  };
  lua_Integer filled = 0;
  lua_Integer hole = 1;
  for (; hole <= LUA_MAXINTEGER / 2 && is_filled(hole); hole *= 2) filled = hole;
  while (hole - filled > 1) {
    const lua_Integer middle = filled + (hole - filled) / 2;
    (is_filled(middle) ? filled : hole) = middle;
  }
  return filled;
}

int raw_length(lua_State* lua) {
  luaL_argexpected(lua, lua_istable(lua, 1) || lua_type(lua, 1) == LUA_TSTRING, 1, "table or string");
  lua_pushinteger(lua, lua_istable(lua, 1) ? border_of(lua, 1) : static_cast<lua_Integer>(lua_rawlen(lua, 1)));
  return 1;
}

int length(lua_State* lua) { return push_length(lua, 1); }

int serial(lua_State* lua) {
  if (!has_serial(lua, 1)) return 0;
  lua_pushinteger(lua, serial_at(lua, 1));
  return 1;
}

int charge(lua_State* lua) {
  const double steps = std::clamp(luaL_checknumber(lua, 1), 0.0, 2.0 * Sandbox::kMaxSteps);
  Sandbox::of(lua).charge(static_cast<std::uint64_t>(steps));
  return 0;
}

int leave_scratch(lua_State* lua) {
  Sandbox::of(lua).call().left_scratch = true;
  return 0;
}

std::string_view text_or_number_at(lua_State* lua, int index) {
  std::size_t size = 0;
  const char* const text = luaL_checklstring(lua, index, &size);
  return {text, size};
}

std::size_t start_of_search(lua_State* lua, std::size_t size) {
  const lua_Integer given = luaL_optinteger(lua, 3, 1);
  if (given > 0) return static_cast<std::size_t>(given - 1);
  const std::size_t from_end = 0 - static_cast<std::size_t>(given);
  return given == 0 || from_end > size ? 0 : size - from_end;
}

// Runs the C function that is the upvalue in this frame, so that its errors name it rightly.
int call_wrapped(lua_State* lua) { return lua_tocfunction(lua, lua_upvalueindex(1))(lua); }

template <Search Kind>
int call_search(lua_State* lua) {
  const std::string_view text = text_or_number_at(lua, 1);
  const std::string_view pattern = text_or_number_at(lua, 2);
  const std::size_t start = Kind == Search::Replace ? 0 : start_of_search(lua, text.size());
  const PatternCost cost = pattern_cost(text, start, pattern, Kind, Sandbox::kMaxSteps);
  const std::size_t replacement = Kind == Search::Replace && lua_type(lua, 3) == LUA_TSTRING ? lua_rawlen(lua, 3) : 0;
  Sandbox::of(lua).charge(cost.steps + cost.matches * replacement);
  return call_wrapped(lua);
}

int call_find(lua_State* lua) {
  if (lua_toboolean(lua, 4) == 0) return call_search<Search::First>(lua);
  const std::size_t size = text_or_number_at(lua, 1).size();
  const std::size_t start = std::min(start_of_search(lua, size), size);
  Sandbox::of(lua).charge((size - start) / kBytesInStep * (1 + text_or_number_at(lua, 2).size() / kBytesInStep));
  return call_wrapped(lua);
}

int call_reader(lua_State* lua) {
  if (lua_type(lua, 1) == LUA_TSTRING) Sandbox::of(lua).charge(lua_rawlen(lua, 1) / kBytesInStep);
  return call_wrapped(lua);
}

int call_spreader(lua_State* lua) {
  const int results = call_wrapped(lua);
  Sandbox::of(lua).charge(static_cast<std::uint64_t>(results));
  return results;
}

template <lua_CFunction Caller>
int wrap(lua_State* lua) {
  lua_pushcclosure(lua, bound<Caller>, 1);
  return 1;
}

}  // namespace

int push_length(lua_State* lua, int index) {
  if (lua_istable(lua, index) && luaL_getmetafield(lua, index, "__len") == LUA_TNIL) {
    lua_pushinteger(lua, border_of(lua, index));
  } else {
    lua_len(lua, index);
  }
  return 1;
}

void add_primitives(lua_State* lua) {
  add_functions(lua, {{"sorted_keys", bound<sorted_keys>},
                      {"raw_length", raw_length},
                      {"length", length},
                      {"serial", serial},
                      {"charge", charge},
                      {"leave_scratch", leave_scratch}});
  // Each takes a function of Lua's own library, and gives one that pays for its work.
  add_table(lua, "metered",
            {{"find", wrap<call_find>},
             {"match", wrap<call_search<Search::First>>},
             {"gsub", wrap<call_search<Search::Replace>>},
             {"gmatch", wrap<call_search<Search::Iterate>>},
             {"by_text", wrap<call_reader>},
             {"by_results", wrap<call_spreader>}});
}

}  // namespace npcsim::script
