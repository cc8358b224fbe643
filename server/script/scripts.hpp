// Joins Lua files to a scenario.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "core/source.hpp"
#include "program/scenario.hpp"

namespace npcsim::script {

struct Script {
  std::shared_ptr<const SourceFile> file;
  // The machine whose states are its global functions. Without one, code blocks and other scripts may call them.
  std::optional<std::size_t> machine;
};

// Runs the files' top levels, and adds their functions and states, the classic calls and `world.catcher`.
// Call it once, after `world` and any native functions are in place, with the machines' scripts last.
// Throws InputError.
void attach_scripts(program::Scenario& scenario, std::vector<Script> scripts);

}  // namespace npcsim::script
