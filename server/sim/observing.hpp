// Ways of reading a world that change nothing in it.
#pragma once

#include <vector>

#include "sim/engine.hpp"

namespace npcsim::sim {

std::uint64_t hash_world(Engine& engine);
// A variable keeps the id of an NPC that is gone, but reads nil.
Value as_read(const Engine& engine, Value stored);
NpcReport report_on(const Engine& engine, Slot slot);
// In id order.
std::vector<Slot> select_slots(Engine& engine, const lang::Selector& selector);
// Throws RunError.
Value observe(Engine& engine, const lang::Code& code, Slot subject, std::vector<NamedValue>* seen = nullptr);

}  // namespace npcsim::sim
