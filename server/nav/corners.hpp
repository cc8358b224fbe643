// Numbers the map's corners (see scan.hpp).
//
// Those of the first walls are numbered in reading order and keep their numbers while doors hide them, so what was
// prepared for them lasts. Corners that changes add borrow a higher number for as long as they exist.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "core/geometry.hpp"
#include "nav/grid.hpp"

namespace npcsim::nav {

using CornerId = std::uint32_t;
inline constexpr CornerId kNoCorner = 0xFFFF'FFFF;

// Half the size of a Cell.
struct PackedCell {
  std::uint16_t x = 0;
  std::uint16_t y = 0;

  static PackedCell of(Cell cell) { return {static_cast<std::uint16_t>(cell.x), static_cast<std::uint16_t>(cell.y)}; }
  Cell unpacked() const { return {x, y}; }
};

class Corners {
 public:
  explicit Corners(const Grid& grid);

  // Every id is below `size()`, and those of the first walls below `original_count()`.
  CornerId size() const { return static_cast<CornerId>(cells_.size()); }
  CornerId original_count() const { return original_count_; }
  Cell cell(CornerId id) const { return cells_[id].unpacked(); }

  // kNoCorner unless the cell was a corner of the first walls.
  CornerId find_original(Cell cell) const {
    const Block& block = blocks_[block_index(cell)];
    const std::uint32_t bit = 1U << (cell.x % kBlockCells);
    if ((block.corners & bit) == 0) return kNoCorner;
    return block.first_id + static_cast<CornerId>(std::popcount(block.corners & (bit - 1)));
  }

  CornerId find(Cell cell) const {
    const CornerId id = find_original(cell);
    return id != kNoCorner ? id : find_added(cell);
  }

  // For a cell that has no id.
  CornerId add(Cell cell);
  // For a cell that is no longer a corner.
  void release(CornerId id);

  std::size_t memory_bytes() const;

 private:
  static constexpr std::int32_t kBlockCells = 32;

  struct Block {
    std::uint32_t corners;
    CornerId first_id;
  };

  std::size_t block_index(Cell cell) const {
    return static_cast<std::size_t>(cell.y) * blocks_across_ + static_cast<std::uint32_t>(cell.x) / kBlockCells;
  }
  CornerId find_added(Cell cell) const;

  std::size_t blocks_across_;
  std::vector<Block> blocks_;
  std::vector<PackedCell> cells_;
  CornerId original_count_ = 0;
  std::unordered_map<std::uint64_t, CornerId> added_;
  std::vector<CornerId> free_ids_;
};

// Bit i, for i below Grid::kSpan - 2, tells whether (x + i, y) is a corner. The row must be on the map.
std::uint64_t corner_bits(const Grid& grid, std::int32_t x, std::int32_t y);

}  // namespace npcsim::nav
