// The picture of a crowd: how many NPCs of each state are in each bin of a grid.
#pragma once

#include <cstdint>

#include "net/snapshot/frame.hpp"

namespace npcsim::proto {
class Density;
}

namespace npcsim::net {

// Uses the smallest bins of which at most `max_bins` span each side. They lie on a grid that stays put as the area
// scrolls, so they may reach beyond it.
void describe_density(const Frame& frame, Area area, std::uint32_t max_bins, proto::Density& density);

}  // namespace npcsim::net
