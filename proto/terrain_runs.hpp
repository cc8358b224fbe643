// Scene.terrain_runs, both ways.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace npcsim::proto {

// At worst, 129 bytes for 128 cells.
std::string encode_terrain_runs(std::span<const std::uint8_t> cells);

// Throws ProtocolError unless the runs hold exactly `count` cells.
std::vector<std::uint8_t> decode_terrain_runs(std::string_view runs, std::size_t count);

}  // namespace npcsim::proto
