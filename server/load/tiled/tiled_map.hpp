// Walls, terrain, places and objects from a Tiled map, in XML or JSON.
#pragma once

#include "load/files.hpp"
#include "load/map_draft.hpp"
#include "load/tiled/element.hpp"

namespace npcsim::load::tiled {

// Tilesets and templates come from `files`. Throws InputError.
MapDraft read_map(const Element& map, const MapChoice& choice, Files& files);

}  // namespace npcsim::load::tiled
