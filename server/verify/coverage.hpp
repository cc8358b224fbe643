// Which states and transitions some runs of one program have reached.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "sim/world.hpp"

namespace npcsim::verify {

struct Coverage {
  std::vector<std::uint64_t> entered;  // by StateId, summed over the runs
  std::vector<std::uint64_t> taken;    // by TransitionId

  // A run as it stands.
  void add(const sim::World& world);
  // Each state and transition also gets the counts of its copies in the machines that extend its own.
  Coverage with_heirs(const program::Program& program) const;
};

// Runs each seed from `first_seed` to `last_seed` for `ticks`. Throws the RunError of the lowest seed that has one.
Coverage measure_coverage(const std::shared_ptr<const program::Program>& program, std::uint64_t first_seed,
                          std::uint64_t last_seed, Tick ticks, unsigned threads);

// A state or transition that no run reached.
struct Gap {
  Location where;
  std::string what;  // "state door.open", "transition door.closed -> door.open (on use_hand)"
};

// A machine with states does not count as one itself. What an heir reaches is reached in the machine it extends.
struct CoverageReport {
  std::size_t states = 0;
  std::size_t states_reached = 0;
  std::size_t transitions = 0;
  std::size_t transitions_reached = 0;
  std::vector<Gap> gaps;  // by file and line

  // Of states and transitions together.
  double exact_percent() const;
  // Rounded down to a tenth, so that 100 means all.
  double percent() const;
};

CoverageReport report_coverage(const program::Program& program, const Coverage& coverage);

}  // namespace npcsim::verify
