// The viewer without its window: input comes through Dear ImGui, and each frame is left on a canvas.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "draw/canvas.hpp"
#include "proto/address.hpp"
#include "ui/overlay_choice.hpp"

namespace npcsim::viewer {

// Whom to talk to, and what to show first.
struct Opening {
  proto::Address address;
  std::string token;
  bool read_only = false;
  std::optional<Vec> center;
  std::optional<double> zoom;      // pixels a cell
  std::string select;              // an id or a selector
  std::vector<std::string> plots;  // as the selected NPC, if there is one
  OverlayChoice overlays;
  bool panels = true;
};

// There can be one at a time, since it owns Dear ImGui's context.
class Screen {
 public:
  explicit Screen(const Opening& opening);
  ~Screen();

  // Takes in the server's news. True if there was any, or if something is gliding.
  bool receive(double now_seconds);
  // Obeys the input, and draws.
  const Canvas& draw(int width, int height, double scale);

  // The last frame showed a snapshot of what was asked for, and no question is open.
  bool complete() const;
  // Why there is no server; empty if there is one.
  std::string problem() const;
  bool turned_away() const;
  // For the window: "tag - paused at tick 120 - NPC 7 - npcsim".
  std::string title() const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace npcsim::viewer
