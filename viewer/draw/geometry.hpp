// Places and rectangles, on the map or on the screen.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace npcsim::viewer {

struct Vec {
  double x = 0;
  double y = 0;

  friend Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
  friend Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
  friend Vec operator*(Vec a, double factor) { return {a.x * factor, a.y * factor}; }
  friend bool operator==(Vec, Vec) = default;
};

inline double dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }
inline double length(Vec a) { return std::sqrt(dot(a, a)); }

inline Vec direction_of(double radians) { return {std::cos(radians), std::sin(radians)}; }

inline double distance_to_segment(Vec point, Vec from, Vec to) {
  const Vec along = to - from;
  const double share = from == to ? 0 : std::clamp(dot(point - from, along) / dot(along, along), 0.0, 1.0);
  return length(point - from - along * share);
}

// Rounds down. Whatever a broken server sends, NaN included, becomes a number that is safe to add to.
inline int floor_int(double number) {
  constexpr int kFar = 1 << 28;
  if (!(number > -kFar && number < kFar)) return number > 0 ? kFar : -kFar;
  const int whole = static_cast<int>(number);
  return whole - (number < whole ? 1 : 0);
}

inline int round_int(double number) { return floor_int(number + 0.5); }

// Whole pixels or cells. `right` and `bottom` lie just outside.
struct Box {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  int width() const { return right - left; }
  int height() const { return bottom - top; }
  bool empty() const { return right <= left || bottom <= top; }
  Vec corner() const { return {static_cast<double>(left), static_cast<double>(top)}; }
  Vec size() const { return {static_cast<double>(width()), static_cast<double>(height())}; }
  Vec center() const { return corner() + size() * 0.5; }
  bool contains(Vec point) const { return point.x >= left && point.x < right && point.y >= top && point.y < bottom; }
  Box grown(int margin) const { return {left - margin, top - margin, right + margin, bottom + margin}; }
  Box cut_to(const Box& other) const {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
  }
  // The four strips of this box that lie outside `hole`.
  std::array<Box, 4> around(const Box& hole) const {
    return {{{left, top, right, hole.top},
             {left, hole.bottom, right, bottom},
             {left, hole.top, hole.left, hole.bottom},
             {hole.right, hole.top, right, hole.bottom}}};
  }
  friend bool operator==(const Box&, const Box&) = default;
};

inline Box box_at(Vec corner, Vec size) {
  return {round_int(corner.x), round_int(corner.y), round_int(corner.x + size.x), round_int(corner.y + size.y)};
}

inline Box cell_box(int x, int y) { return {x, y, x + 1, y + 1}; }

}  // namespace npcsim::viewer
