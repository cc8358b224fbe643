// A map from a file of any supported format: text rows, Moving AI, Tiled, LDtk or PNG. These throw InputError.
#pragma once

#include <cstddef>
#include <string>

#include "load/files.hpp"
#include "load/map_draft.hpp"

namespace npcsim::load {

inline constexpr std::size_t kMaxMapBytes = 512 * kMebibyte;

MapDraft draft_map(Files& files, const MapChoice& choice);

// These two drop the warnings.
program::Map load_map(Files& files, const MapChoice& choice);
program::Map load_map(const std::string& path);

// For a map without layers or levels: refuses a choice that names any.
void refuse_layers(const MapChoice& choice);

}  // namespace npcsim::load
