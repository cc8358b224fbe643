// Moves the camera when the user does not: to the opening view, to a breakpoint's NPC, and after a followed one.
#pragma once

#include <optional>
#include <utility>

#include "ui/screen.hpp"
#include "ui/workspace.hpp"

namespace npcsim::viewer {

class Director {
 public:
  explicit Director(Opening opening) : opening_(std::move(opening)) {}

  void direct(Workspace& workspace, double elapsed_seconds);

 private:
  void open(Workspace& workspace);
  void attend_to_halt(Workspace& workspace);

  Opening opening_;
  bool opened_ = false;
  bool at_opening_npc_ = false;
  std::pair<std::uint32_t, std::uint32_t> last_halt_;  // the visit, and the halt's number
};

}  // namespace npcsim::viewer
