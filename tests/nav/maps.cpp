// Makes the tests' maps.
#include "nav/maps.hpp"

#include <array>

namespace npcsim::nav {
namespace {

void block_if_on_map(Grid& grid, Cell cell) {
  if (grid.contains(cell)) grid.set_open(cell, false);
}

void add_noise(Grid& grid, Dice& dice, std::int32_t per_mille) {
  for (std::int32_t i = grid.width() * grid.height() * per_mille / 1000; i > 0; --i)
    grid.set_open(dice.cell(grid), false);
}

void add_block(Grid& grid, Dice& dice) {
  const Cell first = dice.cell(grid);
  const Cell size{dice.between(1, 12), dice.between(1, 12)};
  for (std::int32_t i = 0; i < size.x * size.y; ++i)
    block_if_on_map(grid, {first.x + i % size.x, first.y + i / size.x});
}

void add_wall(Grid& grid, Dice& dice, Cell step) {
  Cell cell = dice.cell(grid);
  for (std::int32_t i = dice.between(3, 70); i > 0; --i, cell = {cell.x + step.x, cell.y + step.y}) {
    if (dice.below(25) != 0) block_if_on_map(grid, cell);
  }
}

}  // namespace

Point Dice::point_in(Cell cell) {
  const auto within = [&](std::int32_t whole) {
    const std::array<Fixed, 5> parts{0, kOne / 2, kOne / 4, kOne - 1, below(kOne)};
    return static_cast<std::int32_t>(to_fixed(whole) + parts[static_cast<std::size_t>(below(5))]);
  };
  return {within(cell.x), within(cell.y)};
}

Grid drawn_grid(std::initializer_list<std::string_view> rows) {
  Grid grid(static_cast<std::int32_t>(rows.begin()->size()), static_cast<std::int32_t>(rows.size()));
  Cell cell;
  for (const std::string_view row : rows) {
    for (cell.x = 0; cell.x < grid.width(); ++cell.x) grid.set_open(cell, row[static_cast<std::size_t>(cell.x)] != '#');
    ++cell.y;
  }
  return grid;
}

Grid random_grid(std::uint64_t seed) {
  constexpr std::array<Cell, 12> kSizes{{{1, 70},
                                         {63, 20},
                                         {64, 33},
                                         {65, 17},
                                         {70, 1},
                                         {16, 64},
                                         {7, 9},
                                         {130, 50},
                                         {50, 129},
                                         {48, 48},
                                         {2, 65},
                                         {85, 90}}};
  Dice dice(seed);
  Grid grid(kSizes[seed % kSizes.size()].x, kSizes[seed % kSizes.size()].y);
  const std::int32_t features = 1 + grid.width() * grid.height() / dice.between(60, 300);
  switch (seed % 5) {
    case 0: add_noise(grid, dice, dice.between(50, 450)); break;
    case 1: add_noise(grid, dice, dice.between(2, 40)); break;
    case 2:
      for (std::int32_t i = 0; i < features; ++i) add_block(grid, dice);
      break;
    case 3:
      for (std::int32_t i = 0; i < features; ++i) add_wall(grid, dice, i % 2 == 0 ? Cell{1, 0} : Cell{0, 1});
      break;
    default:
      for (std::int32_t i = 0; i <= features / 2; ++i) add_wall(grid, dice, {i % 2 == 0 ? 1 : -1, 1});
  }
  return grid;
}

}  // namespace npcsim::nav
