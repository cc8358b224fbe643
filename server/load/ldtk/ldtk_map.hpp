// Walls, terrain, places and entities from one level of an LDtk project.
#pragma once

#include "load/files.hpp"
#include "load/map_draft.hpp"
#include "load/tiled/element.hpp"

namespace npcsim::load::ldtk {

// A project, or the file of one level.
bool is_ldtk(const tiled::Element& root);

// A level that is saved apart comes from `files`. Throws InputError.
MapDraft read_map(const tiled::Element& root, const MapChoice& choice, Files& files);

}  // namespace npcsim::load::ldtk
