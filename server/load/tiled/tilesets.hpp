// What matters here of a map's tilesets: which tiles are solid, and how tile objects are anchored.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "load/files.hpp"
#include "load/tiled/element.hpp"
#include "load/tiled/tile_data.hpp"

namespace npcsim::load::tiled {

// The tilesets and templates that a map refers to, each read once.
class ExternalFiles {
 public:
  explicit ExternalFiles(Files& files) : files_(files) {}

  // The `kind` of file that the attribute names.
  const Element& open(const Element& holder, std::string_view attribute, std::string_view kind);

 private:
  Files& files_;
  std::map<std::string, Element> opened_;
};

class Tilesets {
 public:
  // `owner` is a map or a template.
  Tilesets(const Element& owner, ExternalFiles& externals);

  // Null if no tileset has the tile.
  const Element* tileset_of(Gid tile) const;
  // In rising order.
  std::vector<Gid> solid_tiles() const;

 private:
  std::map<Gid, const Element*> by_first_tile_;
};

}  // namespace npcsim::load::tiled
