#include "lang/advice.hpp"

#include <fmt/core.h>

#include <initializer_list>

namespace npcsim::lang {
namespace {

struct Advice {
  std::string_view words;  // with spaces between them
  std::string_view text;
};

std::string look_up(std::string_view word, std::initializer_list<Advice> table) {
  for (const auto& [words, text] : table) {
    if (fmt::format(" {} ", words).find(fmt::format(" {} ", word)) != std::string::npos)
      return fmt::format("; {}", text);
  }
  return {};
}

}  // namespace

std::string advice_on_character(std::string_view stray) {
  return look_up(stray, {{"& | !", "write and, or, not"},
                         {"#", "a comment in code starts with --"},
                         {"[", "code has no lists, and a cell is written cell(x, y)"},
                         {"{", "code has no tables, and a choice is written if ... then ... end"},
                         {"^", "multiply instead, or call a Lua function"}});
}

std::string advice_on_name(std::string_view unknown) {
  return look_up(unknown, {{"None null NULL", "write nil"},
                           {"this me", "write self"},
                           {"state", "test for a state with is(npc, STATE)"},
                           {"params vars", "these go by their bare names"}});
}

std::string advice_on_function(std::string_view unknown) {
  return look_up(unknown, {{"set_state change_state transition", "a state is left by its 'next', 'on' or 'after'"},
                           {"wait sleep delay", "code never waits, so give the state an 'after'"},
                           {"print log", "a Lua function can print, and the viewer shows every variable"},
                           {"atan atan2", "write angle(point(x, y))"},
                           {"normalize normalise normalized unit", "write direction(angle(p))"},
                           {"ceil", "write -floor(-a)"},
                           {"all", "only Lua has lists; code has count, sum, least and broadcast"},
                           {"pow exp tan", "a Lua function can work that out"}});
}

std::string advice_on_arguments(std::string_view function) {
  return look_up(
      function,
      {{"go_to flee sees", "a cell is written cell(x, y)"},
       {"distance",
        "it measures from this NPC; between two places it is length(a - b), and a cell is written cell(x, y)"},
       {"random", "a whole number from 1 to 6 is floor(random(1, 7))"},
       {"broadcast", "a radius larger than the map reaches everyone"}});
}

}  // namespace npcsim::lang
