// Finds corners a word at a time, and lends ids to later ones.
#include "nav/corners.hpp"

#include <bit>

#include "core/hash.hpp"
#include "nav/steps.hpp"

namespace npcsim::nav {
namespace {

std::uint64_t key_of(Cell cell) {
  return pair_words(static_cast<std::uint32_t>(cell.y), static_cast<std::uint32_t>(cell.x));
}

// Bit i, for i below Grid::kSpan - 2, tells whether (x + i, y) is a corner.
std::uint64_t corner_bits(const Grid& grid, std::int32_t x, std::int32_t y) {
  const std::uint64_t row = grid.bits(x - 1, y);
  const auto towards = [&](std::uint64_t side) { return side >> 1 & ((row & ~side) | (row & ~side) >> 2); };
  return row >> 1 & (towards(grid.bits(x - 1, y - 1)) | towards(grid.bits(x - 1, y + 1)));
}

}  // namespace

Corners::Corners(const Grid& grid)
    : blocks_across_(static_cast<std::size_t>((grid.width() + kBlockCells - 1) / kBlockCells)) {
  blocks_.reserve(blocks_across_ * static_cast<std::size_t>(grid.height() + kBandRows));
  for (std::int32_t top = 0; top < grid.height(); top += kBandRows) {
    for (std::int32_t x = 0; x < grid.width(); x += kBlockCells) {
      for (std::int32_t y = top; y < top + kBandRows; ++y) {
        auto corners = y < grid.height() ? static_cast<std::uint32_t>(corner_bits(grid, x, y)) : 0;
        blocks_.push_back({corners, static_cast<CornerId>(cells_.size())});
        for (; corners != 0; corners &= corners - 1)
          cells_.push_back(PackedCell::of({x + std::countr_zero(corners), y}));
      }
    }
  }
  size_ = static_cast<CornerId>(cells_.size());
}

CornerId Corners::find_added(Cell cell) const {
  const auto entry = added_.find(key_of(cell));
  return entry == added_.end() ? kNoCorner : entry->second;
}

void Corners::add(Cell cell) {
  if (free_ids_.empty()) free_ids_.push_back(size_++);
  added_.emplace(key_of(cell), free_ids_.back());
  free_ids_.pop_back();
}

void Corners::repair(const Grid& grid, Cell changed) {
  for (const Cell cell : square_round(changed)) {
    if (!grid.contains(cell) || find_original(cell) != kNoCorner) continue;
    const bool is_corner = (corner_bits(grid, cell.x, cell.y) & 1) != 0;
    const CornerId id = find_added(cell);
    if (is_corner && id == kNoCorner) add(cell);
    if (!is_corner && id != kNoCorner) {
      added_.erase(key_of(cell));
      free_ids_.push_back(id);
    }
  }
}

std::size_t Corners::memory_bytes() const {
  return blocks_.size() * sizeof(Block) + cells_.size() * sizeof(PackedCell);
}

}  // namespace npcsim::nav
