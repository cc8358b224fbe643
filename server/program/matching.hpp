// Which states and transitions of an edited program are the same as before, for a reload.
#pragma once

#include <vector>

#include "program/program.hpp"

namespace npcsim::program {

// For each state of `to`, the one in `from` with its name, or kNoState.
std::vector<StateId> match_states(const Program& from, const Program& to);

// For each transition of `to`, its counterpart in `from`, or kNoTransition. Counterparts have the same state and
// trigger, and timers the same delay. Among those, the most alike pair up first, and then the earliest.
std::vector<TransitionId> match_transitions(const Program& from, const Program& to);

}  // namespace npcsim::program
