// An NPC's last transitions, as the reports of `test` and `diff` give them with --json.
#pragma once

#include <string>

#include "cli/report/formats.hpp"
#include "replay/transition_log.hpp"

namespace npcsim::cli {

inline std::string transitions_json(const replay::TransitionLog& log) {
  std::vector<std::string> items;
  for (const replay::PastTransition& transition : log.transitions()) {
    JsonObject json;
    json.whole("tick", transition.tick)
        .whole("npc", transition.npc)
        .text("from", transition.from)
        .text("to", transition.to)
        .text("cause", transition.cause)
        .raw("sender", json_value(Value::npc(transition.sender)));
    items.push_back(json.str());
  }
  return json_array(items);
}

}  // namespace npcsim::cli
