// All that the inspector shows of one NPC.
#pragma once

#include "sim/engine/engine.hpp"

namespace npcsim::sim {

// A variable keeps the id of an NPC that is gone, but reads nil.
Value as_read(const Engine& engine, Type type, std::int64_t bits);
NpcReport report_on(Engine& engine, Slot slot);

}  // namespace npcsim::sim
