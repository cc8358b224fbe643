// What can be learnt of Lua scripts from their text: the names in them, and the states and events that they spell out.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "program/scenario.hpp"

namespace npcsim::inspect {

// A string written as the argument of a call.
struct LuaLiteral {
  std::string text;
  Location where;
  std::string own_move_of;  // the global function that gives this state or event to its own NPC, if one does
  std::string receivers;    // an event's selector, if it is spelt out in the call
};

struct LuaScan {
  std::set<std::string> names;
  std::set<std::string> bare_names;  // of those, the ones that somewhere follow no dot or colon
  std::set<std::string> strings;
  std::vector<LuaLiteral> states;  // given to `set_state` and `SetScriptName`
  std::vector<LuaLiteral> events;  // given to `raise`, `send` and `broadcast`
};

// The scripts have loaded, so they are free of syntax errors.
LuaScan scan_scripts(const program::Scenario& scenario);

}  // namespace npcsim::inspect
