// A map drawn as a picture, with one pixel a cell.
#pragma once

#include <cstdint>
#include <string_view>

#include "load/map_draft.hpp"

namespace npcsim::load {

inline constexpr std::int64_t kMaxPngPixels = std::int64_t{8192} * 8192;

bool is_png(std::string_view bytes);

// Throws InputError.
MapDraft read_png_map(std::string_view bytes, const MapChoice& choice);

}  // namespace npcsim::load
