// The cells that may be in sight of a point. It errs towards yes, so it can rule targets out but changes no answer;
// that is why it may use floating point.
#pragma once

#include <cstdint>
#include <vector>

#include "core/geometry.hpp"
#include "nav/grid.hpp"

namespace npcsim::sim {

class Viewshed {
 public:
  // Up to `reach` cells away along each axis. `clear` has the cells that let sight through.
  Viewshed(const nav::Grid& clear, Point eye, std::int32_t reach);

  bool may_show(CellBox box) const;
  std::size_t size() const { return spans_.size(); }

 private:
  // Both ends are inside.
  struct Span {
    std::int32_t y = 0;
    std::int32_t first = 0;
    std::int32_t last = 0;
  };
  // The rays between two slopes, in x for each unit of y, that passed the last row between two columns.
  struct Beam {
    double left = 0;
    double right = 0;
    std::int32_t first = 0;
    std::int32_t last = 0;
  };

  void sweep(int direction);
  void cross_row(const Beam& beam, std::int32_t y, double near, double far, std::vector<Beam>& passed);
  // The first cell from `x` on that is as open or blocked as wanted; `end` if there is none before it.
  std::int32_t seek_right(std::int32_t x, std::int32_t end, std::int32_t y, bool open) const;
  // The first blocked cell from `x` down; `end` if there is none before it.
  std::int32_t wall_to_left(std::int32_t x, std::int32_t end, std::int32_t y) const;
  std::uint64_t open_bits(std::int32_t x, std::int32_t y) const;

  const nav::Grid& clear_;
  Point eye_;
  CellBox window_;
  CellBox bounds_;
  std::vector<Span> spans_;  // by row
};

}  // namespace npcsim::sim
