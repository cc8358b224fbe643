// The map's open and blocked cells, one bit each, in rows.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "core/geometry.hpp"

namespace npcsim::nav {

class Grid {
 public:
  // How many cells `bits` gives at least.
  static constexpr std::int32_t kSpan = 57;

  Grid() : Grid(0, 0) {}
  // Each side is from 0 to kMaxMapSide.
  Grid(std::int32_t width, std::int32_t height, bool all_open = true);

  std::int32_t width() const { return width_; }
  std::int32_t height() const { return height_; }

  bool contains(Cell cell) const {
    return static_cast<std::uint32_t>(cell.x) < static_cast<std::uint32_t>(width_) &&
           static_cast<std::uint32_t>(cell.y) < static_cast<std::uint32_t>(height_);
  }

  // False off the map.
  bool open(Cell cell) const { return contains(cell) && (bits(cell.x, cell.y) & 1) != 0; }

  // The cell must be on the map.
  void set_open(Cell cell, bool open) {
    std::uint64_t& word = word_at(cell.x, cell.y);
    const std::uint64_t bit = std::uint64_t{1} << (cell.x & 63);
    word = (word & ~bit) | (open ? bit : 0);
  }

  // Bit i, for i below kSpan, tells whether (x + i, y) is open. A blocked margin lets x run from -64 to the width,
  // and y from -1 to the height.
  std::uint64_t bits(std::int32_t x, std::int32_t y) const {
    static_assert(std::endian::native == std::endian::little);
    std::uint64_t word = 0;
    std::memcpy(&word, reinterpret_cast<const char*>(words_.data()) + byte_index(x, y), sizeof word);
    return word >> (x & 7);
  }

  // Opens (x + i, y) for each bit i of `cells`. They must be on the map, and within one aligned run of 64.
  void open_cells(std::int32_t x, std::int32_t y, std::uint64_t cells) { word_at(x, y) |= cells << (x & 63); }

  std::size_t count_open() const;
  // The same map with x and y exchanged, whose rows are this one's columns.
  Grid transposed() const;
  std::size_t memory_bytes() const { return words_.size() * sizeof(std::uint64_t); }

  friend bool operator==(const Grid&, const Grid&) = default;

 private:
  std::ptrdiff_t byte_index(std::int32_t x, std::int32_t y) const {
    return (std::ptrdiff_t{y} + 1) * row_bytes_ + (x >> 3) + 8;
  }
  std::uint64_t& word_at(std::int32_t x, std::int32_t y) {
    return words_[static_cast<std::size_t>(byte_index(x, y)) / 8];
  }

  std::int32_t width_;
  std::int32_t height_;
  std::ptrdiff_t row_bytes_;  // with one blocked word, which is the margin of this row and of the next
  std::vector<std::uint64_t> words_;
};

// A mask of `count` bits, for a count below 64.
constexpr std::uint64_t low_bits(std::int32_t count) { return (std::uint64_t{1} << count) - 1; }

}  // namespace npcsim::nav
