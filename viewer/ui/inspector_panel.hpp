// The inspector: all about the selected NPC, and the means to meddle with it.
#pragma once

#include <string>

#include "ui/workspace.hpp"

namespace npcsim::viewer {

class InspectorPanel {
 public:
  void show(Workspace& workspace);

 private:
  void evaluator(Workspace& workspace, const proto::Inspection& npc);

  std::string expression_;
  std::string result_;
  std::uint32_t result_npc_ = 0;
};

}  // namespace npcsim::viewer
