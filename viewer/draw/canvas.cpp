// Rectangles and lines on a canvas.
#include "draw/canvas.hpp"

#include <utility>

namespace npcsim::viewer {

void Canvas::resize(int width, int height) {
  width_ = std::max(width, 0);
  height_ = std::max(height, 0);
  pixels_.resize(static_cast<std::size_t>(width_) * height_);
  clip_ = bounds();
}

void Canvas::fill(const Box& box, Color color, unsigned alpha) {
  const Box area = box.cut_to(clip_);
  if (area.empty()) return;
  const int count = area.width();
  for (int y = area.top; y < area.bottom; ++y) {
    Color* pixels = row(y) + area.left;
    if (alpha == kOpaque) {
      std::fill_n(pixels, count, color);
    } else {
      for (int x = 0; x < count; ++x) pixels[x] = blend(pixels[x], color, alpha);
    }
  }
}

void Canvas::line(Vec from, Vec to, Color color, unsigned alpha) {
  // Walk along the longer axis, here called x, and share each step between the two nearest pixels.
  const bool steep = std::abs(to.y - from.y) > std::abs(to.x - from.x);
  const Box area = steep ? Box{clip_.top, clip_.left, clip_.bottom, clip_.right} : clip_;
  if (steep) {
    from = {from.y, from.x};
    to = {to.y, to.x};
  }
  if (from.x > to.x) std::swap(from, to);
  const auto plot = [&](int x, int y, double share) {
    if (y < area.top || y >= area.bottom) return;
    Color& pixel = steep ? row(x)[y] : row(y)[x];
    pixel = blend(pixel, color, static_cast<unsigned>(share * alpha));
  };
  const double slope = (to.y - from.y) / (to.x - from.x);
  const int end = std::min(round_int(to.x), area.right);
  for (int x = std::max(round_int(from.x), area.left); x < end; ++x) {
    const double y = from.y + (x + 0.5 - from.x) * slope - 0.5;
    const int above = floor_int(y);
    plot(x, above, 1 - (y - above));
    plot(x, above + 1, y - above);
  }
}

void Canvas::paste(const Canvas& picture, int left, int top) {
  const Box area = Box{left, top, left + picture.width(), top + picture.height()}.cut_to(clip_);
  if (area.empty()) return;
  for (int y = area.top; y < area.bottom; ++y) {
    std::copy_n(picture.row(y - top) + (area.left - left), area.width(), row(y) + area.left);
  }
}

}  // namespace npcsim::viewer
