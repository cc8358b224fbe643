// The key to the map's colours, which is also where a terrain is chosen to paint with.
#include <fmt/core.h>

#include "ui/panels.hpp"
#include "ui/terrain_looks.hpp"
#include "ui/widgets.hpp"

namespace npcsim::viewer {
namespace {

// With each machine that sees it otherwise.
std::string terrain_tip(const proto::Scene& scene, int id) {
  const auto in_full = [](const proto::Terrain& terrain) {
    return effect_of(terrain).empty() ? "cost 1" : effect_of(terrain);
  };
  const std::string usual = in_full(scene.terrains(id));
  std::string text = scene.terrains(id).name() + ": " + usual;
  for (const proto::Machine& machine : scene.machines()) {
    if (machine.terrains().empty() || in_full(machine.terrains(id)) == usual) continue;
    text += fmt::format("\nfor {}: {}", machine.name(), in_full(machine.terrains(id)));
  }
  return text + "\nClick to paint with it.";
}

void terrain_row(Workspace& workspace, int id) {
  const proto::Terrain& terrain = workspace.scene().terrains(id);
  const Vec corner = vec(ImGui::GetCursorScreenPos());
  const Vec size = {std::max(ImGui::GetContentRegionAvail().x, 1.0F), px(19)};
  const bool chosen = workspace.tool == Tool::Terrain && workspace.brush == terrain.name();
  if (ImGui::InvisibleButton("terrain", im(size))) {
    workspace.tool = chosen ? Tool::Select : Tool::Terrain;
    workspace.brush = terrain.name();
  }
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (chosen || ImGui::IsItemHovered()) {
    list.AddRectFilled(im(corner), im(corner + size), ink(chosen ? palette::kChosen : palette::kRaised), px(3));
  }
  if (ImGui::IsItemHovered()) tip(terrain_tip(workspace.scene(), id));
  const Vec swatch = corner + Vec{px(3), px(2)};
  list.AddRectFilled(im(swatch), im(swatch + Vec{px(15), px(15)}), ink(workspace.stage.terrain_looks()[id].color));
  list.AddRect(im(swatch), im(swatch + Vec{px(15), px(15)}), ink(palette::kWhite, 40));
  draw_text(corner + Vec{px(23), px(1)}, terrain.name(), ink(palette::kText));
  const std::string effect = effect_of(terrain);
  const double left = size.x - px(4) - text_size(effect, Face::Small).x;
  if (left > px(29) + text_size(terrain.name(), Face::Body).x) {
    draw_text(corner + Vec{left, px(3)}, effect, ink(palette::kDim), Face::Small);
  }
}

}  // namespace

void terrain_panel(Workspace& workspace) {
  if (!workspace.session.picture().has_terrain()) return;
  heading("TERRAIN");
  // Below a long list of states it may be out of sight when the tool is taken up.
  ImGuiStorage& memory = *ImGui::GetStateStorage();
  const Vec rows = {1, px(20) * workspace.scene().terrains_size()};
  const Vec end = vec(ImGui::GetCursorScreenPos()) + rows;
  if (workspace.tool == Tool::Terrain && !memory.GetBool(ImGui::GetID("painting")) &&
      !ImGui::IsRectVisible(im(end - Vec{1, 1}), im(end))) {
    ImGui::SetScrollHereY(0);
  }
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(1)});
  for (int id = 0; id < workspace.scene().terrains_size(); ++id) {
    ImGui::PushID(id);
    terrain_row(workspace, id);
    ImGui::PopID();
  }
  ImGui::PopStyleVar();
  memory.SetBool(ImGui::GetID("painting"), workspace.tool == Tool::Terrain);
}

}  // namespace npcsim::viewer
