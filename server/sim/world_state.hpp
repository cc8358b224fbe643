// All that a world is between two ticks, free of storage order and caches. With its Program it continues the run.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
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

// How far a body has got with its last move.
enum class Stage : std::int32_t {  // NOLINT(performance-enum-size): the kernel reads it as a word
  Idle,
  Gathered,  // it arrived as near as others let it
  Home,      // it arrived exactly, and steps back there when it has been pushed
  Retrying,  // it was sent again to where it has arrived, and looks whether there is room now
  Walking,
};

// What a body remembers. crowd/body.hpp has the units.
struct BodyRecord {
  NpcId npc = kNoNpc;
  NpcId quarry = kNoNpc;  // the NPC that its route makes for
  std::int32_t radius = 0;
  Stage stage = Stage::Idle;
  std::int32_t asleep = 0;
  std::int32_t party = 0;
  std::int32_t rank = 0;
  std::int32_t level = 0;
  std::int32_t slow = 0;
  std::int32_t veer = 0;
  std::int32_t attempt = 0;
  std::int32_t defers = 0;
  std::int32_t headway = 0;
  std::int32_t stalled_ticks = 0;
  Point spread;
  Point aim;
  Point wish;
  Point velocity;
  Point heading;
  Point steer;
  friend bool operator==(const BodyRecord&, const BodyRecord&) = default;
};

// It is hashed, stored and compared as these words, and std::bit_cast turns one into the other.
inline constexpr auto kBodyWordNames = std::to_array<std::string_view>(
    {"npc",    "quarry",  "radius",     "stage",      "asleep",        "party",     "rank",     "level",  "slow",
     "veer",   "attempt", "defers",     "headway",    "stalled_ticks", "spread.x",  "spread.y", "aim.x",  "aim.y",
     "wish.x", "wish.y",  "velocity.x", "velocity.y", "heading.x",     "heading.y", "steer.x",  "steer.y"});
using BodyWords = std::array<std::int32_t, kBodyWordNames.size()>;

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

  std::vector<BodyRecord> bodies;  // in id order
  std::vector<Point> movements;    // each NPC's in the last tick; empty unless the world keeps them

  friend bool operator==(const WorldState&, const WorldState&) = default;
};

}  // namespace npcsim::sim
