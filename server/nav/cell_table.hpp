// A number for each cell that a search touches. Memory and the time to empty it follow the work, not the map's size.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/geometry.hpp"

namespace npcsim::nav {

class CellTable {
 public:
  static constexpr std::uint64_t kUnset = ~std::uint64_t{0};

  // Unsets every cell, for a map of this size.
  void reset(std::int32_t width, std::int32_t height) {
    for (const std::uint32_t tile : used_) block_of_tile_[tile] = 0;
    used_.clear();
    blocks_.resize(1, kEmptyBlock);
    tiles_across_ = static_cast<std::uint32_t>(width) / kSide + 1;
    const std::size_t tiles = std::size_t{tiles_across_} * (static_cast<std::uint32_t>(height) / kSide + 1);
    if (block_of_tile_.size() < tiles) block_of_tile_.resize(tiles);
  }

  std::uint64_t get(Cell cell) const { return blocks_[block_of_tile_[tile_of(cell)]][place_of(cell)]; }

  void set(Cell cell, std::uint64_t value) {
    std::uint32_t& block = block_of_tile_[tile_of(cell)];
    if (block == 0) {
      block = static_cast<std::uint32_t>(blocks_.size());
      blocks_.push_back(kEmptyBlock);
      used_.push_back(tile_of(cell));
    }
    blocks_[block][place_of(cell)] = value;
  }

 private:
  static constexpr std::uint32_t kSide = 8;
  using Block = std::array<std::uint64_t, std::size_t{kSide} * kSide>;
  static constexpr Block kEmptyBlock = [] {
    Block block{};
    block.fill(kUnset);
    return block;
  }();

  std::uint32_t tile_of(Cell cell) const {
    return static_cast<std::uint32_t>(cell.y) / kSide * tiles_across_ + static_cast<std::uint32_t>(cell.x) / kSide;
  }
  static std::uint32_t place_of(Cell cell) {
    return static_cast<std::uint32_t>(cell.y) % kSide * kSide + static_cast<std::uint32_t>(cell.x) % kSide;
  }

  std::uint32_t tiles_across_ = 0;
  std::vector<std::uint32_t> block_of_tile_;
  std::vector<Block> blocks_;  // the first stands for every tile that has none
  std::vector<std::uint32_t> used_;
};

}  // namespace npcsim::nav
