#include "draw/tints.hpp"

#include <algorithm>
#include <utility>

namespace npcsim::viewer {

Tints::Tints(int width, int height, std::vector<std::uint8_t> cells, std::vector<TerrainLook> looks)
    : width_(width), height_(height), cells_(std::move(cells)), looks_(std::move(looks)) {
  if (cells_.empty()) return;
  for (int level = 1; std::max(width, height) >> level > 0; ++level) {
    means_.emplace_back(static_cast<std::size_t>(across(level)) * down(level));
    for (int y = 0; y < down(level); ++y) {
      for (int x = 0; x < across(level); ++x) average(level, x, y);
    }
  }
}

void Tints::set(int x, int y, std::uint8_t terrain) {
  if (std::exchange(cells_[index(0, x, y)], terrain) == terrain) return;
  for (int level = 1; level <= std::ssize(means_); ++level) average(level, x >> level, y >> level);
}

void Tints::paint_row(int level, int row, std::span<const int> columns, Color* pixel) const {
  for (const int x : columns) *pixel++ = color_at(level, x, row);
}

// Red and blue share one sum.
void Tints::average(int level, int x, int y) {
  const int finer = level - 1;
  Color red_blue = 0x020002;
  Color green = 0x000200;
  for (const int row : {2 * y, std::min(2 * y + 1, down(finer) - 1)}) {
    for (const int column : {2 * x, std::min(2 * x + 1, across(finer) - 1)}) {
      const Color color = color_at(finer, column, row);
      red_blue += color & 0xff00ff;
      green += color & 0x00ff00;
    }
  }
  means_[finer][index(level, x, y)] = (red_blue >> 2 & 0xff00ff) | (green >> 2 & 0x00ff00);
}

}  // namespace npcsim::viewer
