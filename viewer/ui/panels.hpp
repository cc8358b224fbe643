// The panels that keep nothing from one frame to the next. Each draws into the current window, and has a file of its
// own.
#pragma once

#include "draw/canvas.hpp"
#include "ui/workspace.hpp"

namespace npcsim::viewer {

void legend_panel(Workspace& workspace);
void terrain_panel(Workspace& workspace);
void values_panel(Workspace& workspace);
void plots_panel(Workspace& workspace);
void log_panel(Workspace& workspace);
Color color_of(Journal::Level level);

// These make windows of their own, over `area`.
void banners(Workspace& workspace, const Box& area);
void help_overlay(Workspace& workspace, const Box& area);

}  // namespace npcsim::viewer
