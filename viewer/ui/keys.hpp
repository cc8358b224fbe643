// The keyboard's shortcuts, and steering by keys.
#pragma once

#include "ui/workspace.hpp"

namespace npcsim::viewer {

class Keys {
 public:
  // Does nothing while a text box has the keyboard.
  void obey(Workspace& workspace);

 private:
  void steer(Workspace& workspace, Vec direction);

  Vec steered_;
  double next_steer_seconds_ = 0;
};

}  // namespace npcsim::viewer
