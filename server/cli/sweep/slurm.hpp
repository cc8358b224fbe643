// Hands a sweep to Slurm: its shards as a job array, and a job that merges them. Slurm does all the scheduling.
#pragma once

#include <string>
#include <vector>

#include "cli/sweep/shard.hpp"

namespace npcsim::cli {

struct SlurmSweep {
  std::string arguments;  // those of `npcsim sweep` that say what to run, quoted for a shell
  ShardLabel label;       // of any of its shards
  std::string out_path;
  std::vector<std::string> sbatch_options;
  bool wait = false;

  // For its scripts, logs and shards.
  std::string folder() const { return out_path + ".shards"; }
  std::vector<std::string> shard_paths() const;
};

// Leaves out the shards that an earlier submission finished. Throws InputError if sbatch fails, or with `wait`, the
// merge.
void submit_to_slurm(const SlurmSweep& sweep);

}  // namespace npcsim::cli
