// Making, counting and transposing bit rows.
#include "nav/grid.hpp"

#include <algorithm>
#include <array>
#include <cassert>

namespace npcsim::nav {
namespace {

using BitBlock = std::array<std::uint64_t, 64>;

// Exchanges the two off-diagonal quarters of the block, then those of each quarter, and so on.
void transpose_block(BitBlock& block) {
  std::uint64_t low_halves = low_bits(32);
  for (std::size_t half = 32; half != 0; half /= 2, low_halves ^= low_halves << half) {
    for (std::size_t row = 0; row < block.size(); row = (row + half + 1) & ~half) {
      const std::uint64_t difference = ((block[row] >> half) ^ block[row + half]) & low_halves;
      block[row] ^= difference << half;
      block[row + half] ^= difference;
    }
  }
}

}  // namespace

Grid::Grid(std::int32_t width, std::int32_t height, bool all_open)
    : width_(width),
      height_(height),
      row_bytes_(std::ptrdiff_t{(width + 63) / 64 + 1} * 8),
      words_(static_cast<std::size_t>(row_bytes_ / 8 * (height + 2) + 1)) {
  assert(width >= 0 && width <= kMaxMapSide && height >= 0 && height <= kMaxMapSide);
  if (!all_open) return;
  for (std::int32_t y = 0; y < height; ++y) {
    for (std::int32_t x = 0; x < width; x += 64) {
      open_cells(x, y, width - x < 64 ? low_bits(width - x) : ~std::uint64_t{0});
    }
  }
}

std::size_t Grid::count_open() const {
  std::size_t count = 0;
  for (const std::uint64_t word : words_) count += static_cast<std::size_t>(std::popcount(word));
  return count;
}

Grid Grid::transposed() const {
  Grid result(height_, width_, false);
  for (std::int32_t top = 0; top < height_; top += 64) {
    for (std::int32_t left = 0; left < width_; left += 64) {
      BitBlock block{};
      for (std::int32_t y = top; y < std::min(top + 64, height_); ++y) {
        block[static_cast<std::size_t>(y - top)] = bits(left, y);
      }
      transpose_block(block);
      for (std::int32_t x = left; x < std::min(left + 64, width_); ++x) {
        result.open_cells(top, x, block[static_cast<std::size_t>(x - left)]);
      }
    }
  }
  return result;
}

}  // namespace npcsim::nav
