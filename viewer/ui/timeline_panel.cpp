// The transport buttons, and scrubbing.
#include "ui/timeline_panel.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "ui/widgets.hpp"
#include "ui/words.hpp"

namespace npcsim::viewer {
namespace {

constexpr std::array<double, 11> kSpeeds = {0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 64, 256};

// `icon` spells the picture from the left: '<' and '>' are triangles, and '|' is a bar.
bool icon_button(std::string_view icon, const char* help, bool chosen = false) {
  ImGui::PushID(help);
  ImGui::PushStyleColor(ImGuiCol_Button, ink(chosen ? palette::kChosen : palette::kRaised));
  const bool pressed = ImGui::Button("##icon", {px(chosen ? 40 : 28), px(28)});
  ImGui::PopStyleColor();
  ImGui::PopID();
  tip(help);
  const auto width_of = [](char part) { return part == '|' ? px(3) : part == ' ' ? px(2) : px(7); };
  Vec pen = (vec(ImGui::GetItemRectMin()) + vec(ImGui::GetItemRectMax())) * 0.5;
  for (const char part : icon) pen.x -= width_of(part) / 2;
  pen.x = std::floor(pen.x);
  const Vec up = {0, -px(5)};
  const ImU32 color = ImGui::GetColorU32(ImGuiCol_Text);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (const char part : icon) {
    const Vec next = pen + Vec{width_of(part), 0};
    if (part == '|') list.AddRectFilled(im(pen + up), im(next - up), color);
    if (part == '>') list.AddTriangleFilled(im(pen + up), im(next), im(pen - up), color);
    if (part == '<') list.AddTriangleFilled(im(next - up), im(pen), im(next + up), color);
    pen = next;
  }
  ImGui::SameLine(0, px(2));
  return pressed;
}

void speed_menu(Workspace& workspace) {
  const double present = workspace.session.online() ? workspace.session.status().speed() : 1;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(8), px(6)});
  ImGui::SetNextItemWidth(px(58));
  const bool open = ImGui::BeginCombo("##speed", fmt::format("{:g}×", present).c_str(),
                                      ImGuiComboFlags_NoArrowButton | ImGuiComboFlags_HeightLargest);
  if (open) {
    for (const double speed : kSpeeds) {
      if (ImGui::Selectable(fmt::format("{:g}×", speed).c_str(), speed == present)) workspace.controls.set_speed(speed);
    }
    ImGui::EndCombo();
  }
  ImGui::PopStyleVar();
  if (!open) tip("Speed ([ and ])");
}

void transport(Workspace& workspace) {
  Controls& controls = workspace.controls;
  const proto::Snapshot& snapshot = workspace.session.snapshot();
  ImGui::BeginDisabled(!workspace.session.may_control());
  if (icon_button("<<", "To the earliest tick kept")) controls.seek(snapshot.first_tick());
  if (icon_button("<|", "One tick back (,)")) controls.step(-1);
  if (icon_button(workspace.session.status().paused() ? ">" : "| |", "Pause or resume (Space)", true))
    controls.toggle_pause();
  if (icon_button("|>", "One tick forward (.)")) controls.step(1);
  if (icon_button(">>", "To the latest tick")) controls.seek(snapshot.last_tick());
  ImGui::SameLine(0, px(8));
  speed_menu(workspace);
  ImGui::EndDisabled();
}

void draw_playhead(const TimeAxis& axis, std::uint32_t tick) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const double x = std::round(std::clamp<double>(axis.x_of(tick), axis.box.left, axis.box.right));
  const double top = axis.box.top;
  const double bottom = axis.box.bottom;
  list.AddRectFilled(im({x, top}), im({static_cast<double>(axis.box.right), bottom}), ink(palette::kVoid, 130));
  list.AddRectFilled(im({x - px(1), top - px(2)}), im({x + px(1), bottom + px(2)}), ink(palette::kLit));
  list.AddTriangleFilled(im({x - px(5), top - px(5)}), im({x + px(5), top - px(5)}), im({x, top + px(2)}),
                         ink(palette::kLit));
}

}  // namespace

void change_speed(Workspace& workspace, int direction) {
  const double present = workspace.session.status().speed();
  const auto* faster = std::upper_bound(kSpeeds.begin(), kSpeeds.end(), present);
  const auto* not_slower = std::lower_bound(kSpeeds.begin(), kSpeeds.end(), present);
  if (direction > 0 && faster != kSpeeds.end()) workspace.controls.set_speed(*faster);
  if (direction < 0 && not_slower != kSpeeds.begin()) workspace.controls.set_speed(*(not_slower - 1));
}

void TimelinePanel::show(Workspace& workspace) {
  const proto::Snapshot& snapshot = workspace.session.snapshot();
  ImGui::BeginGroup();
  label("tick " + with_commas(snapshot.tick()), palette::kText, Face::Title);
  const bool in_past = snapshot.tick() < snapshot.last_tick();
  label(clock_time(workspace.scene(), snapshot.tick()) +
            (in_past ? "  ·  of " + with_commas(snapshot.last_tick()) + " ticks" : ""),
        in_past ? palette::kLit : palette::kDim, Face::Small);
  if (in_past) tip("This is the past. Resuming plays the same future again; changing the world starts a new one.");
  transport(workspace);
  ImGui::EndGroup();

  ImGui::SameLine(px(262));
  const Box room = box_at(vec(ImGui::GetCursorScreenPos()), vec(ImGui::GetContentRegionAvail()));
  metric_labels(workspace, room.corner() - Vec{0, px(2)});
  const int label_height = workspace.chart.metrics().empty() ? 0 : round_int(px(17));
  scrubber(workspace, {room.left, room.top + label_height, room.right, room.bottom});
}

void TimelinePanel::scrubber(Workspace& workspace, const Box& box) {
  if (box.empty()) return;
  const proto::Snapshot& snapshot = workspace.session.snapshot();
  const TimeAxis axis = {box, snapshot.first_tick(), std::max(snapshot.first_tick(), snapshot.last_tick())};
  ImGui::SetCursorScreenPos(im(box.corner()));
  ImGui::InvisibleButton("scrubber", im(box.size()));
  chart_.draw(workspace, axis);
  const auto pointed = static_cast<std::uint32_t>(std::round(axis.tick_at(ImGui::GetMousePos().x)));
  if (!ImGui::IsItemActive() || !workspace.session.may_control()) {
    dragged_to_.reset();
  } else if (std::exchange(dragged_to_, pointed) != pointed) {
    workspace.controls.seek(pointed);
  }
  draw_playhead(axis, dragged_to_.value_or(snapshot.tick()));
  if (ImGui::IsItemHovered() && !dragged_to_) chart_tip(workspace, pointed);
}

}  // namespace npcsim::viewer
