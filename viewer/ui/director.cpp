// The camera's own moves.
#include "ui/director.hpp"

#include "ui/theme.hpp"

namespace npcsim::viewer {

void Director::direct(Workspace& workspace, double elapsed_seconds) {
  constexpr double kCloseUpPoints = 14;  // a cell
  if (!workspace.session.picture().has_scene()) return;
  Camera& camera = workspace.camera;
  if (!std::exchange(opened_, true)) open(workspace);
  attend_to_halt(workspace);
  if (!opening_.plots.empty() && (opening_.select.empty() || workspace.selected)) {
    const auto npc = opening_.select.empty() ? std::nullopt : workspace.selected;
    for (const std::string& expression : std::exchange(opening_.plots, {})) workspace.toggle_plot(expression, npc);
  }
  const std::optional<Vec> place = workspace.selected_place();
  if (place && std::exchange(workspace.seeking_selected, false)) {
    const bool opening = std::exchange(at_opening_npc_, false);
    const Box& map = workspace.stage.terrain().bounds();
    const bool close = camera.zoom() >= px(kCloseUpPoints);
    if (!close && !(opening && opening_.zoom)) camera.zoom_to(px(kCloseUpPoints));
    if (!close || camera.cells_in_view().cut_to(map) != map) camera.go_to(*place);
    if (opening) camera.arrive();
  }
  if (place && workspace.following) camera.go_to(*place);
  camera.advance(elapsed_seconds);
}

void Director::open(Workspace& workspace) {
  if (opening_.zoom) workspace.camera.zoom_to(*opening_.zoom);
  if (opening_.center) workspace.camera.go_to(*opening_.center);
  workspace.camera.arrive();
  at_opening_npc_ = !opening_.select.empty();
  if (at_opening_npc_) workspace.find(opening_.select);
}

void Director::attend_to_halt(Workspace& workspace) {
  const proto::Halt& halt = workspace.session.status().halt();
  const std::pair which(workspace.session.visits(), halt.number());
  if (!halt.has_npc() || workspace.session.snapshot().tick() + 1 < halt.tick()) return;   // its place is not known yet
  const bool yields_to_option = at_opening_npc_ && last_halt_ == decltype(last_halt_){};  // --select
  if (std::exchange(last_halt_, which) == which) return;
  if (!yields_to_option) workspace.go_to(halt.npc());
  workspace.look_back_wanted |= !halt.expectation().empty();
}

}  // namespace npcsim::viewer
