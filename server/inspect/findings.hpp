// What the parts of `find_warnings` share. What a script will do cannot be foreseen, so whatever it mentions by name
// counts as used. An inherited text is a mistake only if it is one in every machine that has it.
#pragma once

#include <string>
#include <vector>

#include "inspect/lua_scan.hpp"
#include "program/program.hpp"

namespace npcsim::inspect {

struct Findings {
  // The message gets the other place too, for text in a function or from another machine.
  void warn(const Location& where, std::string message);

  bool scripts_quote(const std::string& text) const { return scripts.strings.contains(text); }
  bool scripts_mention(const std::string& name) const { return scripts.names.contains(name) || scripts_quote(name); }

  const program::Program& program;
  LuaScan scripts;
  std::vector<Diagnostic> warnings{};
};

// The place as the machine that wrote it has it.
Location without_inheritance(Location where);

// warn_flow.cpp: transitions that are never taken, and states that are never reached.
void warn_of_dead_ends(Findings& findings);
// warn_calls.cpp: events, goals and claims that come to nothing.
void warn_of_idle_calls(Findings& findings);
// warn_stale.cpp: variables that are set for an event's receiver, who cannot see them yet.
void warn_of_stale_reads(Findings& findings);
// warn_names.cpp: names that are unused, unknown or hidden.
void warn_of_names(Findings& findings);

}  // namespace npcsim::inspect
