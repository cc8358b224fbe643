// Numbers the map's corners (see lane.hpp).
//
// Those of the first walls are numbered tile by tile, so that neighbours lie together in memory. They keep their
// numbers while doors hide them, so what was prepared for them lasts. Corners that changes add borrow a higher number
// for as long as they exist.
#pragma once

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

  // Every id is below this.
  CornerId size() const { return size_; }
  // For a corner of the first walls.
  Cell cell(CornerId id) const { return cells_[id].unpacked(); }

  // kNoCorner unless the cell was a corner of the first walls.
  CornerId find_original(Cell cell) const {
    const Block& block = blocks_[block_index(cell)];
    const std::uint32_t bit = 1U << (cell.x % kBlockCells);
    if ((block.corners & bit) == 0) return kNoCorner;
    return block.first_id + count_bits(block.corners & (bit - 1));
  }

  CornerId find(Cell cell) const {
    const CornerId id = find_original(cell);
    return id != kNoCorner ? id : find_added(cell);
  }

  // Call after each single change of the walls.
  void repair(const Grid& grid, Cell changed);

  std::size_t memory_bytes() const;

 private:
  static constexpr std::int32_t kBlockCells = 32;
  static constexpr std::int32_t kBandRows = 32;

  struct Block {
    std::uint32_t corners;
    CornerId first_id;
  };

  // std::popcount is a library call on baseline x86-64.
  static std::uint32_t count_bits(std::uint32_t bits) {
    bits -= bits >> 1 & 0x5555'5555;
    bits = (bits & 0x3333'3333) + (bits >> 2 & 0x3333'3333);
    return ((bits + (bits >> 4)) & 0x0F0F'0F0F) * 0x0101'0101 >> 24;
  }

  std::size_t block_index(Cell cell) const {
    const auto y = static_cast<std::size_t>(cell.y);
    return (y / kBandRows * blocks_across_ + static_cast<std::uint32_t>(cell.x) / kBlockCells) * kBandRows +
           y % kBandRows;
  }
  CornerId find_added(Cell cell) const;
  void add(Cell cell);

  std::size_t blocks_across_;
  std::vector<Block> blocks_;
  std::vector<PackedCell> cells_;
  CornerId size_ = 0;
  std::unordered_map<std::uint64_t, CornerId> added_;
  std::vector<CornerId> free_ids_;
};

}  // namespace npcsim::nav
