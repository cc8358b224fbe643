// Why not: the events that the selected NPC ignored, the guards and scores that stopped it, the moves that found
// no way, and the claims that it holds or waits for.
#pragma once

#include <optional>

#include "ui/workspace.hpp"

namespace npcsim::viewer {

class WhyNotPanel {
 public:
  void show(Workspace& workspace);
  // The most that it has needed for this NPC.
  double height() const { return height_; }

 private:
  std::optional<std::uint32_t> shown_npc_;
  double height_ = 0;
};

}  // namespace npcsim::viewer
