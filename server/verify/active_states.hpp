// An NPC's state as reports spell it.
#pragma once

#include <string>

#include "sim/world.hpp"

namespace npcsim::verify {

// The `name` of the innermost state of each region, with a space between. `index` is the NPC's place in `npcs()`.
inline std::string spell_states(const sim::World& world, std::size_t index, std::string fsm::StateRow::* name) {
  std::string text;
  world.for_each_innermost(index, [&](StateId state) {
    if (!text.empty()) text += ' ';
    text += world.program()->table().state(state).*name;
  });
  return text;
}

}  // namespace npcsim::verify
