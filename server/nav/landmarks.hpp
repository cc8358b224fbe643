// Lower bounds on distances that know of the walls, from each corner's distances to a few far-flung landmarks.
//
// If a corner is 90 from a landmark and the target 20, they are at least 70 apart. Blocking cells only
// lengthens paths, so the bounds need no repair while the walls that they were measured on stay blocked.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "nav/jump_graph.hpp"
#include "nav/steps.hpp"

namespace npcsim::nav {

// A wall that was opened after the landmarks were measured.
struct Breach {
  Cell cell;
  Cost saving;  // the most by which it shortens any path; kNoWay if that is not known
};

class Landmarks {
 public:
  static constexpr std::size_t kLanes = 8;
  static constexpr std::size_t kCount = 16;
  static constexpr std::int16_t kFarthest = 0x7FFF;
  static constexpr std::int16_t kUnmeasured = -1;  // in a corner's first lane
  using Lanes = std::int16_t __attribute__((vector_size(kLanes * sizeof(std::int16_t))));

  // To each landmark, in units that make the greatest fit.
  struct alignas(kCount * sizeof(std::int16_t)) Distances {
    std::array<Lanes, kCount / kLanes> parts;
  };

  // What is known of the distances of a cell that need not be a corner.
  struct Target {
    Distances least;
    Distances most;
  };

  // No landmarks: every bound is 0.
  Landmarks() = default;
  Landmarks(std::vector<Distances> distances, int unit_bits)
      : distances_(std::move(distances)), unit_bits_(unit_bits) {}

  // For an open cell. It goes by no corner whose way there may lead through one of `avoided`.
  Target locate(const JumpGraph& graph, Cell cell, std::span<const Breach> avoided) const;

  // For a corner in the target's region.
  Cost lower_bound(CornerId corner, const Target& target) const {
    if (!knows(corner)) return 0;
    Lanes most{};
    for (std::size_t i = 0; i < kCount / kLanes; ++i) {
      const Lanes own = distances_[corner].parts[i];
      most = larger(most, larger(own - target.most.parts[i], target.least.parts[i] - own));
    }
    most = larger(most, __builtin_shufflevector(most, most, 4, 5, 6, 7, 4, 5, 6, 7));
    most = larger(most, __builtin_shufflevector(most, most, 2, 3, 2, 3, 4, 5, 6, 7));
    most = larger(most, __builtin_shufflevector(most, most, 1, 1, 2, 3, 4, 5, 6, 7));
    return Cost{most[0]} << unit_bits_;
  }

  void prefetch(CornerId corner) const {
    if (corner < distances_.size()) __builtin_prefetch(&distances_[corner]);
  }

  std::size_t memory_bytes() const { return distances_.size() * sizeof(Distances); }

 private:
  bool knows(CornerId corner) const {
    return corner < distances_.size() && distances_[corner].parts[0][0] != kUnmeasured;
  }
  static Lanes larger(Lanes a, Lanes b) { return a > b ? a : b; }
  static Lanes smaller(Lanes a, Lanes b) { return a < b ? a : b; }

  std::vector<Distances> distances_;  // of each original corner, rounded down
  int unit_bits_ = 0;                 // a unit is a cost of 2 to this power
};

}  // namespace npcsim::nav
