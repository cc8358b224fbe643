// The rehearsal of a search must take the path that Lua takes, or it would count the wrong work.
#include "script/pattern_cost.hpp"

#include <gtest/gtest.h>

#include <array>
#include <memory>
#include <random>
#include <string>

#include "script/lua_api.hpp"

namespace npcsim::script {
namespace {

TEST(PatternCost, FindsAsManyMatchesAsLuaDoes) {
  constexpr std::array kPieces{"a", "b", ".", "%a", "%A", "[ab]", "[^a]", "[a-c]", "[%d(]", "*",    "+",     "-",
                               "?", "(", ")", "()", "%1", "^",    "$",    "%(",    "%b()",  "%baa", "%f[a]", "[]]"};
  constexpr std::string_view kLetters = "aaabc1()]";
  const std::unique_ptr<lua_State, void (*)(lua_State*)> state(luaL_newstate(), lua_close);
  lua_State* const lua = state.get();
  luaopen_string(lua);
  std::mt19937 random(1);
  int matched = 0;
  for (int trial = 0; trial < 20'000; ++trial, lua_settop(lua, 1)) {
    std::string text;
    std::string pattern;
    for (auto left = random() % 12; left > 0; --left) text += kLetters[random() % kLetters.size()];
    for (auto left = random() % 6; left > 0; --left) pattern += kPieces[random() % kPieces.size()];
    const PatternCost cost = pattern_cost(text, 0, pattern, Search::Replace, 100'000);

    lua_getfield(lua, 1, "gsub");
    for (const char* argument : {text.c_str(), pattern.c_str(), ""}) lua_pushstring(lua, argument);
    if (lua_pcall(lua, 3, 2, 0) != LUA_OK) continue;
    ASSERT_EQ(cost.matches, lua_tointeger(lua, -1)) << text << " with " << pattern;
    matched += static_cast<int>(cost.matches > 0);
  }
  EXPECT_GT(matched, 2000);
}

TEST(PatternCost, AnOrdinarySearchIsCheapAndABacktrackingOneIsCutShort) {
  const std::string text(1000, 'a');
  EXPECT_LT(pattern_cost(text, 0, "%a+", Search::First, 1'000'000).steps, 2000U);
  const std::uint64_t steps = pattern_cost(text, 0, "a*a*a*a*b", Search::First, 1'000'000).steps;
  EXPECT_GT(steps, 1'000'000U);
  EXPECT_LT(steps, 1'001'000U);
}

}  // namespace
}  // namespace npcsim::script
