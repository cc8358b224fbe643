// The files of --series and --chart: the metrics, and the number of NPCs in each innermost state, over time.
#pragma once

#include <string>

#include "cli/report/chart.hpp"
#include "os/output.hpp"
#include "sim/world.hpp"

namespace npcsim::cli {

class SeriesFile {
 public:
  SeriesFile(const std::string& path, const program::Program& program, Tick every, Tick last);
  void add_tick(const sim::World& world);
  void commit() { file_.commit(); }

 private:
  os::OutputFile file_;
  Tick every_;
  Tick last_;
};

// A panel for each metric and for each machine.
class ChartFile {
 public:
  ChartFile(const std::string& path, const program::Program& program, Tick last);
  void add_tick(const sim::World& world);
  void commit();

 private:
  os::OutputFile file_;
  Tick every_;
  Tick last_;
  LineChart chart_;
};

}  // namespace npcsim::cli
