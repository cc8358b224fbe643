// Cells and points. x runs right, y down.
#pragma once

#include <cstdint>

#include "core/fixed.hpp"

namespace npcsim {

// Keeps every coordinate within 31 bits, and every squared distance within 63.
inline constexpr std::int32_t kMaxMapSide = 16'384;

struct Cell {
  std::int32_t x = 0;
  std::int32_t y = 0;
  friend constexpr bool operator==(Cell, Cell) = default;
};

// In 65,536ths of a cell. A point on a border belongs to the cell on its right or below it.
struct Point {
  std::int32_t x = 0;
  std::int32_t y = 0;
  friend constexpr bool operator==(Point, Point) = default;
};

// Both corners are inside.
struct CellBox {
  Cell first;
  Cell last;
  friend constexpr bool operator==(CellBox, CellBox) = default;
};

constexpr Cell cell_of(Point point) { return {point.x >> kFractionBits, point.y >> kFractionBits}; }

constexpr Point centre_of(Cell cell) {
  return {static_cast<std::int32_t>(cell.x * kOne + kOne / 2), static_cast<std::int32_t>(cell.y * kOne + kOne / 2)};
}

// For points on a map.
constexpr std::int64_t squared_distance(Point a, Point b) {
  const std::int64_t dx = std::int64_t{a.x} - b.x;
  const std::int64_t dy = std::int64_t{a.y} - b.y;
  return dx * dx + dy * dy;
}

}  // namespace npcsim
