// Shapes as signed distances: negative inside, and in radii.
#include "draw/shapes.hpp"

#include <array>
#include <numbers>

namespace npcsim::viewer {
namespace {

struct Figure {
  int corners = 0;   // none for a circle
  double reach = 1;  // of the corners, chosen so that all shapes look about as large
  double notch = 0;  // the reach of every second corner, for a star
  double turn = 0;   // in whole turns; without it, the first corner points up
  bool hollow = false;
};

constexpr std::array<Figure, kShapeCount> kFigures = {{
    {.corners = 0},
    {.corners = 4, .reach = 1.25, .turn = 0.125},
    {.corners = 3, .reach = 1.35},
    {.corners = 4, .reach = 1.25},
    {.corners = 10, .reach = 1.35, .notch = 0.62},
    {.corners = 0, .reach = 1.05, .hollow = true},
    {.corners = 3, .reach = 1.35, .turn = 0.5},
    {.corners = 8, .reach = 1.35, .notch = 0.55, .turn = 0.125},
    {.corners = 4, .reach = 1.35, .turn = 0.125, .hollow = true},
    {.corners = 5, .reach = 1.15},
    {.corners = 8, .reach = 1.35, .notch = 0.55},
    {.corners = 4, .reach = 1.35, .hollow = true},
}};

constexpr double kLongestReach = 1.35;
constexpr double kHollowWall = 0.45;

std::vector<Vec> corners_of(const Figure& figure) {
  std::vector<Vec> corners;
  for (int corner = 0; corner < figure.corners; ++corner) {
    const double angle = 2 * std::numbers::pi * (figure.turn + static_cast<double>(corner) / figure.corners);
    const double reach = figure.notch > 0 && corner % 2 == 1 ? figure.notch : figure.reach;
    corners.push_back(Vec{std::sin(angle), -std::cos(angle)} * reach);
  }
  return corners;
}

double distance_to_polygon(const std::vector<Vec>& corners, Vec point) {
  double nearest = HUGE_VAL;
  bool inside = false;
  Vec from = corners.back();
  for (const Vec to : corners) {
    nearest = std::min(nearest, distance_to_segment(point, from, to));
    const bool level = (from.y > point.y) != (to.y > point.y);
    if (level && point.x < from.x + (point.y - from.y) * (to.x - from.x) / (to.y - from.y)) inside = !inside;
    from = to;
  }
  return inside ? -nearest : nearest;
}

std::uint8_t coverage(double pixels_outside) {
  return static_cast<std::uint8_t>(round_int(std::clamp(0.5 - pixels_outside, 0.0, 1.0) * kOpaque));
}

}  // namespace

Mask make_mask(int shape, double radius, Vec shift) {
  const Figure& figure = kFigures[shape];
  const std::vector<Vec> corners = corners_of(figure);
  const double border = radius < 3 ? 0 : radius / 6;
  const int half = floor_int(radius * kLongestReach + border + 0.5) + 1;
  Mask mask{.side = 2 * half + 1};
  for (int y = -half; y <= half; ++y) {
    for (int x = -half; x <= half; ++x) {
      const Vec point = (Vec{x + 0.5, y + 0.5} - shift) * (1 / radius);
      const double outside = corners.empty() ? length(point) - figure.reach : distance_to_polygon(corners, point);
      mask.body.push_back(coverage((figure.hollow ? std::max(outside, -outside - kHollowWall) : outside) * radius));
      mask.rim.push_back(border > 0 ? coverage(outside * radius - border) : mask.body.back());
    }
  }
  return mask;
}

}  // namespace npcsim::viewer
