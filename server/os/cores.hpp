// How many threads this process can really keep busy.
#pragma once

#include <optional>
#include <string>

namespace npcsim::os {

// The cores of the affinity mask, less if a container's CPU quota allows less. At least 1.
unsigned available_cores();

// The tightest CPU quota, in cores, on the groups listed in the file `membership` and on their parents.
// Reads both versions of cgroups, as mounted at `root`.
std::optional<double> cgroup_cores(const std::string& membership, const std::string& root);

}  // namespace npcsim::os
