// The shapes that tell states apart without colour, as smooth-edged masks.
#pragma once

#include <cstdint>
#include <vector>

#include "draw/color.hpp"
#include "draw/geometry.hpp"

namespace npcsim::viewer {

inline constexpr int kShapeCount = 12;

// How the NPCs in one state are drawn.
struct Look {
  Color color = 0;
  int shape = 0;
  bool hidden = false;
  std::uint32_t population = 0;  // the rarer state is drawn on top
};

// A square of alphas, row by row.
struct Mask {
  int side = 0;
  std::vector<std::uint8_t> body;
  std::vector<std::uint8_t> rim;  // the body and a thin border round it
};

// The shape's centre lies `shift`, less than a pixel each way, from the corner of pixel (side / 2, side / 2).
Mask make_mask(int shape, double radius, Vec shift = {});

}  // namespace npcsim::viewer
