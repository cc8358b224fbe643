// The CSV files of --trace and --transitions.
#pragma once

#include <string>
#include <vector>

#include "cli/output.hpp"
#include "sim/world.hpp"

namespace npcsim::cli {

// A state's names as CSV fields.
struct StateFields {
  std::string machine;
  std::string path;
};

// Each NPC's state and position, in id order.
class TraceFile {
 public:
  TraceFile(const std::string& path, const program::Program& program);
  void add_tick(const sim::World& world);
  void commit() { file_.commit(); }

 private:
  OutputFile file_;
  std::vector<StateFields> states_;
};

// Each transition, in the order taken. The world must log them.
class TransitionsFile {
 public:
  TransitionsFile(const std::string& path, const program::Program& program);
  void add_tick(const sim::World& world);
  void commit() { file_.commit(); }

 private:
  OutputFile file_;
  std::vector<StateFields> states_;
};

}  // namespace npcsim::cli
