// Changes from outside. They use names, not numbers, so that they mean the same in a recording and after a reload.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "core/value.hpp"

namespace npcsim::sim {

struct SendEvent {
  std::variant<NpcId, std::string> to;  // an NPC, or a selector without `where`
  std::string event;
  Fixed value = 0;
  NpcId sender = kNoNpc;
};

// One of a machine's `vars`, `speed` or `think_every`.
struct SetVariable {
  NpcId npc = kNoNpc;
  std::string name;
  Value value;
};

struct SetWorldVariable {
  std::string name;
  Value value;
};

struct SpawnNpc {
  std::string state;  // "machine" or "machine.path"
  Point place;
};

struct RemoveNpc {
  NpcId npc = kNoNpc;
};

struct SetWall {
  Cell cell;
  bool wall = true;
};

struct SetTerrain {
  Cell cell;
  std::string terrain;
};

// While an NPC is controlled, its own calls to move do nothing and give false. Either change stops it.
struct TakeOver {
  NpcId npc = kNoNpc;
  bool controlled = true;
};

// `go_to`, or `stop` without a goal.
struct Steer {
  NpcId npc = kNoNpc;
  std::optional<Point> goal;
};

// A teleport that is done at once, so that later commands and this tick's thinkers find the NPC there. It lets go of
// its carrier.
struct PlaceNpc {
  NpcId npc = kNoNpc;
  Point place;
  std::optional<Fixed> facing = {};  // in degrees
};

using Command = std::variant<SendEvent, SetVariable, SetWorldVariable, SpawnNpc, RemoveNpc, SetWall, TakeOver, Steer,
                             SetTerrain, PlaceNpc>;

}  // namespace npcsim::sim
