// Whether a command makes sense, judged the same way when it is queued and when it is applied.
#pragma once

#include <optional>
#include <string>

#include "core/function_ref.hpp"
#include "nav/grid.hpp"
#include "program/program.hpp"
#include "sim/command.hpp"

namespace npcsim::sim {

// The world that a command will meet.
struct CommandSetting {
  const program::Program& program;
  const nav::Grid& map;                  // for its size
  FunctionRef<StateId(NpcId)> state_of;  // kNoState if there is no such NPC
  FunctionRef<bool(StateId, Cell)> can_stand;
};

// Why the command cannot be applied. Whether there is room for a spawn is left to the caller. See inputs.cpp.
std::optional<std::string> objection_to(const Command& command, const CommandSetting& setting);

}  // namespace npcsim::sim
