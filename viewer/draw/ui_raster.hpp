// Draws Dear ImGui's output on a canvas. SDL's software renderer is too slow at triangles for this.
#pragma once

#include "draw/canvas.hpp"

struct ImDrawData;
struct ImFontAtlas;

namespace npcsim::viewer {

// One byte of ink a pixel.
struct AtlasPixels {
  unsigned char* ink = nullptr;
  int width = 0;
  int height = 0;
};

// Builds the atlas if that is yet to be done.
AtlasPixels pixels_of(ImFontAtlas& fonts);

// Text and images must be drawn at their own size, and lines without the atlas. A shape may fade, but has one colour.
// A texture id other than the atlas's is a `const Canvas*`.
void draw_ui(Canvas& canvas, const ImDrawData& ui, ImFontAtlas& fonts);

}  // namespace npcsim::viewer
