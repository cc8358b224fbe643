// Moving the camera, using the tools, and drawing the world in layers.
#include "ui/world_panel.hpp"

#include <fmt/core.h>

#include "ui/badges.hpp"
#include "ui/links.hpp"
#include "ui/overlays.hpp"
#include "ui/places.hpp"
#include "ui/terrain_looks.hpp"
#include "ui/widgets.hpp"

namespace npcsim::viewer {
namespace {

// The button went up where it went down.
bool clicked(ImGuiMouseButton button) {
  return ImGui::IsItemHovered() && ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(button) &&
         vec(ImGui::GetMouseDragDelta(button)) == Vec{};
}

void move_camera(Workspace& workspace, Vec pointer) {
  constexpr double kZoomANotch = 1.25;
  const ImGuiIO& io = ImGui::GetIO();
  Camera& camera = workspace.camera;
  const bool dragging = ImGui::IsMouseDragging(ImGuiMouseButton_Right) ||
                        ImGui::IsMouseDragging(ImGuiMouseButton_Middle) ||
                        (ImGui::IsMouseDragging(ImGuiMouseButton_Left) && workspace.tool != Tool::Walls &&
                         workspace.tool != Tool::Terrain);
  if (ImGui::IsItemActive() && dragging) {
    workspace.following = false;
    camera.pan(vec(io.MouseDelta));
  }
  if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    camera.zoom_about(workspace.following ? camera.viewport().center() : pointer, std::pow(kZoomANotch, io.MouseWheel));
  }
}

void mark_cell(const Camera& camera, const Box& cell, ImU32 color) {
  const Box box = camera.to_screen(cell);
  ImGui::GetWindowDrawList()->AddRectFilled(im(box.corner()), im(box.corner() + box.size()), color);
}

void use_spawn_tool(Workspace& workspace, Vec pointer) {
  const proto::Scene& scene = workspace.scene();
  const bool known = std::any_of(scene.states().begin(), scene.states().end(),
                                 [&](const proto::State& state) { return state.name() == workspace.spawn_state; });
  if (!known && scene.machines_size() > 0) workspace.spawn_state = scene.machines(0).name();
  const Vec place = workspace.camera.to_map(pointer);
  if (ImGui::IsItemHovered())
    ImGui::GetWindowDrawList()->AddCircle(im(pointer), px(8), ink(palette::kAccent), 0, px(2));
  if (clicked(ImGuiMouseButton_Left)) workspace.controls.spawn(workspace.spawn_state, place.x, place.y);
}

std::string hint_for(const Workspace& workspace) {
  if (workspace.tool == Tool::Walls) return "Drag from the floor to draw walls, or from a wall to erase them";
  if (workspace.tool == Tool::Terrain)
    return "Drag to paint " + workspace.brush + ". Choose another under Terrain, at the left.";
  if (workspace.tool == Tool::Spawn)
    return "Click to spawn a " + workspace.spawn_state + ". Right-click a state for another.";
  if (workspace.playing()) return "Steer with the arrows, WASD or a right click. Digits send events.";
  if (workspace.stage.haze()) return "Too many NPCs to draw one by one: click or scroll to zoom in";
  return {};
}

// "12, 7  ·  mud, cost 2.5", with the machine's name where the selected NPC sees it in its own way.
std::string cell_text(const Workspace& workspace, int x, int y) {
  const proto::Picture& picture = workspace.session.picture();
  std::string text = fmt::format("{}, {}", x, y);
  if (!picture.has_terrain()) return text;
  const proto::Terrain& terrain = workspace.terrain_at(x, y);
  const std::string effect = effect_of(terrain);
  text += "   ·   " + terrain.name();
  if (effect == effect_of(workspace.scene().terrains(picture.terrain(x, y))))
    return effect.empty() ? text : text + ": " + effect;
  return text + ", for this NPC: " + (effect.empty() ? "cost 1" : effect);
}

void draw_footnote(const Workspace& workspace, Vec pointer) {
  std::string text = hint_for(workspace);
  const Vec place = workspace.camera.to_map(pointer);
  if (ImGui::IsItemHovered() && workspace.stage.terrain().bounds().contains(place)) {
    text += (text.empty() ? "" : "   ·   ") + cell_text(workspace, floor_int(place.x), floor_int(place.y));
  }
  if (text.empty()) return;
  const Vec size = text_size(text, Face::Small) + Vec{px(16), px(8)};
  const Vec corner = {workspace.camera.viewport().left + px(8), workspace.camera.viewport().bottom - px(8) - size.y};
  ImGui::GetWindowDrawList()->AddRectFilled(im(corner), im(corner + size), ink(palette::kVoid, 215), px(5));
  draw_text(corner + Vec{px(8), px(4)}, text, ink(palette::kDim), Face::Small);
}

}  // namespace

