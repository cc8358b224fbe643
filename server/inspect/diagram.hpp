// Pictures of a scenario's machines, as text for Graphviz and Mermaid.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "program/program.hpp"

namespace npcsim::inspect {

// With these, a diagram shows each count, and marks what was never reached.
struct Counts {
  std::span<const std::uint64_t> entered;  // by StateId
  std::span<const std::uint64_t> taken;    // by TransitionId
};

struct DiagramOptions {
  std::optional<std::size_t> machine;  // all of them, unless given
  std::optional<Counts> counts;
};

std::string draw_dot(const program::Program& program, const DiagramOptions& options);
std::string draw_mermaid(const program::Program& program, const DiagramOptions& options);

}  // namespace npcsim::inspect
