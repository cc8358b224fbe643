#include "load/tiled/tilesets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <iterator>

#include "core/error.hpp"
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

}  // namespace

const Element& ExternalFiles::open(const Element& holder, std::string_view attribute, std::string_view kind) {
  try {
    const std::string path = Files::path_of({std::string(holder.text(attribute)), {holder.file}});
    const std::string key = fmt::format("{} {}", kind, path);
    if (const auto found = opened_.find(key); found != opened_.end()) return found->second;
    return opened_.emplace(key, parse(files_.read(path, {}), kind)).first->second;
  } catch (const InputError& failure) {
    // Finding the holder's line takes a pass over its file, so that is left until it is needed.
    const Diagnostic& cause = failure.diagnostics().front();
    if (cause.where.file && cause.where.file != holder.file) throw;
    holder.refuse(fmt::format("the {} is needed: {}", kind, cause.message));
  }
}

Tilesets::Tilesets(const Element& owner, ExternalFiles& externals) {
  for (const Element& tileset : owner.children) {
    if (tileset.kind != "tileset") continue;
    // A source such as ":/automap-tiles.tsx" is built into Tiled itself.
    const bool is_external = !tileset.text("source").empty() && !tileset.text("source").starts_with(":/");
    by_first_tile_[static_cast<Gid>(tileset.whole("firstgid", 1, kGidBits))] =
        is_external ? &externals.open(tileset, "source", "tileset") : &tileset;
  }
}

const Element* Tilesets::tileset_of(Gid tile) const {
  const auto after = by_first_tile_.upper_bound(tile);
  return after == by_first_tile_.begin() ? nullptr : std::prev(after)->second;
}

std::vector<Gid> Tilesets::solid_tiles() const {
  std::vector<Gid> solid;
  std::size_t parts = 0;
  for (const auto& [first_tile, tileset] : by_first_tile_) {
    parts += tileset->children.size();
    check_item_count(tileset->file, parts + solid.size());  // a map may name one tileset many times
    for (const Element& part : tileset->children) add_solid_tiles(part, first_tile, solid);
  }
  std::sort(solid.begin(), solid.end());
  return solid;
}

}  // namespace npcsim::load::tiled
