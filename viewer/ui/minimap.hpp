// The whole map in a corner, with a frame round what the camera shows. It appears once part of the map is out of sight.
#pragma once

#include "draw/canvas.hpp"
#include "ui/workspace.hpp"

namespace npcsim::viewer {

class Minimap {
 public:
  // In a window of its own.
  void show(Workspace& workspace);

 private:
  void keep_off_selected(const Workspace& workspace);
  void paint(const Stage& stage, const Box& size);
  void draw_marks(const Workspace& workspace, Vec corner) const;

  Canvas picture_;
  bool at_top_ = false;
  Camera camera_;
  std::uint64_t painted_version_ = 0;
};

}  // namespace npcsim::viewer
