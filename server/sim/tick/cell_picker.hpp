// Numbers the open cells in a box, so that one can be drawn.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "nav/grid.hpp"

namespace npcsim::sim {

class CellPicker {
 public:
  CellPicker(const nav::Grid& grid, CellBox box) {
    constexpr std::int32_t kRunLength = 32;
    for (std::int32_t y = box.first.y; y <= box.last.y; ++y) {
      for (std::int32_t x = box.first.x; x <= box.last.x; x += kRunLength) {
        const auto cells =
            static_cast<std::uint32_t>(grid.bits(x, y) & nav::low_bits(std::min(kRunLength, box.last.x - x + 1)));
        if (cells == 0) continue;
        runs_.push_back({{x, y}, cells});
        cells_before_.push_back(total_);
        total_ += static_cast<std::uint32_t>(std::popcount(cells));
      }
    }
  }

  std::uint32_t size() const { return total_; }

  // Counts in reading order.
  Cell at(std::uint32_t rank) const {
    const auto run =
        static_cast<std::size_t>(std::ranges::upper_bound(cells_before_, rank) - cells_before_.begin() - 1);
    std::uint32_t cells = runs_[run].cells;
    for (std::uint32_t skipped = cells_before_[run]; skipped < rank; ++skipped) cells &= cells - 1;
    return {runs_[run].first.x + std::countr_zero(cells), runs_[run].first.y};
  }

 private:
  struct RowPiece {
    Cell first;
    std::uint32_t cells = 0;
  };

  std::vector<RowPiece> runs_;
  std::vector<std::uint32_t> cells_before_;
  std::uint32_t total_ = 0;
};

}  // namespace npcsim::sim
