// The scenarios that are compiled into the program.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace npcsim::load {

// The main file of a scenario that has a folder to itself.
inline constexpr std::string_view kScenarioFileName = "scenario.toml";

struct BuiltinFile {
  std::string_view path;  // "tag/scenario.toml"
  std::string_view bytes;
};

// In the order of their paths. The build generates this from scenarios/.
std::span<const BuiltinFile> builtin_files();

// In alphabetical order.
std::vector<std::string> builtin_names();

}  // namespace npcsim::load
