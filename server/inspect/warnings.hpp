// What is legal in a scenario, but probably not meant.
#pragma once

#include <vector>

#include "core/error.hpp"
#include "program/program.hpp"

namespace npcsim::inspect {

// Unreachable states, hidden transitions, events that nothing answers and unused variables, by file and line.
std::vector<Diagnostic> find_warnings(const program::Program& program);

}  // namespace npcsim::inspect
