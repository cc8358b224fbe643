// Bodies to and from the form in which they are saved and hashed.
#pragma once

#include "sim/engine/engine.hpp"

namespace npcsim::sim {

// For an NPC that has a body.
BodyRecord record_of_body(const Engine& engine, Slot slot);
// Throws InputError.
void check_bodies(const program::Program& program, const WorldState& state);
// Once the NPCs stand again.
void restore_bodies(Engine& engine, const WorldState& state);

}  // namespace npcsim::sim
