// The worlds in which targets run what they have parsed.
#pragma once

#include <memory>

#include "load/loader.hpp"
#include "program/program.hpp"

namespace npcsim::fuzz {

// A small scenario with a name of every kind and type.
const load::Bundle& stage_bundle();
const std::shared_ptr<const program::Program>& stage_program();

// A scenario may rightly ask for millions of NPCs or cells, but running it would look like a hang.
bool is_small(const program::Program& compiled);

}  // namespace npcsim::fuzz
