// What a run is played by, and what enters it from outside.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "load/loader.hpp"
#include "program/program.hpp"
#include "sim/command.hpp"

namespace npcsim::replay {

// A bundle that shares its unchanged files with the one before it, so that a reload does not hold a large map twice.
struct SharedBundle {
  // Takes the earlier bundle's copy if that is the same.
  void add(const std::string& path, std::string content, const SharedBundle* earlier);
  bool has_same_content(const load::Bundle& bundle) const;
  operator load::Bundle() const;

  load::Request request;
  std::map<std::string, std::shared_ptr<const std::string>> files;
  std::size_t own_bytes = 0;  // of the files that it does not share
};

std::shared_ptr<const SharedBundle> share(load::Bundle bundle, const SharedBundle* earlier);

// A scenario's files, and the params changed since they were loaded.
struct Rules {
  std::shared_ptr<const SharedBundle> bundle;
  load::Settings params;  // each name once; they count after the bundle's own settings

  // Bundles are compared by address: each reload is a new one.
  friend bool operator==(const Rules&, const Rules&) = default;
};

struct CompiledRules {
  Rules rules;
  std::shared_ptr<const program::Program> program;
};

// Throws InputError. If `like` has the same bundle, its files are not read again.
CompiledRules compile(const Rules& rules, const CompiledRules& like = {}, load::MapMemory* memory = nullptr);

Rules with_param(Rules rules, const std::string& name, const std::string& value);

// What is applied before and at the start of one tick, in this order.
struct TickInputs {
  std::vector<Rules> rule_changes;
  std::vector<sim::Command> commands;

  bool empty() const { return rule_changes.empty() && commands.empty(); }
};

}  // namespace npcsim::replay
