// A world's state, to and from a checkpoint's columns.
#pragma once

#include "proto/recording.pb.h"
#include "sim/world_state.hpp"

namespace npcsim::replay {

// The seed is not stored: a recording has it at its start.
void encode(const sim::WorldState& state, proto::recording::Checkpoint& message);

// Throws Damage if the columns do not fit together. Whether the state fits a program is the world's to check.
sim::WorldState decode(const proto::recording::Checkpoint& message, std::uint64_t seed);

}  // namespace npcsim::replay
