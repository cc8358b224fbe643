// The run so far: the states' shares as stacked bands, and each metric as a line over its own range.
#pragma once

#include <cstdint>

#include "draw/canvas.hpp"
#include "ui/workspace.hpp"

namespace npcsim::viewer {

// A span of ticks, laid across a box of the screen.
struct TimeAxis {
  Box box;
  std::uint32_t first_tick = 0;
  std::uint32_t last_tick = 0;

  double x_of(double tick) const;
  double tick_at(double x) const;
  friend bool operator==(const TimeAxis&, const TimeAxis&) = default;
};

class ChartFigure {
 public:
  void draw(const Workspace& workspace, const TimeAxis& axis);

 private:
  void paint_states(const Workspace& workspace, const TimeAxis& axis);
  void paint_metrics(const proto::Chart& chart, const TimeAxis& axis);

  Canvas picture_;
  TimeAxis painted_axis_;
  std::uint64_t painted_version_ = 0;
};

// The metrics' names in their colours, with their present values. They make a row from `pen`.
void metric_labels(const Workspace& workspace, Vec pen);
// The tick, and the states and metrics there.
void chart_tip(const Workspace& workspace, std::uint32_t tick);

}  // namespace npcsim::viewer
