// A Tiled map with all that it refers to, before anything is decided about its walls.
#pragma once

#include <cstdint>
#include <vector>

#include "load/tiled/objects.hpp"

namespace npcsim::load::tiled {

// Over all the layers that one pass has to decode: twice the largest map.
inline constexpr std::int64_t kMaxDecodedTiles = std::int64_t{2} * kMaxMapSide * kMaxMapSide;

// A chunk, or the whole of a layer that has none.
struct Patch {
  const Element* holder = nullptr;
  TileBox tiles;

  std::int64_t size() const { return (tiles.right - tiles.left) * (tiles.bottom - tiles.top); }
};

struct Document {
  // Throws InputError.
  Document(const Element& root, Files& files);

  std::vector<Patch> patches_of(const Layer& layer) const;
  // Of a map that is not infinite.
  TileBox fixed_bounds() const;
  // Adds the patch to `decoded`, and refuses to pass the limit.
  static void count_decoded(const Patch& patch, std::int64_t& decoded);

  const Element& map;
  Projection projection;
  bool infinite;
  ExternalFiles externals;
  Tilesets tilesets;
  std::vector<Layer> layers;
  std::vector<Object> objects;
};

}  // namespace npcsim::load::tiled
