// All that a world is between two ticks, free of storage order and caches. With its Program it continues the run.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/geometry.hpp"
#include "core/ids.hpp"
#include "nav/ground.hpp"

namespace npcsim::sim {

// An NPC that enters at the next tick.
struct Birth {
  StateId state = kNoState;
  Point place;
  NpcId parent = kNoNpc;
  Fixed value = 0;
  friend bool operator==(const Birth&, const Birth&) = default;
};

struct NpcRecord {
  NpcId id = kNoNpc;
  StateId state = kNoState;
  bool arrived = false;
  bool controlled = false;
  Point position;
  Tick next_think = 0;
  std::uint32_t draws = 0;
  std::uint32_t route_points = 0;  // 0 at rest; else the start of its leg, the waypoints left, and the goal asked for
  std::uint32_t progress = 0;      // along that leg, in 2^-31
  std::optional<Cell> held;
  bool refused = false;  // it walks an old route, because there was no way for the last move asked for
  friend bool operator==(const NpcRecord&, const NpcRecord&) = default;
};

struct WorldState {
  std::uint64_t seed = 0;
  Tick tick = 0;
  NpcId next_id = 0;
  std::uint64_t transition_count = 0;
  std::vector<std::int64_t> world;     // each world variable's Value::bits
  std::vector<std::uint64_t> entered;  // by StateId
  std::vector<std::uint64_t> taken;    // by TransitionId
  // Where the terrain differs from the map's, in reading order: walls on open cells and ground on blocked ones, and the
  // rest.
  std::vector<Cell> flipped_walls;
  std::vector<nav::CellTerrain> changed_terrain;
  std::vector<Birth> births;

  std::vector<NpcRecord> npcs;  // in id order
  // Each NPC's share of these follows the last one's. Its MachineCode gives the lengths of the first three.
  std::vector<std::int64_t> values;
  std::vector<Tick> timers;
  std::vector<StateId> histories;
  std::vector<Point> route_points;

  friend bool operator==(const WorldState&, const WorldState&) = default;
};

}  // namespace npcsim::sim
