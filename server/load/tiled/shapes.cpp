#include "load/tiled/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>
#include <utility>

#include "core/error.hpp"

namespace npcsim::load::tiled {
namespace {

constexpr double kRoundingSlack = 1e-7;
constexpr double kFarOff = 1e15;  // beyond any map, and within an integer
// Centres this far off the map still tell that a shape is not thin.
constexpr std::int32_t kMargin = 2;

std::int64_t cell_holding(double position) {
  return static_cast<std::int64_t>(std::floor(std::clamp(position, -kFarOff, kFarOff) + kRoundingSlack));
}

std::int64_t first_centre_from(double position) {
  return static_cast<std::int64_t>(std::ceil(std::clamp(position, -kFarOff, kFarOff) - 0.5 - kRoundingSlack));
}

std::pair<std::int64_t, std::int64_t> covered(double low, double high) {
  const std::int64_t first = first_centre_from(low);
  const std::int64_t end = first_centre_from(high);
  const std::int64_t middle = cell_holding((low + high) / 2);
  return first < end ? std::pair(first, end) : std::pair(middle, middle + 1);
}

// The cells whose insides the range meets. A range that is only a border may have the cell after it.
std::pair<std::int64_t, std::int64_t> touched(double low, double high, bool borders_count) {
  const std::int64_t first = cell_holding(low);
  const std::int64_t end = -cell_holding(-high);
  return {first, borders_count ? std::max(end, first + 1) : end};
}

std::pair<std::int32_t, std::int32_t> cut_to(std::pair<std::int64_t, std::int64_t> range, std::int32_t low,
                                             std::int32_t high) {
  return {static_cast<std::int32_t>(std::clamp<std::int64_t>(range.first, low, high)),
          static_cast<std::int32_t>(std::clamp<std::int64_t>(range.second, low, high))};
}

std::pair<Vector, Vector> extent_of(const Shape& shape) {
  const auto [left, right] = std::ranges::minmax(shape.points, {}, &Vector::x);
  const auto [top, bottom] = std::ranges::minmax(shape.points, {}, &Vector::y);
  return {{left.x, top.y}, {right.x, bottom.y}};
}

// The image of the unit circle.
struct EllipseAxes {
  explicit EllipseAxes(const Shape& box)
      : centre((box.points[0] + box.points[2]) * 0.5),
        across((box.points[1] - box.points[0]) * 0.5),
        down((box.points[3] - box.points[0]) * 0.5) {}

