// Painting the minimap when it changes, and moving the camera from it.
#include "ui/minimap.hpp"

#include "ui/widgets.hpp"

namespace npcsim::viewer {

void Minimap::show(Workspace& workspace) {
  const Box& map = workspace.stage.terrain().bounds();
  const Box& viewport = workspace.camera.viewport();
  if (map.empty() || workspace.camera.cells_in_view().cut_to(map) == map) return;
  const double side = std::min<double>(px(170), std::min(viewport.width(), viewport.height()) / 3.0);
  const Vec fitted = map.size() * (side / std::max(map.width(), map.height()));
  const Box size = box_at({}, {std::max<double>(fitted.x, px(16)), std::max<double>(fitted.y, px(16))});
  if (painted_version_ != workspace.stage.minimap_version() || size != picture_.bounds()) paint(workspace.stage, size);

  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(4), px(4)});
  keep_off_selected(workspace);
  const Box room = viewport.grown(-round_int(px(10)));
  const Vec pivot = {1, at_top_ ? 0.0 : 1.0};
  card("minimap", room.corner() + Vec{room.size().x, room.size().y * pivot.y}, pivot, palette::kBorder, [&] {
    const Vec corner = vec(ImGui::GetCursorScreenPos());
    ImGui::InvisibleButton("map", im(size.size()));
    if (ImGui::IsItemActive()) {
      workspace.following = false;
      workspace.camera.go_to(camera_.to_map(vec(ImGui::GetMousePos()) - corner));
    }
    draw_picture(picture_, corner);
    draw_marks(workspace, corner);
  });
  ImGui::PopStyleVar();
}

void Minimap::keep_off_selected(const Workspace& workspace) {
  const std::optional<Vec> place = workspace.selected_place();
  if (!place || ImGui::IsAnyMouseDown()) return;
  const Box& viewport = workspace.camera.viewport();
  const Vec size = picture_.bounds().size() + Vec{px(30), px(30)};
  const Box covered = box_at({viewport.right - size.x, at_top_ ? viewport.top : viewport.bottom - size.y}, size);
  if (covered.contains(workspace.camera.to_screen(*place)) && 2 * size.y < viewport.height()) at_top_ = !at_top_;
}

void Minimap::paint(const Stage& stage, const Box& size) {
  painted_version_ = stage.minimap_version();
  picture_.resize(size.width(), size.height());
  camera_.frame(size, stage.terrain().bounds());
  stage.terrain().draw(picture_, camera_);
  if (stage.minimap()) stage.minimap()->draw(picture_, camera_);
}

void Minimap::draw_marks(const Workspace& workspace, Vec corner) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const Box seen = camera_.to_screen(workspace.camera.cells_in_view()).grown(1).cut_to(picture_.bounds());
  list.AddRect(im(corner + seen.corner()), im(corner + seen.corner() + seen.size()), ink(palette::kText, 220), 0, 0,
               px(1));
  if (const std::optional<Vec> place = workspace.selected_place()) {
    list.AddCircleFilled(im(corner + camera_.to_screen(*place)), px(2), ink(palette::kWhite));
  }
}

}  // namespace npcsim::viewer
