// Which state and transition of a reloaded program each of the old one's has become.
#pragma once

#include <vector>

#include "program/program.hpp"

namespace npcsim::net {

// States are matched by name; transitions by their state, trigger, event and target, and then in order.
struct Renumbering {
  Renumbering(const program::Program& before, const program::Program& after);

  std::vector<StateId> states;            // kNoState for one that is gone
  std::vector<TransitionId> transitions;  // kNoTransition likewise
  bool changes_any = false;
};

}  // namespace npcsim::net
