// Runs code that only observes: expectations, metrics, inputs' selectors and clients' questions.
#pragma once

#include <vector>

#include "sim/engine/engine.hpp"

namespace npcsim::sim {

// In id order.
std::vector<Slot> select_slots(Engine& engine, const lang::Selector& selector);
// Throws RunError.
Value observe(Engine& engine, const lang::Code& code, Slot subject, std::vector<NamedValue>* seen = nullptr);

}  // namespace npcsim::sim
