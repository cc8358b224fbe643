// A world to and from its WorldState, and on to new rules.
#pragma once

#include <memory>

#include "sim/engine.hpp"

namespace npcsim::sim {

WorldState save_state(const Engine& engine);
// Throws InputError unless a run of this program could be in this state, as far as safety depends on it.
void check_state(const program::Program& program, const WorldState& state);
void restore_state(Engine& engine, std::shared_ptr<const program::Program> program, const WorldState& state);
// reloading.cpp
void reload_rules(Engine& engine, std::shared_ptr<const program::Program> program);

}  // namespace npcsim::sim
