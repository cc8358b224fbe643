// The options --trace, --transitions and --emits, and their CSV files.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/args/usage.hpp"
#include "os/output.hpp"
#include "sim/world.hpp"

namespace npcsim::cli {

class Traces {
 public:
  void declare(Usage& usage);
  // Empty if not asked for. For transitions, the world must log them.
  const std::string& trace_path() const { return trace_path_; }
  const std::string& transitions_path() const { return transitions_path_; }
  const std::string& emits_path() const { return emits_path_; }

  void open();
  void add_tick(const sim::World& world);
  void commit();

 private:
  // A state's names as CSV fields.
  struct StateFields {
    std::string machine;
    std::string path;
    bool has_regions = false;  // its machine has
  };

  void name_states(const std::shared_ptr<const program::Program>& program);
  void write_npcs(os::OutputFile& file, const sim::World& world) const;
  void write_transitions(os::OutputFile& file, const sim::World& world) const;

  std::string trace_path_;
  std::optional<Tick> trace_every_;
  std::string transitions_path_;
  std::string emits_path_;

  std::optional<os::OutputFile> trace_;
  std::optional<os::OutputFile> transitions_;
  std::optional<os::OutputFile> emits_;
  std::shared_ptr<const program::Program> program_;  // whose states these are; a reload brings another
  std::vector<StateFields> states_;
};

}  // namespace npcsim::cli
