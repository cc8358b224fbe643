// The packed parts of a snapshot, both ways. Decoding checks everything, and throws ProtocolError.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace npcsim::proto {

class Density;
class NpcChanges;

inline constexpr std::uint32_t kMaxPrecision = 16;
inline constexpr std::uint32_t kMaxDensityBins = 1024;  // along one side

inline constexpr std::uint32_t kMaxPlots = 8;       // in one view
inline constexpr std::uint32_t kRadiusSteps = 256;  // a cell
inline constexpr std::uint8_t kFacingSteps = 240;   // a turn
inline constexpr std::uint8_t kNoFacing = 255;

// An NPC as a client knows it. Its place counts in 2^-precision cells.
struct Dot {
  std::uint32_t id = 0;
  std::int32_t x = 0;
  std::int32_t y = 0;
  std::uint32_t state = 0;
  std::uint16_t radius = 0;  // 0 for no body
  std::uint8_t facing = kNoFacing;
  friend bool operator==(const Dot&, const Dot&) = default;
};

// The view's corner, in the units of a Dot.
struct Corner {
  std::int32_t x = 0;
  std::int32_t y = 0;
};

// All lists are in id order.
void encode_npcs(std::span<const Dot> before, std::span<const Dot> after, Corner corner, NpcChanges& changes);
std::vector<Dot> decode_npcs(std::span<const Dot> before, const NpcChanges& changes, Corner corner);

// How many NPCs of one state are in one bin, which is row * columns + column.
struct Tally {
  std::uint32_t state = 0;
  std::uint32_t bin = 0;
  std::uint32_t count = 0;
  friend bool operator==(const Tally&, const Tally&) = default;
};

// Tallies are ordered by state, then bin, and no count is 0.
void encode_layers(std::span<const Tally> tallies, Density& density);
std::vector<Tally> decode_layers(const Density& density);

}  // namespace npcsim::proto
