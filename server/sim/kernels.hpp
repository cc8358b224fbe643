// The two loops that visit every NPC at every tick, vectorised for the CPU that runs them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/npc_store.hpp"

namespace npcsim::sim {

// A list that a kernel fills needs this much room past its longest length.
inline constexpr std::size_t kKernelSlack = 64;

inline constexpr std::uint32_t kWholeLeg = std::uint32_t{1} << 31;

inline std::int32_t along_leg(std::int32_t from, std::int32_t span, std::uint32_t progress) {
  return from + static_cast<std::int32_t>(std::int64_t{span} * progress >> 31);
}

inline bool crosses(Point before, Point after, int shift) {
  return ((before.x ^ after.x) | (before.y ^ after.y)) >> shift != 0;
}

// Lists the slots whose think or timer is due, and gives their number.
std::size_t find_due(const NpcStore& npcs, Slot begin, Slot end, Tick now, Slot* due);

struct Advanced {
  Slot* crossed = nullptr;  // into another square of 2^shift units
  Slot* ending = nullptr;   // not moved, because their leg ends in this tick
};

// Moves NPCs along their legs, and gives the ends of the two lists.
Advanced advance_legs(NpcStore& npcs, Slot begin, Slot end, int shift, Advanced lists);

}  // namespace npcsim::sim
