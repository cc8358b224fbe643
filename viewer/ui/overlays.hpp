// What is drawn on the map besides walls and NPCs. Those that take a canvas go under the NPCs; the rest go over them,
// into the current window.
#pragma once

#include "draw/canvas.hpp"
#include "ui/workspace.hpp"

namespace npcsim::viewer {

void draw_held_cells(Canvas& canvas, const Workspace& workspace);
void draw_sight(Canvas& canvas, const Workspace& workspace);
void draw_sight_cone(Canvas& canvas, const Workspace& workspace);
void draw_routes(Canvas& canvas, const Workspace& workspace);

// `radius` is that of the markers.
void draw_recent_transitions(const Workspace& workspace, double radius);
void draw_selection(const Workspace& workspace, double radius);

}  // namespace npcsim::viewer
