#include "load/tiled/rules1.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "load/names.hpp"

namespace npcsim::load::tiled {
namespace {

bool means_solid(std::string_view name, std::string_view value) {
  constexpr std::array<std::string_view, 8> kSolid{"solid", "collides", "collision", "collidable",
                                                   "wall",  "blocked",  "obstacle",  "impassable"};
  const std::string property = normalise_name(name.substr(0, 32));
  const std::string answer = normalise_name(value.substr(0, 32));
  if (property == "walkable" || property == "passable") return answer == "false" || answer == "0" || answer == "no";
  return std::find(kSolid.begin(), kSolid.end(), property) != kSolid.end() &&
         (answer == "true" || answer == "1" || answer == "yes");
}

void add_solid_tiles(const Element& part, Gid first_tile, std::vector<Gid>& solid) {
  for (const Element& inner : part.children) {
    if (part.kind == "tile" && inner.kind == "property" && means_solid(inner.text("name"), inner.text("value"))) {
      solid.push_back(first_tile + static_cast<Gid>(part.whole("id", 0, kGidBits)));
    }
    // JSON from before Tiled 1.2 has { "tileproperties": { "7": { "solid": true } } }.
    Gid id = 0;
    if (part.kind == "tileproperties" &&
        std::from_chars(inner.kind.data(), inner.kind.data() + inner.kind.size(), id).ec == std::errc() &&
        std::any_of(inner.attributes.begin(), inner.attributes.end(),
                    [](const auto& property) { return means_solid(property.first, property.second); })) {
      solid.push_back(first_tile + id);
    }
  }
}

std::vector<Gid> solid_tiles(const Tilesets& tilesets) {
  std::vector<Gid> solid;
  std::size_t parts = 0;
  for (const auto& [first_tile, tileset] : tilesets.by_first_tile()) {
    const Element& element = *tileset->element;
    parts += element.children.size();
    check_item_count(element.file, parts + solid.size());  // a map may name one tileset many times
    for (const Element& part : element.children) add_solid_tiles(part, first_tile, solid);
  }
  std::sort(solid.begin(), solid.end());
  return solid;
}

// "Walls", "collision layer" and "CollisionLayer", but not "wall decorations".
bool is_named_like_walls(const Layer& layer) {
  constexpr std::array<std::string_view, 10> kWords{"wall",     "collision", "collider", "collidable", "solid",
                                                    "obstacle", "blocked",   "blocking", "blocker",    "impassable"};
  std::string name = normalise_name(layer.element->text("name"));
  std::erase(name, '_');
  for (const std::string_view ending : {"layer", "tiles", "map", "mask", "s"}) {
    if (name.ends_with(ending)) name.resize(name.size() - ending.size());
  }
  return std::find(kWords.begin(), kWords.end(), name) != kWords.end();
}

// Null if only solid tiles block.
const Layer* find_wall_layer(const Document& document, const SourceText& name, bool has_solid_tiles) {
  std::vector<const Layer*> all;
  std::vector<const Layer*> likely;
  for (const Layer& layer : document.layers) {
    if (layer.has_tiles()) all.push_back(&layer);
    if (layer.has_tiles() && is_named_like_walls(layer)) likely.push_back(&layer);
  }
  if (!name.empty()) likely = layers_called(document.layers, name.text, true);
  if (likely.size() == 1) return likely[0];
  if (name.empty() && likely.empty() && has_solid_tiles && !all.empty()) return nullptr;
  if (name.empty() && all.size() == 1) return all[0];
  document.map.refuse("rules 1 cannot tell which layer holds the walls");
}

}  // namespace

WallPlan plan_by_rules1(const Document& document, const SourceText& layer) {
  WallPlan plan(document);
  plan.rules1_solid = solid_tiles(document.tilesets);
  const bool has_solid_tiles = !plan.rules1_solid->empty();
  if (has_solid_tiles) std::ranges::fill(plan.layers, Blocking::SolidTiles);
  if (const Layer* walls = find_wall_layer(document, layer, has_solid_tiles)) {
    plan.layers[static_cast<std::size_t>(walls - document.layers.data())] = Blocking::EveryTile;
    plan.taken.push_back(fmt::format("the tile layer '{}'", walls->path));
  }
  if (has_solid_tiles) plan.taken.emplace_back("the solid tiles");
  return plan;
}

}  // namespace npcsim::load::tiled
