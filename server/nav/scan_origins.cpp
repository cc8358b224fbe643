// Follows each straight direction back from the cell, and from all cells on the way both diagonals, many at a time.
#include "nav/scan_origins.hpp"

#include <algorithm>
#include <bit>

#include "nav/lane.hpp"

namespace npcsim::nav {
namespace {

// Traces back the scans that end in one straight direction. Its plane is the rows or the columns, whichever makes
// that direction run along x.
class Backtrack {
 public:
  Backtrack(const Walls& walls, Direction heading, FunctionRef<void(Cell, Direction)> found)
      : walls_(walls),
        heading_(heading),
        transposed_(heading == South || heading == North),
        plane_(transposed_ ? walls.columns : walls.rows),
        ahead_(flipped(kSteps[heading]).x),
        found_(found) {}

  bool from_round(Cell cell) {
    const Cell centre = flipped(cell);
    for (std::int32_t y = centre.y - 1; y <= centre.y + 1; ++y) {
      for (std::int32_t x = centre.x + ahead_; x != centre.x - 2 * ahead_; x -= ahead_) {
        // An earlier cell of the three needs no trace of its own if that of the later one has passed it.
        const bool covered = x != centre.x + ahead_ && passes({x, y}) && plane_.open({x + ahead_, y});
        if (plane_.open({x, y}) && !covered) from({x, y});
      }
    }
    return steps_left_ > 0;
  }

  bool from_only(Cell cell) {
    from(flipped(cell));
    return steps_left_ > 0;
  }

 private:
  static constexpr std::int32_t kMostSteps = 10'000;
  static constexpr std::int32_t kChunkCells = Grid::kSpan - 2;

  Cell flipped(Cell cell) const { return transposed_ ? Cell{cell.y, cell.x} : cell; }

  bool passes(Cell cell) const {
    return plane_.open(cell) && onward_directions(Surroundings(walls_.rows, flipped(cell)), heading_) == 0;
  }

  void from(Cell end) {
    const Cell start{end.x - ahead_ * approach_steps(walls_, flipped(end), heading_), end.y};
    const std::int32_t last = std::max(start.x, end.x);
    for (std::int32_t x = std::min(start.x, end.x); x <= last; x += kChunkCells) {
      const std::uint64_t cells = low_bits(std::min(kChunkCells, last - x + 1));
      follow_diagonals({x, end.y}, cells, -1);
      follow_diagonals({x, end.y}, cells, 1);
    }
  }

  // Steps `cells`, which lie from `first` on, back along the diagonal that leads ahead and by `down`. It reports those
  // on the way that turn into that diagonal, and into the straight directions on both its sides.
  void follow_diagonals(Cell first, std::uint64_t cells, std::int32_t down) {
    const Direction across = first_run({}, flipped({0, down})).direction;
    for (; cells != 0 && --steps_left_ > 0; first = {first.x - ahead_, first.y - down}) {
      const auto open = [&](std::int32_t dx, std::int32_t dy) { return plane_.bits(first.x + dx, first.y + dy); };
      report(first, cells & open(-ahead_, 0) & open(0, down) & ~open(-ahead_, down), heading_);
      report(first, cells & open(0, -down) & open(ahead_, 0) & ~open(ahead_, -down), across);
      cells &= open(-ahead_, 0) & open(0, -down) & open(-ahead_, -down);
    }
  }

  void report(Cell first, std::uint64_t cells, Direction heading) const {
    for (; cells != 0; cells &= cells - 1) found_(flipped({first.x + std::countr_zero(cells), first.y}), heading);
  }

  const Walls& walls_;
  Direction heading_;
  bool transposed_;
  const Grid& plane_;
  std::int32_t ahead_;
  FunctionRef<void(Cell, Direction)> found_;
  std::int32_t steps_left_ = kMostSteps;
};

}  // namespace

bool for_each_scan_origin(const Walls& walls, Cell cell, FunctionRef<void(Cell, Direction)> found) {
  return std::all_of(kStraights.begin(), kStraights.end(),
                     [&](Direction heading) { return Backtrack(walls, heading, found).from_round(cell); });
}

bool for_each_scan_over(const Walls& walls, Cell cell, FunctionRef<void(Cell, Direction)> found) {
  return std::all_of(kStraights.begin(), kStraights.end(),
                     [&](Direction heading) { return Backtrack(walls, heading, found).from_only(cell); });
}

}  // namespace npcsim::nav