  Vector centre;
  Vector across;
  Vector down;
};

std::vector<Vector> ellipse_outline(const Shape& shape) {
  constexpr int kSides = 36;
  const EllipseAxes axes(shape);
  std::vector<Vector> outline;
  outline.reserve(kSides);
  for (int side = 0; side < kSides; ++side) {
    const Vector arm = rotated({1, 0}, 360.0 * side / kSides);
    outline.push_back(axes.centre + axes.across * arm.x + axes.down * arm.y);
  }
  return outline;
}

}  // namespace

Shape box_shape(Vector start, Vector size) {
  if (size.x == 0 && size.y == 0) return {Shape::Form::Dot, {start}};
  return {Shape::Form::Polygon, {start, start + Vector{size.x, 0}, start + size, start + Vector{0, size.y}}};
}

// A series in plain arithmetic gives the same bits everywhere, which libm does not.
Vector rotated(Vector arm, double degrees) {
  const double angle = (degrees - 360 * std::floor(degrees / 360 + 0.5)) * std::numbers::pi / 180;
  Vector sum = arm;
  for (int power = 1; power <= 30 && angle != 0; ++power) {
    arm = {-arm.y * angle / power, arm.x * angle / power};
    sum = sum + arm;
  }
  return sum;
}

TileBox tiles_under(const Shape& shape) {
  const auto [low, high] = extent_of(shape);
  TileBox box;
  std::tie(box.left, box.right) = covered(low.x, high.x);
  std::tie(box.top, box.bottom) = covered(low.y, high.y);
  return box;
}

TileBox tiles_round(const Shape& shape) {
  const auto [low, high] = extent_of(shape);
  return {cell_holding(low.x), cell_holding(low.y), cell_holding(high.x) + 1, cell_holding(high.y) + 1};
}

Vector middle_of(const Shape& shape) {
  const auto [low, high] = extent_of(shape);
  return (low + high) * 0.5;
}

std::optional<CellBox> cells_within(const TileBox& box, Cell map_size) {
  const auto [left, right] = cut_to({box.left, box.right}, 0, map_size.x);
  const auto [top, bottom] = cut_to({box.top, box.bottom}, 0, map_size.y);
  if (left == right || top == bottom) return std::nullopt;
  return CellBox{{left, top}, {right - 1, bottom - 1}};
}

Point nearest_point_within(Vector position, Cell map_size) {
  const auto coordinate = [](double cells, std::int32_t side) {
    const double exact = std::floor((cells + kRoundingSlack) * kOne);
    return static_cast<std::int32_t>(std::clamp(exact, 0.0, static_cast<double>(to_fixed(side) - 1)));
  };
  return {coordinate(position.x, map_size.x), coordinate(position.y, map_size.y)};
}

Rasteriser::Rasteriser(Cell map_size, Location where)
    : size_(map_size), where_(std::move(where)), steps_left_(100'000'000 + std::int64_t{8} * map_size.x * map_size.y) {}

void Rasteriser::spend(std::int64_t steps) {
  steps_left_ -= steps;
  if (steps_left_ < 0) throw InputError(where_, "the shapes and large tiles cover the map too many times over");
}

void Rasteriser::cover(const Shape& shape, FunctionRef<void(Cell)> visit) {
  constexpr std::int64_t kStepsPerPoint = 4;
  spend(kStepsPerPoint * std::ssize(shape.points));
  if (shape.form == Shape::Form::Dot) return;
  const bool is_ellipse = shape.form == Shape::Form::Ellipse;
  const bool is_closed = shape.form != Shape::Form::Line;
  if (is_closed && (is_ellipse ? fill_ellipse(shape, visit) : fill_polygon(shape, visit))) return;
  const std::vector<Vector> outline = is_ellipse ? ellipse_outline(shape) : shape.points;
  const auto [low, high] = extent_of(shape);
  const bool is_flat = high.x - low.x < 4 * kRoundingSlack || high.y - low.y < 4 * kRoundingSlack;
  for (std::size_t at = is_closed ? 0 : 1; at < outline.size(); ++at) {
    const Vector from = outline[(at + outline.size() - 1) % outline.size()];
    if (from.x != outline[at].x || from.y != outline[at].y) trace(from, outline[at], !is_closed || is_flat, visit);
  }
}

bool Rasteriser::fill_span(std::int32_t y, double from, double to, FunctionRef<void(Cell)> visit) {
  const std::pair range{first_centre_from(from), first_centre_from(to)};
  const auto [first, end] = cut_to(range, 0, y >= 0 && y < size_.y ? size_.x : 0);
  spend(end - first + 1);
  for (std::int32_t x = first; x < end; ++x) visit({x, y});
  return range.first < range.second;
}

bool Rasteriser::fill_polygon(const Shape& shape, FunctionRef<void(Cell)> visit) {
  const auto [low, high] = extent_of(shape);
  const auto [top, bottom] = cut_to({first_centre_from(low.y), first_centre_from(high.y)}, -kMargin, size_.y + kMargin);
  bool covers_any = false;
  std::vector<double> crossings;
  for (std::int32_t y = top; y < bottom; ++y) {
    spend(std::ssize(shape.points));
    const double row = y + 0.5;
    crossings.clear();
    Vector from = shape.points.back();
    for (const Vector to : shape.points) {
      if ((from.y <= row + kRoundingSlack) != (to.y <= row + kRoundingSlack))
        crossings.push_back(from.x + (to.x - from.x) * std::clamp((row - from.y) / (to.y - from.y), 0.0, 1.0));
      from = to;
    }
    std::ranges::sort(crossings);
    for (std::size_t at = 1; at < crossings.size(); at += 2)
      covers_any |= fill_span(y, crossings[at - 1], crossings[at], visit);
  }
  return covers_any;
}

bool Rasteriser::fill_ellipse(const Shape& shape, FunctionRef<void(Cell)> visit) {
  const auto [centre, across, down] = EllipseAxes(shape);
  const double reach_squared = across.y * across.y + down.y * down.y;
  const double area = std::abs(across.x * down.y - across.y * down.x);
  if (area < kRoundingSlack || reach_squared < kRoundingSlack) return false;
  const double lean = (across.x * across.y + down.x * down.y) / reach_squared;
  const double reach = std::sqrt(reach_squared);
  const auto [top, bottom] =
      cut_to({first_centre_from(centre.y - reach), first_centre_from(centre.y + reach)}, -kMargin, size_.y + kMargin);
  bool covers_any = false;
  for (std::int32_t y = top; y < bottom; ++y) {
    const double rise = y + 0.5 - centre.y;
    const double half = area * std::sqrt(std::max(0.0, reach_squared - rise * rise)) / reach_squared;
    covers_any |= fill_span(y, centre.x + lean * rise - half, centre.x + lean * rise + half, visit);
  }
  return covers_any;
}

void Rasteriser::trace(Vector from, Vector to, bool borders_count, FunctionRef<void(Cell)> visit) {
  if (from.y > to.y) std::swap(from, to);
  const bool is_level = to.y - from.y < 4 * kRoundingSlack;
  const auto x_at = [&](double y) {
    return from.x + (to.x - from.x) * std::clamp((y - from.y) / (to.y - from.y), 0.0, 1.0);
  };
  const auto [top, bottom] = cut_to(touched(from.y, to.y, borders_count), 0, size_.y);
  for (std::int32_t y = top; y < bottom; ++y) {
    const auto [low, high] = std::minmax({is_level ? from.x : x_at(y), is_level ? to.x : x_at(y + 1)});
    const auto [first, end] = cut_to(touched(low, high, borders_count), 0, size_.x);
    spend(std::max(end - first, 1));
    for (std::int32_t x = first; x < end; ++x) visit({x, y});
  }
}

}  // namespace npcsim::load::tiled
