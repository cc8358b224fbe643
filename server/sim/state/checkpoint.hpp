// A world to and from its WorldState, and on to new rules.
#pragma once

#include <memory>

#include "sim/engine/engine.hpp"

namespace npcsim::sim {

// Fills in `flipped_walls` and `changed_terrain` alone.
void save_ground(const Engine& engine, WorldState& state);
WorldState save_state(const Engine& engine);
// Throws InputError unless a run of this program could be in this state, as far as safety depends on it.
void check_state(const program::Program& program, const WorldState& state);
// Release 1.0 saved no optional columns, and a script of its time may mention a name that now adds some.
std::optional<WorldState> with_optional_columns(const program::Program& program, const WorldState& state);
void restore_state(Engine& engine, std::shared_ptr<const program::Program> program, const WorldState& state);
// reloading.cpp
void reload_rules(Engine& engine, std::shared_ptr<const program::Program> program);

}  // namespace npcsim::sim
