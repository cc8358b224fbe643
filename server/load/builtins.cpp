#include "load/builtins.hpp"

#include <algorithm>

namespace npcsim::load {

std::vector<std::string> builtin_names() {
  std::vector<std::string> names;
  for (const BuiltinFile& file : builtin_files()) {
    const std::size_t slash = file.path.find('/');
    if (file.path.substr(slash + 1) == kScenarioFileName) names.emplace_back(file.path.substr(0, slash));
  }
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace npcsim::load
