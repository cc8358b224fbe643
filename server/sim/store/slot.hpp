// Where an NPC is stored. Slots change between ticks; ids last.
#pragma once

#include <cstdint>

#include "core/function_ref.hpp"

namespace npcsim::sim {

using Slot = std::int32_t;
inline constexpr Slot kNil = -1;

// Decides on a candidate. It must change nothing, since how often and in what order it runs is not defined.
using Filter = FunctionRef<bool(Slot)>;

}  // namespace npcsim::sim
