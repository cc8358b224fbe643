// What the commands that run a world say about it.
#pragma once

#include <string>

#include "cli/report/formats.hpp"
#include "sim/world.hpp"

namespace npcsim::cli {

// These work out the metrics, so they may throw RunError.
JsonObject summary_json(const sim::World& world);
std::string summary_text(const sim::World& world);
// One of the two, on standard output.
void print_summary(const sim::World& world, bool json);

// Sends what scripts printed in the last tick to the log.
void log_messages(const sim::World& world);

}  // namespace npcsim::cli
