// Lines from the selected NPC to the places and NPCs that it has in mind.
#pragma once

#include "ui/workspace.hpp"

namespace npcsim::viewer {

// Draws them into the current window. Gives the one whose line or name is under the pointer, or null.
// `radius` is that of the markers.
const proto::Inspection::Link* draw_links(const Workspace& workspace, double radius, Vec pointer);
// Selects its NPC, or moves the camera to its place.
void follow_link(Workspace& workspace, const proto::Inspection::Link& link);

}  // namespace npcsim::viewer
