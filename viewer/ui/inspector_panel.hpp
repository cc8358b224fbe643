// The inspector: all about the selected NPC, and the means to meddle with it.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "ui/workspace.hpp"

namespace npcsim::viewer {

// With more, the inspector takes room from other things.
inline constexpr int kManyVariables = 12;

class InspectorPanel {
 public:
  void show(Workspace& workspace);
  // The most that it has needed for this NPC, so that the panel below does not jump as timers come and go.
  double height() const { return height_; }

 private:
  void evaluator(Workspace& workspace, const proto::Inspection& npc);

  std::string expression_;
  std::string evaluated_;
  std::set<std::string> long_variables_;
  std::string result_;
  std::optional<std::uint32_t> shown_npc_;
  double height_ = 0;
};

}  // namespace npcsim::viewer
