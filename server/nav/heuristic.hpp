// A search's lower bounds on the cost from a corner to one cell, which stay true while a few walls are breached.
//
// A path that uses no breach is as long as the landmarks say. One that does is shorter by at most the breaches'
// savings, and is at least as long as the way to a breach and back from one.
#pragma once

#include <algorithm>
#include <span>

#include "nav/landmarks.hpp"

namespace npcsim::nav {

class Heuristic {
 public:
  Heuristic(const JumpGraph& graph, const Landmarks& landmarks, std::span<const Breach> breaches, Cell target)
      : landmarks_(landmarks),
        breaches_(breaches),
        target_(target),
        located_(landmarks.locate(graph, target, breaches)) {
    for (const Breach& breach : breaches) saving_ = std::min(saving_ + breach.saving, kNoWay);
    breach_to_target_ = to_nearest_breach(target);
  }

  Cost lower_bound(CornerId corner, Cell cell) const {
    Cost bound = landmarks_.lower_bound(corner, located_);
    if (!breaches_.empty()) [[unlikely]]
      bound = std::clamp(to_nearest_breach(cell) + breach_to_target_, bound - saving_, bound);
    return std::max(octile_cost(cell, target_), bound);
  }

  void prefetch(CornerId corner) const { landmarks_.prefetch(corner); }

 private:
  // To a cell beside one, since a diagonal step uses a breach without entering it.
  Cost to_nearest_breach(Cell cell) const {
    Cost least = kNoWay;
    for (const Breach& breach : breaches_) least = std::min(least, octile_cost(cell, breach.cell));
    return least - kStraightCost;
  }

  const Landmarks& landmarks_;
  std::span<const Breach> breaches_;
  Cell target_;
  Landmarks::Target located_;
  Cost saving_ = 0;
  Cost breach_to_target_ = 0;
};

}  // namespace npcsim::nav
