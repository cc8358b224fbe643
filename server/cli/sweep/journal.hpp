// The finished runs of an unfinished sweep, kept beside its output as OUT.partial, so that it can resume.
#pragma once

#include <optional>
#include <string>

#include "cli/sweep/shard.hpp"
#include "os/output.hpp"

namespace npcsim::cli {

class SweepJournal {
 public:
  // Adds to `shard` the rows that an earlier try at the same shard of the same sweep left. There is no journal for
  // an output that is not a file.
  SweepJournal(const std::string& out_path, ShardFile& shard);
  SweepJournal(const SweepJournal&) = delete;
  SweepJournal& operator=(const SweepJournal&) = delete;
  ~SweepJournal();

  // The row outlives the process once this returns.
  void add(std::uint64_t run, const std::string& row);
  // For when the output is in place.
  void remove();

 private:
  std::string path_;
  int descriptor_ = -1;
  std::optional<os::Output> output_;
};

}  // namespace npcsim::cli
