// Smooth-edged figures of any size. Each costs only its pixels within the canvas's clip.
#pragma once

#include "draw/canvas.hpp"

namespace npcsim::viewer {

// Filled with `inner`, and edged within its radius by `edge_width` pixels of `edge`.
void draw_disc(Canvas& canvas, Vec center, double radius, Color inner, Color edge, double edge_width);
// A triangle, from the middle of its base to its tip.
void draw_wedge(Canvas& canvas, Vec base, Vec tip, double half_width, Color color);
// One pixel wide.
void draw_ring(Canvas& canvas, Vec center, double radius, Color color, unsigned alpha);

}  // namespace npcsim::viewer
