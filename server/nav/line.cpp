// Tests lines against the bit rows, a row at a time.
#include "nav/line.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace npcsim::nav {
namespace {

// Beyond this, testing a line's whole box is more often wasted than not.
constexpr std::int32_t kMaxBoxRows = 8;

struct Columns {
  std::int32_t first;
  std::int32_t last;
};

// The columns that a downward line touches on each border between two rows, from the top.
class BorderCrossings {
 public:
  BorderCrossings(Point top, Point bottom) : unit_((std::int64_t{bottom.y} - top.y) * kOne) {
    const std::int64_t dx = std::int64_t{bottom.x} - top.x;
    const std::int64_t dy = std::int64_t{bottom.y} - top.y;
    const std::int64_t scaled_x = top.x * dy + (to_fixed(cell_of(top).y + 1) - top.y) * dx;
    column_ = scaled_x / unit_;
    remainder_ = scaled_x % unit_;
    column_step_ = divide_down(dx, dy);
    remainder_step_ = (dx - column_step_ * dy) * kOne;
  }

  Columns next() {
    const auto column = static_cast<std::int32_t>(column_);
    const Columns touched{column - static_cast<std::int32_t>(remainder_ == 0), column};
    remainder_ += remainder_step_;
    const bool carry = remainder_ >= unit_;
    remainder_ -= carry ? unit_ : 0;
    column_ += column_step_ + static_cast<std::int64_t>(carry);
    return touched;
  }

 private:
  std::int64_t unit_;  // the crossing lies at column_ + remainder_ / unit_
  std::int64_t column_;
  std::int64_t remainder_;
  std::int64_t column_step_;
  std::int64_t remainder_step_;
};

inline bool columns_open(const Grid& grid, Columns span, std::int32_t y) {
  for (; span.last - span.first >= Grid::kSpan; span.first += Grid::kSpan) {
    if ((~grid.bits(span.first, y) & low_bits(Grid::kSpan)) != 0) return false;
  }
  return (~grid.bits(span.first, y) & low_bits(span.last - span.first + 1)) == 0;
}

inline bool small_box_open(const Grid& grid, Cell a, Cell b) {
  const std::int32_t columns = std::abs(a.x - b.x) + 1;
  const std::int32_t rows = std::abs(a.y - b.y) + 1;
  if (columns > Grid::kSpan || rows > kMaxBoxRows) return false;
  const std::int32_t left = std::min(a.x, b.x);
  const std::int32_t top = std::min(a.y, b.y);
  const std::int32_t bottom = std::max(a.y, b.y);
  // Reading a row twice is cheaper than mispredicting the end of a loop.
  std::uint64_t open = grid.bits(left, top) & grid.bits(left, std::min(top + 1, bottom)) & grid.bits(left, bottom);
  for (std::int32_t y = top + 2; y < bottom; ++y) open &= grid.bits(left, y);
  return (~open & low_bits(columns)) == 0;
}

// `ignored` is 1 to leave out the end cells, which lie at the outer ends of the first and the last row's columns.
// Calls `accept(columns, y)` for each row while it gives true, and tells whether it always did.
template <class Accept>
bool all_touched_rows(Point top, Point bottom, std::int32_t ignored, const Accept& accept) {
  if (top.y > bottom.y) std::swap(top, bottom);
  const Cell first = cell_of(top);
  const Cell last = cell_of(bottom);
  const std::int32_t left = std::min(first.x, last.x);
  const std::int32_t right = std::max(first.x, last.x);
  if (first.y == last.y) return (left == right && ignored != 0) || accept({left + ignored, right - ignored}, first.y);

  const std::int32_t inward = first.x <= last.x ? ignored : -ignored;
  const auto row_open = [&](Columns above, Columns below, std::int32_t y) {
    const Columns span = first.x <= last.x ? Columns{above.first, below.last} : Columns{below.first, above.last};
    return accept(span, y);
  };
  BorderCrossings crossings(top, bottom);
  Columns above{first.x + inward, first.x + inward};
  for (std::int32_t y = first.y; y < last.y; ++y) {
    Columns below = crossings.next();
    below.first = std::max(below.first, left);
    if (!row_open(above, below, y)) return false;
    above = below;
  }
  return row_open(above, {last.x - inward, last.x - inward}, last.y);
}

bool touched_cells_open(const Grid& grid, Point a, Point b, std::int32_t ignored) {
  return all_touched_rows(a, b, ignored, [&](Columns span, std::int32_t y) { return columns_open(grid, span, y); });
}

inline bool line_open(const Grid& grid, Point a, Point b, std::int32_t ignored) {
  if (!grid.contains(cell_of(a)) || !grid.contains(cell_of(b))) return false;
  return small_box_open(grid, cell_of(a), cell_of(b)) || touched_cells_open(grid, a, b, ignored);
}

}  // namespace

bool clear_line(const Grid& grid, Point a, Point b) { return line_open(grid, a, b, 0); }

bool in_sight(const Grid& grid, Point a, Point b) { return line_open(grid, a, b, 1); }

std::int32_t blocked_between(const Grid& grid, Point a, Point b) {
  std::int32_t count = 0;
  all_touched_rows(a, b, 1, [&](Columns span, std::int32_t y) {
    for (std::int32_t x = span.first; x <= span.last; x += Grid::kSpan)
      count += std::popcount(~grid.bits(x, y) & low_bits(std::min(span.last - x + 1, Grid::kSpan)));
    return true;
  });
  return count;
}

bool touches(Point a, Point b, Cell cell) {
  const Cell first = cell_of(a);
  const Cell last = cell_of(b);
  if (cell.x < std::min(first.x, last.x) || cell.x > std::max(first.x, last.x)) return false;
  if (cell.y < std::min(first.y, last.y) || cell.y > std::max(first.y, last.y)) return false;
  // The square's centre must be no farther from the line than its corners reach, measured across the line.
  const std::int64_t dx = std::int64_t{b.x} - a.x;
  const std::int64_t dy = std::int64_t{b.y} - a.y;
  const Point centre = centre_of(cell);
  const std::int64_t across = dx * (centre.y - a.y) - dy * (centre.x - a.x);
  return std::abs(across) <= (std::abs(dx) + std::abs(dy)) * (kOne / 2);
}

}  // namespace npcsim::nav
