// Shortcuts go by the character typed, once the window has allowed for the layout.
#include "ui/keys.hpp"

#include <cctype>

#include "draw/imgui_versions.hpp"
#include "ui/theme.hpp"
#include "ui/timeline_panel.hpp"

namespace npcsim::viewer {
namespace {

constexpr int kLongStepTicks = 20;
constexpr double kZoomStep = 1.5;

template <class Choice>
void switch_to(Choice& choice, Choice wanted, Choice otherwise) {
  choice = choice == wanted ? otherwise : wanted;
}

void flip(bool& on) { on = !on; }

void send_numbered_event(Workspace& workspace, std::size_t index) {
  const std::vector<std::string> events = workspace.events_of_selected();
  if (index < events.size()) workspace.controls.send_event(*workspace.selected, events[index], workspace.event_value);
}

void obey_letter(Workspace& workspace, int letter) {
  Camera& camera = workspace.camera;
  if (letter >= '1' && letter <= '9') return send_numbered_event(workspace, letter - '1');
  switch (letter) {
    case ' ': return workspace.controls.toggle_pause();
    case ',': return workspace.controls.step(-1);
    case '.': return workspace.controls.step(1);
    case '<': return workspace.controls.step(-kLongStepTicks);
    case '>': return workspace.controls.step(kLongStepTicks);
    case '[': return change_speed(workspace, -1);
    case ']': return change_speed(workspace, 1);
    case '+':
    case '=': return camera.zoom_about(camera.viewport().center(), kZoomStep);
    case '-': return camera.zoom_about(camera.viewport().center(), 1 / kZoomStep);
    case '0': workspace.following = false; return camera.fit();
    case 'f': return flip(workspace.following);
    case 'r': return flip(workspace.overlays.routes);
    case 'v': return flip(workspace.overlays.sight);
    case 'e': return flip(workspace.overlays.events);
    case 'p': return flip(workspace.panels_shown);
    case '?': return flip(workspace.help_shown);
    case 'm': return switch_to(workspace.drawer, Drawer::Machine, Drawer::Closed);
    case 'l': return switch_to(workspace.drawer, Drawer::Log, Drawer::Closed);
    case 'c': return switch_to(workspace.drawer, Drawer::Plots, Drawer::Closed);
    case 'x': return switch_to(workspace.tool, Tool::Walls, Tool::Select);
    case 'g': return switch_to(workspace.tool, Tool::Terrain, Tool::Select);
    case 'n': return switch_to(workspace.tool, Tool::Spawn, Tool::Select);
    case 't': return workspace.toggle_take_over();
    case '/': workspace.prompt = Prompt::Find; return;
    case 'b':
      workspace.panels_shown = true;
      workspace.prompt = Prompt::Condition;
      return;
    default: return;
  }
}

void back_out(Workspace& workspace) {
  if (workspace.help_shown) {
    workspace.help_shown = false;
  } else if (workspace.session.status().has_seeking() && workspace.session.may_control()) {
    workspace.controls.cancel_seek();
  } else if (workspace.tool != Tool::Select) {
    workspace.tool = Tool::Select;
  } else {
    workspace.select(std::nullopt);
  }
}

Vec held_direction() {
  const auto held = [](ImGuiKey arrow, ImGuiKey letter) {
    return ImGui::IsKeyDown(arrow) || (ImGui::IsKeyDown(letter) && !ImGui::GetIO().KeyCtrl) ? 1.0 : 0.0;
  };
  return {held(ImGuiKey_RightArrow, kKeyEast) - held(ImGuiKey_LeftArrow, kKeyWest),
          held(ImGuiKey_DownArrow, kKeySouth) - held(ImGuiKey_UpArrow, kKeyNorth)};
}

// The farthest open cell, a few steps that way. Against a wall, a diagonal slides along it.
std::optional<Vec> goal_toward(const Workspace& workspace, Vec from, Vec direction) {
  constexpr int kStepsAhead = 3;
  const auto open = [&](Vec place) {
    const int x = floor_int(place.x);
    const int y = floor_int(place.y);
    return workspace.stage.terrain().bounds().contains(place) && workspace.terrain_at(x, y).walk() &&
           workspace.session.picture().ground(x, y) != proto::Ground::Held;
  };
  for (const Vec step : {direction, Vec{direction.x, 0}, Vec{0, direction.y}}) {
    Vec goal = from;
    for (int count = 0; count < kStepsAhead; ++count) {
      if (!open(goal + step) || !open(goal + Vec{step.x, 0}) || !open(goal + Vec{0, step.y})) break;
      goal = goal + step;
    }
    if (goal != from) return goal;
  }
  return std::nullopt;
}

}  // namespace

void Keys::obey(Workspace& workspace) {
  constexpr double kPanPointsASecond = 800;
  const ImGuiIO& io = ImGui::GetIO();
  const Vec direction = io.WantTextInput ? Vec{} : held_direction();
  if (workspace.playing()) {
    steer(workspace, direction);
  } else if (direction != Vec{}) {
    workspace.following = false;
    workspace.camera.pan(direction * (-px(kPanPointsASecond) * std::min(io.DeltaTime, 0.05F)));
  }
  if (io.WantTextInput) return;
  for (const ImWchar letter : io.InputQueueCharacters) obey_letter(workspace, letter < 128 ? std::tolower(letter) : 0);
  if (ImGui::IsKeyPressed(kKeyHelp, false)) obey_letter(workspace, '?');
  if (ImGui::IsKeyPressed(ImGuiKey_Home, false)) obey_letter(workspace, '0');
  if (ImGui::IsKeyPressed(ImGuiKey_Escape, false)) back_out(workspace);
  if (ImGui::IsKeyPressed(ImGuiKey_Delete, false) && workspace.selected) workspace.controls.remove(*workspace.selected);
}

void Keys::steer(Workspace& workspace, Vec direction) {
  constexpr double kSteerSeconds = 0.15;
  if (direction == steered_ && (direction == Vec{} || workspace.now_seconds < next_steer_seconds_)) return;
  steered_ = direction;
  next_steer_seconds_ = workspace.now_seconds + kSteerSeconds;
  const proto::Inspection& npc = *workspace.inspection();
  if (const auto goal = goal_toward(workspace, {npc.position().x(), npc.position().y()}, direction)) {
    workspace.controls.steer(npc.npc(), goal->x, goal->y);
  } else {
    workspace.controls.stop(npc.npc());
  }
}

}  // namespace npcsim::viewer
