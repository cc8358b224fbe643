// The world: the map and its NPCs, and all that the mouse does there.
#pragma once

#include <optional>

#include "draw/markers.hpp"
#include "ui/workspace.hpp"

namespace npcsim::viewer {

class WorldPanel {
 public:
  // The current window must be clear, and cover the camera's viewport.
  void show(Workspace& workspace);
  // What lies under that window.
  void draw(Canvas& canvas, const Workspace& workspace);

 private:
  // `link` is the one under the pointer, if any.
  void use_select_tool(Workspace& workspace, Vec pointer, const proto::Inspection::Link* link) const;
  void use_wall_tool(Workspace& workspace, Vec pointer);
  void use_terrain_tool(Workspace& workspace, Vec pointer);
  // Gives the cells that it has gained.
  std::span<const Box> extend_stroke(const Workspace& workspace, Vec pointer);

  Markers markers_;
  double radius_ = 1;
  bool drawing_walls_ = true;  // or erasing them
  std::vector<Box> stroke_;    // the cells that the button has passed over since it went down
};

}  // namespace npcsim::viewer
