// What enters a run from outside.
#pragma once

#include <vector>

#include "replay/native_answers.hpp"
#include "save/rules.hpp"
#include "sim/command.hpp"

namespace npcsim::replay {

using save::compile;
using save::CompiledRules;
using save::Rules;
using save::share;
using save::SharedBundle;

// What is applied before and at the start of one tick, in this order, and what native functions gave meanwhile.
struct TickInputs {
  std::vector<Rules> rule_changes;
  std::vector<sim::Command> commands;
  std::vector<NativeAnswer> answers;

  bool empty() const { return rule_changes.empty() && commands.empty() && answers.empty(); }
};

}  // namespace npcsim::replay
