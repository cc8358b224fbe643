// The list of breakpoints, and setting them on conditions and expectations. Other panels set them on what they show.
#pragma once

#include <string>

#include "ui/workspace.hpp"

namespace npcsim::viewer {

// For any NPC, or with `selected_only` for the selected one, if there is one.
void toggle_breakpoint(Workspace& workspace, const proto::State& entered, bool selected_only);
void toggle_breakpoint(Workspace& workspace, std::uint32_t transition, bool selected_only);
void toggle_breakpoint_on_leaving(Workspace& workspace, const proto::State& left, bool selected_only);
// On entering or leaving it.
bool breaks_on(const Workspace& workspace, const proto::State& state);
bool breaks_on(const Workspace& workspace, std::uint32_t transition);

class BreakpointsPanel {
 public:
  void show(Workspace& workspace);

 private:
  enum class Scope : std::uint8_t { World, Selected, Selector };

  void scope_menu(const Workspace& workspace);
  void add_condition(Workspace& workspace) const;

  std::string condition_;
  Scope scope_ = Scope::World;
  std::string selector_;
};

}  // namespace npcsim::viewer
