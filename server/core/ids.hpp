// The small integers by which layers refer to things.
#pragma once

#include <cstdint>

namespace npcsim {

using Tick = std::uint32_t;
using NpcId = std::uint32_t;
using StateId = std::uint16_t;  // over all machines of a scenario
using EventId = std::uint16_t;
using TransitionId = std::uint32_t;

inline constexpr Tick kLastTick = 0x7FFF'FFFF;
inline constexpr Tick kNever = 0xFFFF'FFFF;
inline constexpr NpcId kNoNpc = 0xFFFF'FFFF;
inline constexpr StateId kNoState = 0xFFFF;
inline constexpr EventId kNoEvent = 0xFFFF;
inline constexpr TransitionId kNoTransition = 0xFFFF'FFFF;

}  // namespace npcsim
