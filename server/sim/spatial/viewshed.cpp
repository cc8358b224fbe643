// Beams of rays go row by row away from the eye, and the walls of each row narrow and split them.
// A clear line touches a run of open cells in each row, and the runs of neighbouring rows share a column.
#include "sim/spatial/viewshed.hpp"

#include <algorithm>
#include <bit>

namespace npcsim::sim {
namespace {

// In cells: far more than the rounding of any sum here.
constexpr double kBeamMargin = 1e-4;

}  // namespace

Viewshed::Viewshed(const nav::Grid& clear, Point eye, std::int32_t reach)
    : clear_(clear), eye_(eye), bounds_{cell_of(eye), cell_of(eye)} {
  const Cell own = cell_of(eye);
  window_ = {{std::max(own.x - reach, 0), std::max(own.y - reach, 0)},
             {std::min(own.x + reach, clear.width() - 1), std::min(own.y + reach, clear.height() - 1)}};
  sweep(-1);
  std::ranges::reverse(spans_);
  sweep(1);
  for (const Span& span : spans_) {
    bounds_ = {{std::min(bounds_.first.x, span.first), std::min(bounds_.first.y, span.y)},
               {std::max(bounds_.last.x, span.last), std::max(bounds_.last.y, span.y)}};
  }
}

bool Viewshed::may_show(CellBox box) const {
  if (box.last.x < bounds_.first.x || box.first.x > bounds_.last.x) return false;
  auto span = std::ranges::lower_bound(spans_, box.first.y, {}, &Span::y);
  for (; span != spans_.end() && span->y <= box.last.y; ++span) {
    if (span->first <= box.last.x && span->last >= box.first.x) return true;
  }
  return false;
}

void Viewshed::sweep(int direction) {
  constexpr double kFlattest = 1e12;
  const Cell own = cell_of(eye_);
  std::vector<Beam> beams{{-kFlattest, kFlattest, own.x, own.x}};
  std::vector<Beam> passed;
  double near = 0;
  for (std::int32_t y = own.y; y >= window_.first.y && y <= window_.last.y && !beams.empty(); y += direction) {
    const double far = direction > 0 ? y + 1 - to_double(eye_.y) : to_double(eye_.y) - y;
    passed.clear();
    for (const Beam& beam : beams) cross_row(beam, y, near, far, passed);
    beams.swap(passed);
    near = far;
  }
}

// The row lies between `near` and `far` from the eye.
void Viewshed::cross_row(const Beam& beam, std::int32_t y, double near, double far, std::vector<Beam>& passed) {
  const double eye = to_double(eye_.x);
  const auto column = [&](double x) {
    return static_cast<std::int32_t>(std::clamp<double>(x, window_.first.x, window_.last.x));
  };
  const std::int32_t entry_first = std::max(beam.first, column(eye + beam.left * near - kBeamMargin));
  const std::int32_t entry_last = std::min(beam.last, column(eye + beam.right * near + kBeamMargin));
  if (entry_first > entry_last) return;
  // From an eye on the row's border, rays along that border reach any distance.
  const double depth = std::max(far, kBeamMargin);
  const std::int32_t widest_first = std::min(entry_first, column(eye + beam.left * depth - kBeamMargin));
  const std::int32_t widest_last = std::max(entry_last, column(eye + beam.right * depth + kBeamMargin));
  // A wall's own cell is in sight.
  const std::int32_t first = wall_to_left(entry_first, widest_first, y);
  const std::int32_t last = seek_right(entry_last, widest_last, y, false);
  spans_.push_back({y, first, last});

  for (std::int32_t start = seek_right(first, last + 1, y, true); start <= entry_last;) {
    const std::int32_t end = seek_right(start, last + 1, y, false);
    Beam next{beam.left, beam.right, start, end - 1};
    for (const double distance : {near, far}) {
      if (distance <= 0) continue;
      next.left = std::max(next.left, (start - kBeamMargin - eye) / distance);
      next.right = std::min(next.right, (end + kBeamMargin - eye) / distance);
    }
    if (next.left <= next.right) passed.push_back(next);
    start = seek_right(end, last + 1, y, true);
  }
}

std::int32_t Viewshed::seek_right(std::int32_t x, std::int32_t end, std::int32_t y, bool open) const {
  for (; x < end; x += nav::Grid::kSpan) {
    const std::uint64_t found = (open ? open_bits(x, y) : ~open_bits(x, y)) & nav::low_bits(nav::Grid::kSpan);
    if (found != 0) return std::min(x + std::countr_zero(found), end);
  }
  return end;
}

std::int32_t Viewshed::wall_to_left(std::int32_t x, std::int32_t end, std::int32_t y) const {
  for (; x > end; x -= nav::Grid::kSpan) {
    const std::int32_t from = x - nav::Grid::kSpan + 1;
    const std::uint64_t walls = ~open_bits(from, y) & nav::low_bits(nav::Grid::kSpan);
    if (walls != 0) return std::max(from + static_cast<std::int32_t>(std::bit_width(walls)) - 1, end);
  }
  return end;
}

// The eye's own cell never blocks.
std::uint64_t Viewshed::open_bits(std::int32_t x, std::int32_t y) const {
  const Cell own = cell_of(eye_);
  const bool holds_eye = y == own.y && own.x >= x && own.x < x + nav::Grid::kSpan;
  return clear_.bits(x, y) | (holds_eye ? std::uint64_t{1} << (own.x - x) : 0);
}

}  // namespace npcsim::sim
