// A scenario's `map`, `[terrain]` and `[places]`, with the request's own settings in their stead where it has them.
#pragma once

#include "load/files.hpp"
#include "load/loader.hpp"
#include "load/map_choice.hpp"
#include "load/sections.hpp"

namespace npcsim::load {

// Sets the scenario's map, by its rules, and adds to its warnings. Without a map, a scenario has a small open one.
// The map stays null if it cannot be read.
void read_map_section(const Sections& sections, const Request& request, Files& files, program::Scenario& scenario,
                      Diagnostics& errors);

// Puts what the request says of layers, walls and the level into `choice`. Throws InputError.
void apply_request(const Request& request, MapChoice& choice);

}  // namespace npcsim::load
