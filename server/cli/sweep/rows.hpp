// A sweep's CSV, and the statistics of its rows. Those are read from the text, so that a resumed or merged sweep
// gives the same.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/sweep/shard.hpp"
#include "verify/statistics.hpp"
#include "verify/sweep.hpp"

namespace npcsim::cli {

// seed, the varied params, the metrics, hash, status, error.
std::string sweep_header(const verify::Sweep& sweep);
std::string sweep_row(const verify::Sweep& sweep, std::uint64_t run, const verify::RunResult& result);

class SweepStatistics {
 public:
  SweepStatistics(const verify::Sweep& sweep, const SweepTable& table);

  std::uint64_t failed_runs() const { return failed_runs_; }
  std::string text() const;
  std::string json() const;

 private:
  struct Group {
    load::Settings setting;
    std::uint64_t runs = 0;
    std::uint64_t failed = 0;
    std::vector<verify::Sample> metrics;  // of the runs that did not fail
  };

  std::vector<std::string> metric_names_;
  std::vector<Group> groups_;
  std::uint64_t failed_runs_ = 0;
};

}  // namespace npcsim::cli
