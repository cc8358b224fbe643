// A colour for each of a scene's terrains, and what each means in words.
#pragma once

#include <string>
#include <vector>

#include "draw/tints.hpp"
#include "proto/world.pb.h"

namespace npcsim::viewer {

// By terrain. The colours are dark, so that NPCs stand out on all of them.
std::vector<TerrainLook> terrain_looks_of(const proto::Scene& scene);

// "cost 2.5", "stops feet"; empty if it is like ground.
std::string effect_of(const proto::Terrain& terrain);

}  // namespace npcsim::viewer
