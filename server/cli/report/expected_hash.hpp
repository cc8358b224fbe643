// The option --expect-hash, by which CI pins a result.
#pragma once

#include <cstdint>
#include <optional>

#include "cli/command.hpp"
#include "sim/world.hpp"

namespace npcsim::cli {

class ExpectedHash {
 public:
  void declare(Usage& usage);
  // Says so on standard error if the world has another.
  Exit check(const sim::World& world) const;

 private:
  std::optional<std::uint64_t> hash_;
};

}  // namespace npcsim::cli
