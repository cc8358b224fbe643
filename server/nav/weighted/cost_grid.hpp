// Each cell's cost, and the exact costs of the steps between cells.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "nav/steps.hpp"
#include "nav/terrain.hpp"

namespace npcsim::nav {

// In sixteenths, or 0 for a blocked cell.
using CellCost = std::uint16_t;

// A step costs the sum of four cells times one of these, whose ratio stands for the root of 2. Users' hashes depend on
// them. The four of a straight step are its two cells twice over.
inline constexpr Cost kStraightWeight = 408;
inline constexpr Cost kDiagonalWeight = 577;

// A step over cells that all have this cost.
constexpr Cost even_straight_cost(Cost cell_cost) { return 4 * kStraightWeight * cell_cost; }
constexpr Cost even_diagonal_cost(Cost cell_cost) { return 4 * kDiagonalWeight * cell_cost; }
inline constexpr Cost kWeightedUnit = even_straight_cost(kUnitCost);

constexpr Cost weight_of(Direction step) { return is_diagonal(step) ? kDiagonalWeight : kStraightWeight; }

class CostGrid {
 public:
  // Cells in reading order, with a blocked margin of one cell.
  using Index = std::ptrdiff_t;

  // All blocked.
  CostGrid(std::int32_t width, std::int32_t height)
      : width_(width), height_(height), costs_(static_cast<std::size_t>(Index{width + 2} * (height + 2))) {}

  std::int32_t width() const { return width_; }
  std::int32_t height() const { return height_; }
  // Every index is below this.
  std::size_t size() const { return costs_.size(); }

  Index row_size() const { return width_ + 2; }
  Index index(Cell cell) const { return (cell.y + 1) * row_size() + cell.x + 1; }
  Index offset(Direction step) const { return kSteps[step].y * row_size() + kSteps[step].x; }
  Cell cell(Index index) const {
    const auto row =
        static_cast<std::int32_t>(static_cast<std::uint32_t>(index) / static_cast<std::uint32_t>(row_size()));
    return {static_cast<std::int32_t>(index - row * row_size()) - 1, row - 1};
  }

  CellCost at(Index index) const { return costs_[static_cast<std::size_t>(index)]; }
  CellCost at(Cell cell) const { return at(index(cell)); }
  void set(Cell cell, CellCost cost) { costs_[static_cast<std::size_t>(index(cell))] = cost; }

  // For a cell whose steps may soon be priced.
  void prefetch(Index cell) const {
    for (const Index row : {cell - row_size(), cell, cell + row_size()}) __builtin_prefetch(costs_.data() + row);
  }

  Directions legal_steps(Index from) const {
    Directions straight = 0;
    Directions beyond = 0;
    for (const Direction side : kStraights) {
      straight |= static_cast<Directions>(at(from + offset(side)) != 0) << side;
      beyond |= static_cast<Directions>(at(from + offset(diagonal_after(side))) != 0) << side;
    }
    return straight | (beyond & straight & (straight >> 1 | straight << 3)) << SouthEast;
  }

  // For a legal step.
  Cost step_cost(Index from, Direction step) const {
    const Index across = kSteps[step].x;
    const Index down = kSteps[step].y * row_size();
    return (at(from) + at(from + across) + at(from + down) + at(from + across + down)) * weight_of(step);
  }

  // The same from a cell that may be blocked, and whose terrain costs `own`.
  Cost first_step_cost(Index from, CellCost own, Direction step) const {
    return step_cost(from, step) + (own - at(from)) * (is_diagonal(step) ? kDiagonalWeight : 2 * kStraightWeight);
  }

  std::size_t memory_bytes() const { return costs_.size() * sizeof(CellCost); }

  friend bool operator==(const CostGrid&, const CostGrid&) = default;

 private:
  std::int32_t width_;
  std::int32_t height_;
  std::vector<CellCost> costs_;
};

}  // namespace npcsim::nav
