#include "load/tiled/document.hpp"

#include <fmt/core.h>

namespace npcsim::load::tiled {
namespace {

Projection projection_of(const Element& map) {
  constexpr std::int64_t kMaxTilePixels = 65'536;
  const std::string_view orientation = map.text("orientation");
  if (!orientation.empty() && orientation != "orthogonal" && orientation != "isometric") {
    map.refuse(fmt::format("{} maps are not supported; only orthogonal and isometric ones are", orientation));
  }
  return {{static_cast<double>(map.whole("tilewidth", 1, kMaxTilePixels)),
           static_cast<double>(map.whole("tileheight", 1, kMaxTilePixels))},
          orientation == "isometric"};
}

TileBox box_at(std::int64_t left, std::int64_t top, const Element& sized) {
  return {left, top, left + sized.whole("width", 1, kMaxMapSide), top + sized.whole("height", 1, kMaxMapSide)};
}

}  // namespace

Document::Document(const Element& root, Files& files)
    : map(root),
      projection(projection_of(root)),
      infinite(root.text("infinite") == "1" || root.text("infinite") == "true"),
      externals(files),
      tilesets(root, externals),
      layers(find_layers(root)),
      objects(find_objects(layers, projection, tilesets, externals)) {}

std::vector<Patch> Document::patches_of(const Layer& layer) const {
  constexpr std::int64_t kFarthest = 0x7FFF'FFFF;
  std::vector<Patch> patches;
  if (!layer.has_tiles()) return patches;
  const Element& element = *layer.element;
  if (element.child("chunk") == nullptr && (!infinite || !trimmed(element.data).empty())) {
    patches.push_back({&element, box_at(0, 0, element.has("width") ? element : map)});
  }
  for (const Element& chunk : element.children) {
    if (chunk.kind != "chunk") continue;
    patches.push_back(
        {&chunk, box_at(chunk.whole("x", -kFarthest, kFarthest), chunk.whole("y", -kFarthest, kFarthest), chunk)});
  }
  return patches;
}

TileBox Document::fixed_bounds() const { return box_at(0, 0, map); }

void Document::count_decoded(const Patch& patch, std::int64_t& decoded) {
  decoded += patch.size();
  if (decoded > kMaxDecodedTiles)
    patch.holder->refuse(fmt::format("the layers hold more than the limit of {} tiles", kMaxDecodedTiles));
}

}  // namespace npcsim::load::tiled
