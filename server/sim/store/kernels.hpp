// The loops that visit every NPC, or run most often, vectorised for the CPU that runs them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/store/npc_store.hpp"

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

// Lists the slots seen in one of `state_count` states from `first_state` on, and gives their number.
std::size_t find_members(const NpcStore& npcs, Slot begin, Slot end, StateId first_state, StateId state_count,
                         Slot* members);

struct PackedRange {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};
inline constexpr std::uint32_t kLongestRange = 32;

// A bit for each point of two runs that may be within the radius: the low half for `upper`, the high for `lower`.
// It errs towards yes. It reads up to kKernelSlack points past a run.
std::uint64_t find_near(const std::int32_t* xs, const std::int32_t* ys, PackedRange upper, PackedRange lower,
                        Point centre, Fixed radius);

struct Advanced {
  Slot* crossed = nullptr;  // into another square of 2^shift units
  Slot* ending = nullptr;   // not moved, because their leg ends in this tick
};

// Moves NPCs along their legs, and gives the ends of the two lists.
Advanced advance_legs(NpcStore& npcs, Slot begin, Slot end, int shift, Advanced lists);

}  // namespace npcsim::sim
