// The legend: every state with its shape, colour and number of NPCs.
#include "ui/breakpoints_panel.hpp"
#include "ui/panels.hpp"
#include "ui/widgets.hpp"
#include "ui/words.hpp"

namespace npcsim::viewer {
namespace {

void draw_legend_row(const Workspace& workspace, const Cast::Row& row, Vec corner, Vec size) {
  constexpr int kDeepestIndent = 6;
  const proto::State& state = workspace.scene().states(row.state);
  const Look& look = workspace.look(row.state);
  const bool innermost = !state.has_initial();
  const unsigned alpha = look.hidden ? 70 : kOpaque;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  Vec pen = corner + Vec{px(4) + px(12) * std::clamp(row.depth - 1, 0, kDeepestIndent), px(2)};
  if (innermost) {
    const double share = std::min(1.0, look.population / std::max<double>(workspace.look(row.root).population, 1));
    if (share > 0) {
      list.AddRectFilled(im(corner), im(corner + Vec{std::max<double>(size.x * share, px(2)), size.y}),
                         ink(look.color, alpha / 7), px(3));
    }
    draw_shape(list, {pen.x + px(6), corner.y + size.y / 2}, look.shape, ink(look.color, alpha));
    pen.x += px(19);
  }
  const Face face = row.depth == 0 ? Face::Strong : Face::Body;
  const ImU32 color = ink(look.population > 0 && (innermost || row.depth == 0) ? palette::kText : palette::kDim, alpha);
  const std::string count = with_commas(look.population);
  const double count_left = corner.x + size.x - px(4) - text_size(count, face).x;
  list.PushClipRect(im(corner), im({count_left - px(4), corner.y + size.y}), true);
  draw_text(pen, own_name(state), color, face);
  const proto::Machine& machine = workspace.scene().machines(state.machine());
  std::string remark =
      row.depth == 0 && machine.has_extends() ? "extends " + workspace.scene().machines(machine.extends()).name() : "";
  if (state.parallel()) remark += remark.empty() ? "parallel" : ", parallel";
  draw_text(pen + Vec{text_size(own_name(state), face).x + px(6), px(2)}, remark, ink(palette::kFaint, alpha),
            Face::Small);
  list.PopClipRect();
  draw_text({count_left, pen.y}, count, color, face);
  if (breaks_on(workspace, state)) draw_breakpoint_dot({corner.x - px(2), corner.y + size.y / 2});
}

void state_menu(Workspace& workspace, const proto::State& state) {
  label(state.name(), palette::kDim, Face::Small);
  if (ImGui::MenuItem("Go to an NPC in it")) workspace.find(state.name());
  ImGui::BeginDisabled(!workspace.session.may_control());
  if (ImGui::MenuItem("Break when any NPC enters it")) toggle_breakpoint(workspace, state, false);
  if (ImGui::MenuItem("Break when any NPC leaves it")) toggle_breakpoint_on_leaving(workspace, state, false);
  if (ImGui::MenuItem("Spawn NPCs in it")) {
    workspace.tool = Tool::Spawn;
    workspace.spawn_state = state.name();
  }
  if (ImGui::BeginMenu("Send all in it", workspace.scene().events_size() > 0)) {
    for (const std::string& event : workspace.scene().events()) {
      if (ImGui::MenuItem((printable(event) + "##event").c_str())) {
        workspace.controls.send_event(state.name(), event, workspace.event_value);
      }
    }
    ImGui::EndMenu();
  }
  ImGui::EndDisabled();
}

void legend_row(Workspace& workspace, const Cast::Row& row) {
  const Vec corner = vec(ImGui::GetCursorScreenPos());
  const Vec size = {std::max(ImGui::GetContentRegionAvail().x, 1.0F), px(20)};
  const proto::State& state = workspace.scene().states(row.state);
  if (ImGui::InvisibleButton("row", im(size))) workspace.stage.toggle_hidden(workspace.session.picture(), row.state);
  if (ImGui::IsItemHovered()) {
    ImGui::GetWindowDrawList()->AddRectFilled(im(corner), im(corner + size), ink(palette::kRaised), px(3));
  }
  tip(state.name() + (state.region() > 0 ? "\nOn the map, a small mark beside the NPC." : "") +
      "\nClick to hide or show. Right-click for more.");
  if (ImGui::BeginPopupContextItem()) {
    state_menu(workspace, state);
    ImGui::EndPopup();
  }
  draw_legend_row(workspace, row, corner, size);
}

}  // namespace

void legend_panel(Workspace& workspace) {
  heading("STATES");
  const std::span<const Cast::Row> rows = workspace.stage.cast().rows();
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(rows.size()), px(20) + px(1));
  while (clipper.Step()) {
    for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
      const float next_y = ImGui::GetCursorPosY() + px(20) + px(1);
      ImGui::PushID(index);
      legend_row(workspace, rows[index]);
      ImGui::PopID();
      ImGui::SetCursorPosY(next_y);
    }
  }
}

}  // namespace npcsim::viewer
