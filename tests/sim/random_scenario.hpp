// Seeded random scenarios and commands, which between them use the whole vocabulary but for scripts.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/hash.hpp"
#include "program/program.hpp"
#include "sim/command.hpp"

namespace npcsim::sim::test {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}

  template <class Integer>
  Integer below(Integer bound) {
    state_ = combine(state_, 1);
    return static_cast<Integer>(draw_below(state_, static_cast<std::uint64_t>(bound)));
  }
  bool one_in(int cases) { return below(cases) == 0; }
  const std::string& pick(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }

 private:
  std::uint64_t state_;
};

struct ScenarioShape {
  Cell map{24, 16};
  int wall_percent = 15;
  int npcs = 30;
  bool heaped = false;      // half of the NPCs start on one cell
  bool walks_only = false;  // nobody teleports or is carried
  bool has_bodies = false;
  bool faulty = false;  // its code may use nil, overflow and divide by zero
};

std::string random_scenario(Dice& dice, const ScenarioShape& shape);

// The same with a few timers, variables and states changed, as before a reload.
std::string edit_scenario(Dice& dice, std::string toml);

// For the next tick of such a scenario. Some name NPCs that are gone, or cells that are walls.
std::vector<Command> random_commands(Dice& dice, const program::Program& program, NpcId next_id);

}  // namespace npcsim::sim::test
