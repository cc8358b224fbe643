// Stacks boxes in columns so that the lines between them run as level as they can, and seldom cross.
#pragma once

#include <vector>

#include "draw/geometry.hpp"

namespace npcsim::viewer {

struct Slot {
  // A line to a slot of a neighbouring column, which is level if that slot's top is `drop` below this one's.
  struct Tie {
    int other = 0;
    double drop = 0;
  };

  Vec size;
  double margin = 0;  // kept free above and below
  std::vector<Tie> ties;

  Vec corner;  // this and the rest are set by `stack_columns`
  double column_left = 0;
  double column_right = 0;
};

// Indices of slots.
using Columns = std::vector<std::vector<int>>;

// Places the slots right of and below `corner`, and returns the size that they take. Empty columns take no room.
Vec stack_columns(Columns columns, std::vector<Slot>& slots, Vec corner, double column_gap);

}  // namespace npcsim::viewer
