// Which of a Tiled map's layers, tiles and objects block.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "load/map_choice.hpp"
#include "load/tiled/document.hpp"

namespace npcsim::load::tiled {

enum class Blocking : std::uint8_t { Nothing, SolidTiles, EveryTile };

struct WallPlan {
  explicit WallPlan(const Document& document) : layers(document.layers.size()), objects(document.objects.size()) {}

  std::vector<Blocking> layers;
  std::vector<bool> objects;
  std::set<const Tile*> wall_tiles;              // these block on any layer
  std::set<Gid> blank_tiles;                     // these stand for no tile
  std::optional<std::vector<Gid>> rules1_solid;  // in rising order; with it, tiles block only their own cell
  std::vector<std::string> taken;                // in words
  std::vector<std::string> doubts;
  bool is_guess = false;
};

// By the choice's `walls` or `layer`, or else by the names in the map. Throws InputError, listing the layers, where
// it cannot tell and the legend does not either.
WallPlan plan_walls(const Document& document, const MapChoice& choice, bool legend_has_walls);

// For a guess that leaves no cell open: takes the first tile of a tileset for a blank, where that is likely.
// Otherwise throws InputError.
void reconsider_full_map(const Document& document, WallPlan& plan);

}  // namespace npcsim::load::tiled
