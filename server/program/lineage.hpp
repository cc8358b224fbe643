// What the machines of a program have from those that they extend.
#pragma once

#include <optional>
#include <vector>

#include "program/program.hpp"

namespace npcsim::program {

bool is_same_place(const Location& a, const Location& b);

// The machine that this one extends.
std::optional<std::size_t> base_machine(const Program& program, std::size_t machine);

// For each state, the one with its path in the machine that its own extends, or kNoState.
std::vector<StateId> base_states(const Program& program);

// For each transition, the one of that machine of which it is a copy, or kNoTransition.
std::vector<TransitionId> base_transitions(const Program& program);

}  // namespace npcsim::program
