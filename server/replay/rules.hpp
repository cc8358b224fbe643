// What a run is played by, and what enters it from outside.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "load/loader.hpp"
#include "program/program.hpp"
#include "sim/command.hpp"

namespace npcsim::replay {

// A scenario's files, and the params changed since they were loaded.
struct Rules {
  std::shared_ptr<const load::Bundle> bundle;
  load::Settings params;  // each name once; they count after the bundle's own settings

  // Bundles are compared by address: each reload is a new one.
  friend bool operator==(const Rules&, const Rules&) = default;
};

struct CompiledRules {
  Rules rules;
  std::shared_ptr<const program::Program> program;
};

// Throws InputError. If `like` has the same bundle, its files are not read again.
CompiledRules compile(const Rules& rules, const CompiledRules& like = {});

Rules with_param(Rules rules, const std::string& name, const std::string& value);

// What is applied before and at the start of one tick, in this order.
struct TickInputs {
  std::vector<Rules> rule_changes;
  std::vector<sim::Command> commands;

  bool empty() const { return rule_changes.empty() && commands.empty(); }
};

}  // namespace npcsim::replay
