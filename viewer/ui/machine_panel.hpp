// A machine as a diagram, with the number of NPCs in each state, and the selected NPC's states and last transitions
// lit.
#pragma once

#include <optional>

#include "ui/machine_figure.hpp"
#include "ui/workspace.hpp"

namespace npcsim::viewer {

class MachinePanel {
 public:
  // A button for each machine. The diagram also turns to that of each NPC that is selected.
  void show_choice(Workspace& workspace);
  void show(Workspace& workspace);

 private:
  // All that the figure depends on.
  struct Recipe {
    std::uint64_t scene_version = 0;
    std::vector<std::uint32_t> focus;
    std::size_t count_digits = 0;
    Vec room;
    double scale = 0;
    friend bool operator==(const Recipe&, const Recipe&) = default;
  };

  void prepare(const Workspace& workspace, Vec room);
  void keep_active_state_in_sight(const Workspace& workspace, Vec room);

  std::uint32_t machine_ = 0;
  std::optional<std::uint32_t> shown_npc_;
  std::vector<std::uint32_t> shown_states_;
  Recipe recipe_;
  MachineFigure figure_;
};

}  // namespace npcsim::viewer
