// Kinds of ground, and what each means for walking and sight.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/fixed.hpp"

namespace npcsim::nav {

using TerrainId = std::uint8_t;
inline constexpr TerrainId kGround = 0;
inline constexpr TerrainId kWall = 1;
inline constexpr std::size_t kMaxTerrains = 256;

// Costs are in sixteenths.
inline constexpr std::uint16_t kUnitCost = 16;
inline constexpr std::uint16_t kHighestCost = 64 * kUnitCost;

struct TerrainTraits {
  std::uint16_t cost = kUnitCost;
  Fixed speed = kOne;  // scales the speed of an NPC on it
  bool walk = true;
  bool see = true;
  friend bool operator==(const TerrainTraits&, const TerrainTraits&) = default;
};

inline constexpr TerrainTraits kWallTraits{.walk = false, .see = false};

// By TerrainId.
using TerrainTable = std::vector<TerrainTraits>;

}  // namespace npcsim::nav
