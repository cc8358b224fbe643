// The timeline: pause, step and speed, beside a chart that can be dragged to go to a tick.
#pragma once

#include <optional>

#include "ui/chart.hpp"
#include "ui/workspace.hpp"

namespace npcsim::viewer {

// To the next of the usual speeds, up (1) or down (-1).
void change_speed(Workspace& workspace, int direction);

class TimelinePanel {
 public:
  void show(Workspace& workspace);

 private:
  void scrubber(Workspace& workspace, const Box& box);

  ChartFigure chart_;
  std::optional<std::uint32_t> dragged_to_;
};

}  // namespace npcsim::viewer
