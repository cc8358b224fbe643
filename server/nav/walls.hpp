// The map as both rows and columns, so that every straight direction can be read a word at a time.
#pragma once

#include <cstdint>
#include <utility>

#include "nav/grid.hpp"

namespace npcsim::nav {

struct Walls {
  explicit Walls(Grid grid) : rows(std::move(grid)), columns(rows.transposed()) {}

  void set_open(Cell cell, bool open) {
    rows.set_open(cell, open);
    columns.set_open({cell.y, cell.x}, open);
  }

  Grid rows;
  Grid columns;
};

}  // namespace npcsim::nav
