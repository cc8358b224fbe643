// All that the panels share: the session, the camera, and what the user has chosen.
#pragma once

#include <optional>
#include <string>

#include "client/controls.hpp"
#include "client/session.hpp"
#include "draw/camera.hpp"
#include "ui/overlay_choice.hpp"
#include "ui/stage.hpp"

namespace npcsim::viewer {

enum class Tool : std::uint8_t { Select, Walls, Terrain, Spawn };
enum class Drawer : std::uint8_t { Closed, Machine, Log, Plots };
// A text box that a key has asked for.
enum class Prompt : std::uint8_t { None, Find, Condition };

// An expression to be drawn over time, as one NPC or as the world.
struct Plot {
  std::string expression;
  std::optional<std::uint32_t> npc;
  std::optional<proto::Chart::Plot> samples;
};

struct Workspace {
  explicit Workspace(Session::Login login) : session(std::move(login), stage), controls(session) {}

  const proto::Scene& scene() const { return session.scene(); }
  const Look& look(std::uint32_t state) const { return stage.cast().looks()[state]; }

  void select(std::optional<std::uint32_t> npc);
  // Selects it, and brings the camera there once its place is known.
  void go_to(std::uint32_t npc);
  // Goes to the next NPC that fits an id or a selector.
  void find(const std::string& wanted);
  // Of the selected NPC, if it is alive and the server has told.
  const proto::Inspection* inspection() const;
  std::optional<Vec> selected_place() const;
  // As the inspected NPC's machine sees it, or else as the map has it.
  const proto::Terrain& terrain_at(int x, int y) const;
  bool playing() const { return inspection() != nullptr && inspection()->controlled() && session.may_control(); }
  void toggle_take_over();
  // The events that the selected NPC's machine answers.
  std::vector<std::string> events_of_selected() const;
  // A point is plotted as its x and its y.
  bool is_plotted(const std::string& expression, std::optional<std::uint32_t> npc) const;
  void toggle_plot(const std::string& expression, std::optional<std::uint32_t> npc, bool is_point = false);
  // Whether the server can be asked to run the last ticks again.
  bool may_look_back() const;
  // Gives the next text box the keyboard if a key asked for it.
  void answer_prompt(Prompt which);

  Stage stage;
  Session session;
  Controls controls;
  Camera camera;
  double now_seconds = 0;

  std::optional<std::uint32_t> selected;
  bool seeking_selected = false;
  bool following = false;
  OverlayChoice overlays;
  int sight_radius = 12;
  Tool tool = Tool::Select;
  std::string brush;  // the terrain to paint
  std::string spawn_state;
  double event_value = 0;
  Drawer drawer = Drawer::Machine;
  std::vector<Plot> plots;
  bool look_back_wanted = false;  // once the server knows what is watched
  bool panels_shown = true;
  bool help_shown = false;
  Prompt prompt = Prompt::None;

  // The last answers to the feed's questions.
  proto::Chart chart;
  std::uint64_t chart_version = 0;
  proto::Summary summary;
};

}  // namespace npcsim::viewer
