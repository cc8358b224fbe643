// Which steps a search from the goal need try at each cell.
//
// A search reaches a cell with the step that leads from there towards the goal. It skips a neighbour that has a cheaper
// way to that step's end within the 3 by 3 cells, or an equal way that begins with a preferred direction. No route
// passes from such a neighbour through the cell.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "nav/walls.hpp"
#include "nav/weighted/cost_grid.hpp"

namespace npcsim::nav {

class Pruning {
 public:
  explicit Pruning(const CostGrid& costs);

  // Call after each single change of `costs`.
  void repair(const CostGrid& costs, Cell changed);

  // The neighbours to try, for an open cell whose path begins with `toward`.
  Directions onward(const CostGrid& costs, CostGrid::Index cell, Direction toward) const {
    const PatternId pattern = pattern_of_cell_[static_cast<std::size_t>(cell)];
    return pattern == kUnlisted ? costs.legal_steps(cell) : patterns_[pattern][toward];
  }

  // Whether the cell and all its neighbours have one cost.
  bool is_even(CostGrid::Index cell) const { return pattern_of_cell_[static_cast<std::size_t>(cell)] == kEven; }
  void prefetch(CostGrid::Index cell) const { __builtin_prefetch(pattern_of_cell_.data() + cell); }

  // The steps from a cell to the next one that way whose neighbours do not all cost what it does, but at most `most`.
  std::int32_t jump(Cell from, Direction straight, std::int32_t most) const {
    constexpr std::int32_t kReach = Grid::kSpan - 1;
    const bool horizontal = straight == East || straight == West;
    const Grid& plane = horizontal ? even_.rows : even_.columns;
    const auto [along, line] = horizontal ? from : Cell{from.y, from.x};
    for (std::int32_t passed = 0; passed < most; passed += kReach) {
      const std::int32_t even = straight == East || straight == South
                                    ? std::countr_one(plane.bits(along + passed + 1, line))
                                    : std::countl_one(plane.bits(along - passed - kReach, line) << (64 - kReach));
      if (even < kReach) return std::min(passed + even + 1, most);
    }
    return most;
  }

  std::size_t memory_bytes() const;

 private:
  using PatternId = std::uint16_t;
  using Window = std::array<CellCost, 9>;       // in reading order
  using Pattern = std::array<std::uint8_t, 8>;  // onward directions, by `toward`
  static constexpr PatternId kUnlisted = 0;     // the list was full, so nothing is pruned
  static constexpr PatternId kEven = 1;

  struct WindowHash {
    std::size_t operator()(const Window& window) const;
  };

  static Pattern work_out(const Window& window);
  PatternId classify(const CostGrid& costs, CostGrid::Index cell);

  std::size_t most_patterns_;
  std::vector<Pattern> patterns_;
  std::unordered_map<Window, PatternId, WindowHash> ids_;
  std::vector<PatternId> pattern_of_cell_;
  Walls even_;  // open where the pattern is kEven
};

}  // namespace npcsim::nav
