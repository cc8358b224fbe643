// Bit rows along the diagonals, which let a scan skip the cells from which no jump finds anything.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "nav/steps.hpp"
#include "nav/walls.hpp"

namespace npcsim::nav {

class Diagonals {
 public:
  // 64 cells in a diagonal direction. The bits of blocked cells mean nothing.
  struct alignas(32) Stretch {
    std::uint64_t ends = 0;    // no further step can be taken
    std::uint64_t relays = 0;  // a jump point from which paths go on along this diagonal
    std::uint64_t left = 0;    // a jump 45 degrees to the left finds a jump point
    std::uint64_t right = 0;
  };

  explicit Diagonals(const Walls& walls);

  // Call after each single change of the walls.
  void repair(const Walls& walls, Cell changed);

  // The cell's bit within its stretch. The next step leads to the next bit.
  std::int32_t bit(Cell cell, Direction diagonal) const { return position(cell, diagonal) & 63; }
  const Stretch& stretch(Cell cell, Direction diagonal) const { return stretches_[index(cell, diagonal)]; }

  // Whether so many steps can be taken from an open cell.
  bool passable(Cell cell, Run run) const {
    while (true) {
      const std::int32_t first = bit(cell, run.direction);
      const std::uint64_t ends = stretch(cell, run.direction).ends >> first;
      if (ends != 0) return std::countr_zero(ends) >= run.steps;
      run.steps -= 64 - first;
      if (run.steps <= 0) return true;
      cell = moved(cell, run.direction, 64 - first);
    }
  }

  std::size_t memory_bytes() const { return stretches_.size() * sizeof(Stretch); }

 private:
  std::int32_t position(Cell cell, Direction diagonal) const {
    return kSteps[diagonal].y > 0 ? cell.y : last_row_ - cell.y;
  }

  // Stretches lie side by side in bands of 64 rows.
  std::size_t index(Cell cell, Direction diagonal) const {
    const std::int32_t band = (position(cell, diagonal) >> 6) * 4 + (diagonal - SouthEast);
    const std::int32_t column = cell.x + (kSteps[diagonal].x > 0 ? 63 - bit(cell, diagonal) : bit(cell, diagonal));
    return static_cast<std::size_t>(std::ptrdiff_t{band} * band_size_ + column);
  }

  bool write(std::uint64_t Stretch::* plane, Cell cell, Direction diagonal, bool value);
  bool write_jump(Cell cell, Direction heading, bool finds);
  void write_approach(const Walls& walls, Cell end, Direction heading, bool finds);
  void write_steps(Cell cell, Surroundings around);
  void add_cell(const Walls& walls, Cell cell);
  void repair_jump(const Walls& walls, Cell cell, Direction heading);

  std::int32_t last_row_;
  std::int32_t band_size_;
  std::vector<Stretch> stretches_;
};

}  // namespace npcsim::nav
