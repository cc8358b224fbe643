// What is legal in a scenario, but probably not meant.
#pragma once

#include <vector>

#include "core/error.hpp"
#include "program/program.hpp"

namespace npcsim::inspect {

// The loader's warnings, unreachable states, events that nothing answers, unused names and more, by file and line.
std::vector<Diagnostic> find_warnings(const program::Program& program);

}  // namespace npcsim::inspect
