// The hash of a world, as docs/determinism.md defines it.
#pragma once

#include "sim/engine/engine.hpp"

namespace npcsim::sim {

std::uint64_t hash_world(Engine& engine);

}  // namespace npcsim::sim
