// Draws Dear ImGui's output on a canvas. SDL's software renderer is too slow at triangles for this.
#pragma once

#include "draw/canvas.hpp"

struct ImDrawData;
struct ImFontAtlas;

namespace npcsim::viewer {

// Text and images must be drawn at their own size, and lines without the atlas. A shape may fade, but has one colour.
// A texture id other than the atlas's is a `const Canvas*`.
void draw_ui(Canvas& canvas, const ImDrawData& ui, const ImFontAtlas& atlas);

}  // namespace npcsim::viewer
