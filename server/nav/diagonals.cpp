// Only cells beside a wall, and those on the approach to a jump point, have any bit set: these are all that is visited.
#include "nav/diagonals.hpp"

#include "nav/lane.hpp"

namespace npcsim::nav {
namespace {

constexpr std::int32_t kChunkCells = Grid::kSpan - 2;

// Bit i, for i below kChunkCells, tells whether (x + i, y) is open and has a blocked neighbour.
std::uint64_t beside_walls(const Grid& grid, std::int32_t x, std::int32_t y) {
  const std::uint64_t columns = grid.bits(x - 1, y - 1) & grid.bits(x - 1, y) & grid.bits(x - 1, y + 1);
  return grid.bits(x, y) & ~(columns & columns >> 1 & columns >> 2) & low_bits(kChunkCells);
}

}  // namespace

Diagonals::Diagonals(const Walls& walls)
    : last_row_(walls.rows.height() - 1),
      band_size_(walls.rows.width() + 63),
      stretches_(static_cast<std::size_t>((last_row_ + 64) / 64 * 4 * band_size_)) {
  for (std::int32_t y = 0; y <= last_row_; ++y) {
    for (std::int32_t x = 0; x < walls.rows.width(); x += kChunkCells) {
      for (std::uint64_t cells = beside_walls(walls.rows, x, y); cells != 0; cells &= cells - 1) {
        add_cell(walls, {x + std::countr_zero(cells), y});
      }
    }
  }
}

// Tells whether the bit changed.
inline bool Diagonals::write(std::uint64_t Stretch::* plane, Cell cell, Direction diagonal, bool value) {
  std::uint64_t& word = stretches_[index(cell, diagonal)].*plane;
  const std::uint64_t change = (word ^ (value ? ~std::uint64_t{0} : 0)) & std::uint64_t{1} << bit(cell, diagonal);
  word ^= change;
  return change != 0;
}

inline bool Diagonals::write_jump(Cell cell, Direction heading, bool finds) {
  write(&Stretch::left, cell, diagonal_after(heading), finds);
  return write(&Stretch::right, cell, diagonal_after(turned(heading, 3)), finds);
}

void Diagonals::write_approach(const Walls& walls, Cell end, Direction heading, bool finds) {
  for (std::int32_t steps = approach_steps(walls, end, heading); steps > 0; --steps) {
    write_jump(moved(end, heading, -steps), heading, finds);
  }
}

void Diagonals::write_steps(Cell cell, Surroundings around) {
  for (const Direction left : kStraights) {
    const Direction diagonal = diagonal_after(left);
    const Directions onward = onward_directions(around, left) | onward_directions(around, turned(left, 1));
    write(&Stretch::ends, cell, diagonal, !around.can_step(diagonal));
    write(&Stretch::relays, cell, diagonal, around.can_step(diagonal) && (onward & only(diagonal)) != 0);
  }
}

void Diagonals::add_cell(const Walls& walls, Cell cell) {
  const Surroundings around(walls.rows, cell);
  write_steps(cell, around);
  for (const Direction heading : kStraights) {
    if (onward_directions(around, heading) != 0) write_approach(walls, cell, heading, true);
  }
}

void Diagonals::repair(const Walls& walls, Cell changed) {
  for (const Cell cell : square_round(changed)) {
    if (!walls.rows.contains(cell)) continue;
    write_steps(cell, Surroundings(walls.rows, cell));
    for (const Direction heading : kStraights) repair_jump(walls, cell, heading);
  }
}

// A jump that passes the cell ends as the cell's own does.
void Diagonals::repair_jump(const Walls& walls, Cell cell, Direction heading) {
  const bool open = walls.rows.open(cell);
  const bool finds = open && jump_steps(walls, cell, heading) != 0;
  if (write_jump(cell, heading, finds) && open && onward_directions(Surroundings(walls.rows, cell), heading) == 0) {
    write_approach(walls, cell, heading, finds);
  }
}

}  // namespace npcsim::nav
