// A pixel is covered by how far its centre lies inside the outline.
#include "draw/figures.hpp"

#include <numbers>

namespace npcsim::viewer {
namespace {

unsigned alpha_at(float pixels_inside) {
  return static_cast<unsigned>(std::min(std::max(0.0F, pixels_inside + 0.5F), 1.0F) * kOpaque);
}

Box pixels_between(const Canvas& canvas, Vec low, Vec high) {
  return Box{floor_int(low.x), floor_int(low.y), floor_int(high.x) + 1, floor_int(high.y) + 1}.cut_to(canvas.clip());
}

}  // namespace

void draw_disc(Canvas& canvas, Vec center, double radius, Color inner, Color edge, double edge_width) {
  const Box area = pixels_between(canvas, center - Vec{radius, radius}, center + Vec{radius, radius});
  const auto outer = static_cast<float>(radius);
  const auto within = static_cast<float>(radius - edge_width);
  const float solid = std::max(within - 0.5F, 0.0F);
  const auto first_x = static_cast<float>(area.left + 0.5 - center.x);
  for (int y = area.top; y < area.bottom; ++y) {
    const auto down = static_cast<float>(y + 0.5 - center.y);
    Color* pixels = canvas.row(y);
    float across = first_x;
    for (int x = area.left; x < area.right; ++x, ++across) {
      const float squared = across * across + down * down;
      if (squared < solid * solid) {
        pixels[x] = inner;
      } else if (squared < (outer + 0.5F) * (outer + 0.5F)) {
        const float distance = std::sqrt(squared);
        pixels[x] = blend(pixels[x], blend(edge, inner, alpha_at(within - distance)), alpha_at(outer - distance));
      }
    }
  }
}

void draw_wedge(Canvas& canvas, Vec base, Vec tip, double half_width, Color color) {
  const double height = length(tip - base);
  if (!(height > 0)) return;
  const Vec along = (tip - base) * (1 / height);
  const Vec across = {-along.y, along.x};
  const Vec spread = {std::abs(across.x) * half_width, std::abs(across.y) * half_width};
  const Box area = pixels_between(canvas, {std::min(base.x - spread.x, tip.x), std::min(base.y - spread.y, tip.y)},
                                  {std::max(base.x + spread.x, tip.x), std::max(base.y + spread.y, tip.y)});
  const double per_slant = 1 / length({height, half_width});
  for (int y = area.top; y < area.bottom; ++y) {
    Color* pixels = canvas.row(y);
    for (int x = area.left; x < area.right; ++x) {
      const Vec point = Vec{x + 0.5, y + 0.5} - base;
      const double ahead = dot(point, along);
      const double from_side = ((height - ahead) * half_width - std::abs(dot(point, across)) * height) * per_slant;
      pixels[x] = blend(pixels[x], color, alpha_at(static_cast<float>(std::min(ahead, from_side))));
    }
  }
}

void draw_ring(Canvas& canvas, Vec center, double radius, Color color, unsigned alpha) {
  if (!(radius > 0)) return;
  const int sides = std::clamp(floor_int(6 * std::sqrt(radius)), 12, 360);
  Vec from = center + Vec{radius, 0};
  for (int side = 1; side <= sides; ++side) {
    const Vec to = center + direction_of(2 * std::numbers::pi * side / sides) * radius;
    canvas.line(from, to, color, alpha);
    from = to;
  }
}

}  // namespace npcsim::viewer
