// Lower bounds on distances that know of the walls, from each corner's distances to a few far-flung landmarks.
//
// If a corner is 90 from a landmark and the target at most 20, they are at least 70 apart. Blocking cells only
// lengthens paths, so the bounds need no repair while the walls that they were measured on stay blocked.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "nav/jump_graph.hpp"
#include "nav/regions.hpp"
#include "nav/steps.hpp"

namespace npcsim::nav {

class Landmarks {
 public:
  static constexpr std::size_t kLanes = 8;
  static constexpr std::size_t kCount = 16;
  using Lanes = std::int16_t __attribute__((vector_size(kLanes * sizeof(std::int16_t))));

  // To each landmark, in units that make the greatest fit.
  struct alignas(kCount * sizeof(std::int16_t)) Distances {
    std::array<Lanes, kCount / kLanes> parts;
  };

  // No landmarks: every bound is 0.
  Landmarks() = default;
  // Also none, if the map has too few corners to need them or too many to measure quickly.
  Landmarks(const JumpGraph& graph, const Regions& regions);

  // At least the distances of an open cell.
  Distances upper_bounds(const JumpGraph& graph, Cell target) const;

  // For a corner in the target's region.
  Cost lower_bound(CornerId corner, const Distances& target) const {
    if (corner >= distances_.size()) return 0;
    Lanes most{};
    for (std::size_t i = 0; i < target.parts.size(); ++i)
      most = larger(most, distances_[corner].parts[i] - target.parts[i]);
    most = larger(most, __builtin_shufflevector(most, most, 4, 5, 6, 7, 4, 5, 6, 7));
    most = larger(most, __builtin_shufflevector(most, most, 2, 3, 2, 3, 4, 5, 6, 7));
    most = larger(most, __builtin_shufflevector(most, most, 1, 1, 2, 3, 4, 5, 6, 7));
    return Cost{most[0]} << unit_bits_;
  }

  std::size_t memory_bytes() const { return distances_.size() * sizeof(Distances); }

 private:
  static Lanes larger(Lanes a, Lanes b) { return a > b ? a : b; }

  std::vector<Distances> distances_;  // of each original corner, rounded down
  int unit_bits_ = 0;                 // a unit is a cost of 2 to this power
};

}  // namespace npcsim::nav
