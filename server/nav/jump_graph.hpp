// For each jump point, the jump points that a scan from it finds (see scan.hpp), kept right as walls change.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "nav/corners.hpp"
#include "nav/steps.hpp"
#include "nav/walls.hpp"

namespace npcsim::nav {

// A corner, and the straight direction in which it is reached.
using JumpPoint = std::uint32_t;

constexpr JumpPoint jump_point(CornerId corner, Direction heading) { return corner * 4 + heading; }
constexpr CornerId corner_of(JumpPoint point) { return point / 4; }
constexpr Direction heading_of(JumpPoint point) { return static_cast<Direction>(point % 4); }

class JumpGraph {
 public:
  JumpGraph(const Walls& walls, Corners corners);

  const Corners& corners() const { return corners_; }

  std::span<const JumpPoint> successors(JumpPoint point) const {
    return {successors_.data() + lists_[point].first, lists_[point].size};
  }

  // Call `note_change` after each single change of the walls, and `repair` before the next search.
  void note_change(const Walls& walls, Cell changed);
  void repair(const Walls& walls);

  std::size_t memory_bytes() const;

 private:
  struct List {
    std::uint32_t first = 0;
    std::uint32_t size = 0;
  };

  void find_successors(const Walls& walls, JumpPoint point, std::vector<JumpPoint>& found) const;
  void renumber(const Grid& grid, Cell cell);
  void store(JumpPoint point, std::span<const JumpPoint> successors);

  Corners corners_;
  std::vector<List> lists_;
  std::vector<JumpPoint> successors_;
  std::vector<std::vector<std::uint32_t>> gaps_by_size_;  // unused stretches of successors_
  std::vector<JumpPoint> stale_;
};

}  // namespace npcsim::nav
