#include "load/tiled/tiled_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "load/text_map.hpp"
#include "load/tiled/objects.hpp"

namespace npcsim::load::tiled {
namespace {

// A chunk, or the whole of a layer that has none.
struct Patch {
  const Layer* layer = nullptr;
  const Element* holder = nullptr;
  TileBox tiles;
};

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

// A layer that is offset against the walls' grid is moved by the nearest whole number of tiles.
void add_patches(const Element& map, const Layer& layer, Vector shift, bool infinite, std::vector<Patch>& patches) {
  constexpr std::int64_t kFarthest = 0x7FFF'FFFF;
  const auto left = static_cast<std::int64_t>(std::floor(shift.x + 0.5));
  const auto top = static_cast<std::int64_t>(std::floor(shift.y + 0.5));
  const Element& element = *layer.element;
  if (element.child("chunk") == nullptr && (!infinite || !trimmed(element.data).empty())) {
    patches.push_back({&layer, &element, box_at(left, top, element.has("width") ? element : map)});
  }
  for (const Element& chunk : element.children) {
    if (chunk.kind != "chunk") continue;
    patches.push_back(
        {&layer, &chunk,
         box_at(left + chunk.whole("x", -kFarthest, kFarthest), top + chunk.whole("y", -kFarthest, kFarthest), chunk)});
  }
}

// It holds Tiled's tile (0, 0), so that cells keep Tiled's coordinates unless something lies above or left of that.
TileBox bounds_of(const std::vector<Patch>& patches, const std::vector<NamedBox>& objects) {
  TileBox bounds{0, 0, 1, 1};
  const auto cover = [&](const TileBox& box) {
    bounds = {std::min(bounds.left, box.left), std::min(bounds.top, box.top), std::max(bounds.right, box.right),
              std::max(bounds.bottom, box.bottom)};
  };
  for (const Patch& patch : patches) cover(patch.tiles);
  for (const NamedBox& object : objects) cover(object.tiles);
  return bounds;
}

void check_decoded_size(const std::vector<Patch>& patches) {
  std::int64_t tiles = 0;
  for (const Patch& patch : patches) {
    tiles += (patch.tiles.right - patch.tiles.left) * (patch.tiles.bottom - patch.tiles.top);
    if (tiles > kMaxDecodedTiles) {
      patch.holder->refuse(fmt::format("the layers hold more than the limit of {} tiles", kMaxDecodedTiles));
    }
  }
}

// `solid` is null in the wall layer, where every tile blocks.
void block_tiles(const Patch& patch, const std::vector<Gid>* solid, const TileBox& bounds, nav::Grid& walls) {
  const TileBox& box = patch.tiles;
  std::int64_t x = box.left;
  std::int64_t y = box.top;
  const auto count = static_cast<std::size_t>((box.right - box.left) * (box.bottom - box.top));
  decode_tiles(*patch.layer->element, *patch.holder, count, [&](std::span<const Gid> tiles) {
    for (const Gid tile : tiles) {
      const bool blocks = tile != 0 && (solid == nullptr || std::binary_search(solid->begin(), solid->end(), tile));
      if (blocks && x >= bounds.left && x < bounds.right && y >= bounds.top && y < bounds.bottom) {
        walls.set_open({static_cast<std::int32_t>(x - bounds.left), static_cast<std::int32_t>(y - bounds.top)}, false);
      }
      if (++x < box.right) continue;
      x = box.left;
      ++y;
    }
  });
}

std::vector<program::Place> places_within(const std::vector<NamedBox>& objects, const TileBox& bounds) {
  const auto cell = [&](std::int64_t x, std::int64_t y) {
    return Cell{static_cast<std::int32_t>(std::clamp(x, bounds.left, bounds.right - 1) - bounds.left),
                static_cast<std::int32_t>(std::clamp(y, bounds.top, bounds.bottom - 1) - bounds.top)};
  };
  std::vector<program::Place> places;
  for (const NamedBox& object : objects) {
    const TileBox& box = object.tiles;
    if (box.right <= bounds.left || box.left >= bounds.right || box.bottom <= bounds.top || box.top >= bounds.bottom)
      continue;
    places.push_back({object.name, {cell(box.left, box.top), cell(box.right - 1, box.bottom - 1)}});
  }
  return places;
}

}  // namespace

program::Map read_map(const std::shared_ptr<const SourceFile>& file, const SourceText& layer, Files& files) {
  const Element map = parse(file, "map");
  const Projection projection = projection_of(map);
  const bool infinite = map.text("infinite") == "1" || map.text("infinite") == "true";
  ExternalFiles externals(files);
  const Tilesets tilesets(map, externals);
  const std::vector<Gid> solid = tilesets.solid_tiles();
  const Layers layers = find_layers(map);
  const Layer* wall_layer = find_wall_layer(map, layers, layer, !solid.empty());

  const Vector grid_offset = (wall_layer != nullptr ? *wall_layer : layers.of_tiles.front()).offset;
  const std::vector<NamedBox> objects =
      find_named_objects(layers.of_objects, grid_offset, projection, tilesets, externals);
  std::vector<Patch> patches;
  for (const Layer& tiles : layers.of_tiles) {
    add_patches(map, tiles, projection.screen_to_grid(tiles.offset - grid_offset), infinite, patches);
  }
  const TileBox bounds = infinite ? bounds_of(patches, objects) : box_at(0, 0, map);
  if (solid.empty()) std::erase_if(patches, [&](const Patch& patch) { return patch.layer != wall_layer; });
  check_decoded_size(patches);

  nav::Grid walls = make_grid(bounds.right - bounds.left, bounds.bottom - bounds.top, true, {file});
  for (const Patch& patch : patches) block_tiles(patch, patch.layer == wall_layer ? nullptr : &solid, bounds, walls);
  return {std::move(walls), places_within(objects, bounds)};
}

}  // namespace npcsim::load::tiled
