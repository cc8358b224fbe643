// A scenario's `[terrain]`, and a machine's own view of it.
#pragma once

#include <span>
#include <vector>

#include "load/toml_value.hpp"
#include "program/map.hpp"

namespace npcsim::load {

using Terrains = std::vector<program::TerrainKind>;

// `ground` and `wall`, then one for each entry.
Terrains read_terrains(std::span<const TomlValue* const> entries, Diagnostics& errors);

// From a machine's `terrain = { mud = { cost = 1.5 } }`.
std::vector<program::TerrainChange> read_terrain_changes(const TomlValue& table, Diagnostics& errors);

// The traits of each terrain, by its id, as one with these changes sees them. Unknown names go to `errors`.
std::vector<nav::TerrainTraits> changed_traits(const Terrains& terrains,
                                               std::span<const program::TerrainChange> changes, Diagnostics& errors);

// Throws InputError.
nav::TerrainId find_terrain(const Terrains& terrains, const SourceText& name);

}  // namespace npcsim::load
