// A picture of what was understood of a map.
#pragma once

#include <string>

#include "program/map.hpp"

namespace npcsim::load {

// A PNG of its walls, terrain, places, lines and objects, with rulers and a key.
std::string draw_map(const program::Map& map);

}  // namespace npcsim::load
