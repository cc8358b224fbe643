// Laying out the top bar.
#include "ui/top_bar.hpp"

#include <fmt/core.h>

#include "ui/widgets.hpp"
#include "ui/words.hpp"

namespace npcsim::viewer {
namespace {

void pill(std::string_view text, Color color) {
  ImGui::SameLine(0, px(12));
  const Vec size = text_size(text, Face::Small) + Vec{px(28), px(8)};
  const Vec corner = vec(ImGui::GetCursorScreenPos()) + Vec{0, std::floor((ImGui::GetFrameHeight() - size.y) / 2)};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(im(corner), im(corner + size), ink(blend(palette::kPanel, color, 36)), px(11));
  list.AddCircleFilled(im(corner + Vec{px(11), size.y / 2}), px(3), ink(color));
  draw_text(corner + Vec{px(19), px(4)}, text, ink(color), Face::Small);
  ImGui::Dummy(im(size));
}

void status_pills(const Session& session) {
  constexpr double kLongLagSeconds = 2;
  const proto::Status& status = session.status();
  if (!session.online()) return pill("offline", palette::kBad);
  if (status.paused()) {
    pill("paused", palette::kLit);
  } else if (status.overloaded()) {
    pill(fmt::format("overloaded: {:.2g}×", session.snapshot().actual_speed()), palette::kBad);
    tip("Ticks take too long for the speed asked for, so the world runs slower.");
  } else {
    pill("running", palette::kGood);
  }
  if (status.playback()) pill("recording", palette::kAccent);
  if (!session.may_control()) pill("watching only", palette::kDim);
  if (session.lag_seconds() > kLongLagSeconds) pill("waiting for an answer", palette::kBad);
}

void identity(const Workspace& workspace) {
  const bool known = workspace.session.picture().has_scene();
  const std::string name = known ? abridged(workspace.scene().name(), 32) : "npcsim";
  draw_text(vec(ImGui::GetCursorScreenPos()) + Vec{0, px(1)}, name, ink(palette::kText), Face::Title);
  ImGui::Dummy(im(text_size(name, Face::Title)));
  status_pills(workspace.session);
  ImGui::SameLine(0, px(12));
  ImGui::AlignTextToFramePadding();
  const std::string address = to_string(workspace.session.address());
  const auto npcs = workspace.stage.cast().npcs();
  label(known ? fmt::format("{} NPC{}  ·  seed {}  ·  {}", with_commas(npcs), npcs == 1 ? "" : "s",
                            workspace.scene().seed(), address)
              : address,
        palette::kDim);
}

void tool_buttons(Workspace& workspace) {
  const auto tool = [&](const char* name, Tool which, const char* help) {
    if (button(name, workspace.tool == which)) workspace.tool = which;
    tip(help);
    ImGui::SameLine(0, px(2));
  };
  tool("Select", Tool::Select, "Click an NPC to inspect it (Esc)");
  ImGui::BeginDisabled(!workspace.session.may_control());
  tool("Walls", Tool::Walls, "Drag to draw or erase walls (X)");
  if (workspace.session.picture().has_terrain()) tool("Terrain", Tool::Terrain, "Drag to paint terrain (G)");
  tool("Spawn", Tool::Spawn, "Click to add an NPC (N)");
  ImGui::EndDisabled();
}

void overlay_buttons(OverlayChoice& overlays) {
  toggle("Routes", overlays.routes, "Where NPCs are going (R)");
  ImGui::SameLine(0, px(2));
  toggle("Sight", overlays.sight, "What the selected NPC can see (V)");
  ImGui::SameLine(0, px(2));
  toggle("Events", overlays.events, "Recent transitions, with their causes, and what NPCs emit (E)");
}

}  // namespace

void TopBar::show(Workspace& workspace) {
  const float buttons_left = std::max(ImGui::GetWindowContentRegionMax().x - buttons_width_, px(12));
  ImGui::PushClipRect({0, 0}, {buttons_left - px(8), ImGui::GetWindowHeight()}, true);
  identity(workspace);
  ImGui::PopClipRect();
  ImGui::SameLine(buttons_left);
  tool_buttons(workspace);
  ImGui::SameLine(0, px(16));
  overlay_buttons(workspace.overlays);
  ImGui::SameLine(0, px(16));
  ImGui::SetNextItemWidth(px(190));
  workspace.answer_prompt(Prompt::Find);
  if (entry("##find", "Find an id or a state", wanted_)) workspace.find(wanted_);
  tip("An id, or a selector such as: monster.rage where it.health < 50\nEnter it again for the next one. (/)");
  ImGui::SameLine();
  toggle("Help", workspace.help_shown, "Keys and mouse (?)");
  buttons_width_ = ImGui::GetItemRectMax().x - buttons_left;
}

}  // namespace npcsim::viewer
