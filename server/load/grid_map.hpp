// A map that a host program gives as an array. It becomes a file of the bundle, so saves and recordings hold it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "load/map_draft.hpp"

namespace npcsim::load {

inline constexpr std::string_view kGridPath = "<array>";

// Each cell is an index into `terrains`. Without any, 0 is ground and all else is wall. Throws InputError.
std::string write_grid_map(std::int32_t width, std::int32_t height, std::span<const std::uint8_t> cells,
                           std::span<const std::string> terrains);
MapDraft read_grid_map(std::string_view bytes, const MapChoice& choice);

}  // namespace npcsim::load
