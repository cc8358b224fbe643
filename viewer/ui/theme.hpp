// The viewer's fonts and style, and conversions between its types and Dear ImGui's.
#pragma once

#include <imgui.h>

#include "draw/color.hpp"
#include "draw/geometry.hpp"

namespace npcsim::viewer {

enum class Face : std::uint8_t { Body, Strong, Title, Small, Tiny };

// Makes fonts, shapes and style anew, for `scale` pixels a point. Call it between frames.
void apply_theme(double scale);

ImFont* font(Face face);
float font_size(Face face);
// Points as whole pixels.
float px(double points);
double ui_scale();

// One of the kShapeCount shapes, at the size of text.
void draw_shape(ImDrawList& list, Vec center, int shape, ImU32 color);

inline ImVec2 im(Vec vec) { return {static_cast<float>(vec.x), static_cast<float>(vec.y)}; }
inline Vec vec(ImVec2 point) { return {point.x, point.y}; }
inline ImU32 ink(Color color, unsigned alpha = kOpaque) {
  return IM_COL32(color >> 16 & 0xff, color >> 8 & 0xff, color & 0xff, alpha);
}

}  // namespace npcsim::viewer
