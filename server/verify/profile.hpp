// Where a run's time went, by the places in its scenario.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "program/program.hpp"
#include "sim/observations.hpp"

namespace npcsim::verify {

// For sim::WorldOptions::profile_clock.
std::uint64_t steady_nanoseconds();

struct ProfileLine {
  std::string what;  // "think of tag.catcher.go"
  Location where;
  sim::Cost cost;
};

// The costliest first. What never ran is left out.
std::vector<ProfileLine> list_costs(const program::Program& program, const sim::Profile& profile);

}  // namespace npcsim::verify
