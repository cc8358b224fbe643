// Reads the affinity mask and the cgroup files.
#include "os/cores.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "core/worker_pool.hpp"

namespace npcsim::os {
namespace {

// No limit is written "max" in version 2 and -1 in version 1.
std::optional<double> quota_of_group(const std::string& folder) {
  double quota = 0;
  double period = 0;
  if (std::ifstream limits(folder + "/cpu.max"); limits) {
    limits >> quota >> period;
  } else {
    std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::optional(quota / period) : std::nullopt;
}

}  // namespace

std::optional<double> cgroup_cores(const std::string& membership, const std::string& root) {
  std::optional<double> tightest;
  std::ifstream lines(membership);
  for (std::string number, controllers, group;
       std::getline(lines, number, ':') && std::getline(lines, controllers, ':') && std::getline(lines, group);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    const std::string mount = controllers.empty() ? root : root + "/cpu";
    for (group += '/'; group.find('/') != std::string::npos;) {
      group.erase(group.rfind('/'));
      const std::optional<double> quota = quota_of_group(mount + group);
      if (quota && (!tightest || *quota < *tightest)) tightest = quota;
    }
  }
  return tightest;
}

unsigned available_cores() {
  cpu_set_t mask;
  auto cores = static_cast<double>(sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask)
                                                                                 : sysconf(_SC_NPROCESSORS_ONLN));
  if (const auto quota = cgroup_cores("/proc/self/cgroup", "/sys/fs/cgroup"))
    cores = std::min(cores, std::ceil(*quota));
  return static_cast<unsigned>(std::clamp<double>(cores, 1, WorkerPool::kMaxThreads));
}

}  // namespace npcsim::os
