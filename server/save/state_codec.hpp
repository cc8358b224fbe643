// A world's state, to and from the message Checkpoint of proto/recording.proto. Saves and recordings both hold it.
#pragma once

#include <string>
#include <string_view>

#include "sim/world_state.hpp"

namespace npcsim::save {

// The seed is not stored: a save or a recording has it at its start.
std::string encode_state(const sim::WorldState& state);

// Throws Damage if the columns do not fit together. Whether the state fits a program is the world's to check.
sim::WorldState decode_state(std::string_view bytes, std::uint64_t seed);

}  // namespace npcsim::save
