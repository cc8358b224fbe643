// What Snapshot.shown puts on NPCs: their states' `show`, and the states of their further regions.
#pragma once

#include "draw/markers.hpp"
#include "ui/workspace.hpp"

namespace npcsim::viewer {

// Under the NPCs.
void draw_shown_rings(Canvas& canvas, const Workspace& workspace);
// Over them. `radius` is that of the markers.
void draw_bars_and_regions(Canvas& canvas, const Workspace& workspace, Markers& markers, double radius);
// Into the current window.
void draw_shown_labels(const Workspace& workspace, double radius);

}  // namespace npcsim::viewer
