#include "sim/spatial/membership.hpp"

namespace npcsim::sim {

std::vector<SelectedStates> states_selected_by(const program::Program& program, StateId selector) {
  if (selector == lang::kAnyState) return {{{0, kNoState}}};
  std::vector<StateId> states = program.symbols.heirs[selector];
  states.push_back(selector);
  std::ranges::sort(states);
  std::vector<SelectedStates> parts;
  parts.reserve(states.size());
  for (const StateId state : states) {
    const fsm::StateRow& row = program.table().state(state);
    const StateId root = program.table().root(row.machine);
    const fsm::StateRange inside{state, row.end};
    parts.push_back(row.region == 0 ? SelectedStates{.first_region = inside, .state = state}
                                    : SelectedStates{{root, program.table().state(root).end},
                                                     program.machine_of(state).state_column(row.region),
                                                     inside,
                                                     state});
  }
  return parts;
}

}  // namespace npcsim::sim
