// Pixels in memory. The whole frame, panels included, is drawn on one canvas, so it needs no display or graphics card.
#pragma once

#include <cstddef>
#include <vector>

#include "draw/color.hpp"
#include "draw/geometry.hpp"

namespace npcsim::viewer {

class Canvas {
 public:
  // What it shows afterwards is undefined.
  void resize(int width, int height);

  int width() const { return width_; }
  int height() const { return height_; }
  Box bounds() const { return {0, 0, width_, height_}; }
  Color* row(int y) { return pixels_.data() + static_cast<std::ptrdiff_t>(y) * width_; }
  const Color* row(int y) const { return pixels_.data() + static_cast<std::ptrdiff_t>(y) * width_; }

  // Drawing stays inside this box.
  const Box& clip() const { return clip_; }
  void set_clip(const Box& box) { clip_ = box.cut_to(bounds()); }

  void fill(const Box& box, Color color, unsigned alpha = kOpaque);
  // Smooth, and one pixel wide.
  void line(Vec from, Vec to, Color color, unsigned alpha);
  void paste(const Canvas& picture, int left, int top);

 private:
  int width_ = 0;
  int height_ = 0;
  Box clip_;
  std::vector<Color> pixels_;
};

}  // namespace npcsim::viewer
