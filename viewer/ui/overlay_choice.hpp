// What is drawn over the map besides the NPCs.
#pragma once

namespace npcsim::viewer {

struct OverlayChoice {
  bool routes = false;  // of all NPCs; the selected one's is always drawn
  bool sight = false;
  bool events = true;
};

}  // namespace npcsim::viewer
