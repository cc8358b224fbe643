// The options --trace and --transitions, and their CSV files.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/output.hpp"
#include "cli/usage.hpp"
#include "sim/world.hpp"

namespace npcsim::cli {

class Traces {
 public:
  void declare(Usage& usage);
  // Empty if not asked for. For transitions, the world must log them.
  const std::string& trace_path() const { return trace_path_; }
  const std::string& transitions_path() const { return transitions_path_; }

  void open();
  void add_tick(const sim::World& world);
  void commit();

 private:
  // A state's names as CSV fields.
  struct StateFields {
    std::string machine;
    std::string path;
  };

  void name_states(const std::shared_ptr<const program::Program>& program);
  void write_npcs(OutputFile& file, const sim::World& world) const;
  void write_transitions(OutputFile& file, const sim::World& world) const;

  std::string trace_path_;
  std::optional<Tick> trace_every_;
  std::string transitions_path_;

  std::optional<OutputFile> trace_;
  std::optional<OutputFile> transitions_;
  std::shared_ptr<const program::Program> program_;  // whose states these are; a reload brings another
  std::vector<StateFields> states_;
};

}  // namespace npcsim::cli
