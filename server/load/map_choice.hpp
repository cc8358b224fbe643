// Which map to read, and what a scenario or a command line says is what in it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "load/terrain_section.hpp"
#include "program/scenario.hpp"

namespace npcsim::load {

struct LegendEntry {
  SourceText key;
  nav::TerrainId terrain = nav::kGround;
  std::string object;  // the name of what stands on each such cell, if anything does
};

struct MapChoice {
  std::string path;
  Location named_at;
  SourceText layer;  // empty if none is named
  std::optional<std::vector<SourceText>> walls;
  std::vector<LegendEntry> legend;
  SourceText level;
  Terrains terrains = program::Map().terrains;
  int rules = program::kRulesVersion;
  // The map stands in for a scenario's own, whose settings it ignores where its format has no use for them.
  bool is_stand_in = false;
};

}  // namespace npcsim::load
