// From a command's arguments to a map that no scenario names.
#pragma once

#include <string>

#include "cli/args/scenario_input.hpp"

namespace npcsim::cli {

// Whether an argument that may be a map or a scenario is the latter.
bool names_scenario(const std::string& argument);

void log_walls_taken(const program::Scenario& scenario);

// A scenario with nothing but the map, read by the newest rules unless the options say otherwise.
// Logs the warnings. Throws InputError.
load::Loaded load_bare_map(const std::string& path, const ScenarioOptions& options);

}  // namespace npcsim::cli