void WorldPanel::show(Workspace& workspace) {
  const Box& viewport = workspace.camera.viewport();
  ImGui::SetCursorScreenPos(im(viewport.corner()));
  ImGui::InvisibleButton(
      "world", im(viewport.size()),
      ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
  const Vec pointer = vec(ImGui::GetMousePos());
  move_camera(workspace, pointer);
  radius_ = marker_radius(workspace.camera, workspace.stage.crowd().members().size(), ui_scale());
  ImGui::PushClipRect(im(viewport.corner()), im(viewport.corner() + viewport.size()), false);
  draw_places(workspace.scene(), workspace.camera);
  draw_shown_labels(workspace, radius_);
  draw_recent_transitions(workspace, radius_);
  draw_selection(workspace, radius_);
  const proto::Inspection::Link* link = draw_links(workspace, radius_, pointer);
  draw_footnote(workspace, pointer);
  if (workspace.playing() && clicked(ImGuiMouseButton_Right)) {
    const Vec goal = workspace.camera.to_map(pointer);
    workspace.controls.steer(*workspace.selected, goal.x, goal.y);
  }
  switch (workspace.tool) {
    case Tool::Select: use_select_tool(workspace, pointer, link); break;
    case Tool::Walls: use_wall_tool(workspace, pointer); break;
    case Tool::Terrain: use_terrain_tool(workspace, pointer); break;
    case Tool::Spawn: use_spawn_tool(workspace, pointer); break;
  }
  ImGui::PopClipRect();
}

void WorldPanel::draw(Canvas& canvas, const Workspace& workspace) {
  const Stage& stage = workspace.stage;
  stage.terrain().draw(canvas, workspace.camera);
  draw_held_cells(canvas, workspace);
  draw_sight(canvas, workspace);
  draw_sight_cone(canvas, workspace);
  if (stage.haze()) stage.haze()->draw(canvas, workspace.camera);
  draw_routes(canvas, workspace);
  draw_shown_rings(canvas, workspace);
  markers_.draw(canvas, workspace.camera, stage.crowd(), stage.cast().looks(), radius_);
  draw_bars_and_regions(canvas, workspace, markers_, radius_);
}

void WorldPanel::use_select_tool(Workspace& workspace, Vec pointer, const proto::Inspection::Link* link) const {
  constexpr double kZoomIntoCrowd = 4;
  if (!ImGui::IsItemHovered()) return;
  const Stage& stage = workspace.stage;
  const std::optional<std::uint32_t> npc =
      npc_at(pointer, radius_ + px(8), workspace.camera, stage.crowd(), stage.cast().looks());
  if (link != nullptr && !npc) {
    tip(link->has_npc() ? fmt::format("{}: NPC {}. Click to go there.", link->name(), link->npc())
                        : fmt::format("{}: {:.2f}, {:.2f}. Click to go there.", link->name(), link->position().x(),
                                      link->position().y()));
    if (clicked(ImGuiMouseButton_Left)) follow_link(workspace, *link);
    return;
  }
  if (const proto::Dot* dot = npc ? workspace.session.picture().find(*npc) : nullptr) {
    tip(fmt::format("NPC {}  ·  {}", dot->id, workspace.scene().states(dot->state).name()));
  }
  if (!clicked(ImGuiMouseButton_Left)) return;
  if (stage.haze()) {
    workspace.camera.zoom_about(pointer, kZoomIntoCrowd);
  } else {
    workspace.select(npc);
  }
}

void WorldPanel::use_wall_tool(Workspace& workspace, Vec pointer) {
  const Terrain& terrain = workspace.stage.terrain();
  const bool starts = stroke_.empty();
  const std::span<const Box> cells = extend_stroke(workspace, pointer);
  if (starts && !cells.empty()) drawing_walls_ = !terrain.is_wall(cells[0].left, cells[0].top);
  for (const Box& cell : cells) {
    if (terrain.is_wall(cell.left, cell.top) != drawing_walls_)
      workspace.controls.set_wall(cell.left, cell.top, drawing_walls_);
  }
  for (const Box& cell : stroke_)
    mark_cell(workspace.camera, cell, drawing_walls_ ? ink(palette::kWallEdge, 160) : ink(palette::kFloor, 200));
}

void WorldPanel::use_terrain_tool(Workspace& workspace, Vec pointer) {
  const auto& terrains = workspace.scene().terrains();
  if (!workspace.session.picture().has_terrain()) return;
  int brush = terrains.size() - 1;
  while (brush >= 0 && terrains[brush].name() != workspace.brush) --brush;
  if (brush < 0) brush = proto::kWallTerrain + 1;
  workspace.brush = terrains[brush].name();
  for (const Box& cell : extend_stroke(workspace, pointer)) {
    if (workspace.session.picture().terrain(cell.left, cell.top) != brush)
      workspace.controls.set_terrain(cell.left, cell.top, workspace.brush);
  }
  for (const Box& cell : stroke_)
    mark_cell(workspace.camera, cell, ink(workspace.stage.terrain_looks()[brush].color, 200));
}

std::span<const Box> WorldPanel::extend_stroke(const Workspace& workspace, Vec pointer) {
  const Camera& camera = workspace.camera;
  const Vec place = camera.to_map(pointer);
  const Box pointed = cell_box(floor_int(place.x), floor_int(place.y));
  const bool on_map = workspace.stage.terrain().bounds().contains(place) && camera.viewport().contains(pointer);
  if (on_map && ImGui::IsItemHovered()) mark_cell(camera, pointed, ink(palette::kAccent, 70));
  if (!ImGui::IsItemActive() || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    stroke_.clear();
    return {};
  }
  const std::size_t known = stroke_.size();
  // One step at a time, and never diagonally, so that a quick stroke leaves no gap.
  while (on_map && (stroke_.empty() || stroke_.back() != pointed)) {
    const Box cell = stroke_.empty() ? pointed : stroke_.back();
    const Vec rest = pointed.corner() - cell.corner();
    const auto sign = [](double number) { return (number > 0 ? 1 : 0) - (number < 0 ? 1 : 0); };
    stroke_.push_back(std::abs(rest.x) > std::abs(rest.y) ? cell_box(cell.left + sign(rest.x), cell.top)
                                                          : cell_box(cell.left, cell.top + sign(rest.y)));
  }
  return std::span(stroke_).subspan(known);
}

}  // namespace npcsim::viewer
