// The bar along the top: what is being watched, the tools, the overlays, and finding an NPC.
#pragma once

#include <string>

#include "ui/workspace.hpp"

namespace npcsim::viewer {

class TopBar {
 public:
  void show(Workspace& workspace);

 private:
  std::string wanted_;
  float buttons_width_ = 0;  // as last drawn
};

}  // namespace npcsim::viewer
