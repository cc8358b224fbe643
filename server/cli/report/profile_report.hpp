// What --profile prints.
#pragma once

#include <string>
#include <vector>

#include "cli/args/usage.hpp"
#include "verify/profile.hpp"

namespace npcsim::cli {

void declare_profile(Usage& usage, bool& wanted);

// Shares are of the time spent in all code. The text has only the costliest lines, and the JSON array has all.
std::string profile_text(const std::vector<verify::ProfileLine>& lines);
std::string profile_json(const std::vector<verify::ProfileLine>& lines);

}  // namespace npcsim::cli
