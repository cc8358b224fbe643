// What matters here of a map's tilesets: which tiles are solid, and where they are drawn.
#pragma once

#include <exception>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "load/files.hpp"
#include "load/tiled/properties.hpp"
#include "load/tiled/tile_data.hpp"

namespace npcsim::load::tiled {

struct Tile {
  std::string_view kind;  // its class
  Vector size;            // of its picture; 0 if not known
  std::vector<Property> properties;
  Solidity solidity = Solidity::Unsaid;  // by its properties or class
  std::vector<Shape> shapes;             // for collisions, from the picture's top left

  bool is_solid() const { return solidity == Solidity::Solid || (solidity == Solidity::Unsaid && !shapes.empty()); }
  bool is_walkable() const { return solidity == Solidity::NotSolid || solidity == Solidity::Walkable; }
  // What it blocks when its picture is drawn at `start` and that size, flipped as `flips` says.
  std::vector<Shape> blocking_shapes(Vector start, Vector drawn_size, Gid flips) const;
};

struct Tileset {
  const Element* element = nullptr;
  std::string_view name;
  Vector offset;
  bool fits_grid = false;  // its tiles are drawn at the size of the map's
  Tile plain;              // for those of which nothing is said
  std::map<Gid, Tile> tiles;

  const Tile& tile(Gid id) const;
};

// The tilesets and templates that a map refers to, each read once.
class ExternalFiles {
 public:
  explicit ExternalFiles(Files& files) : files_(files) {}

  // The `kind` of file that the attribute names.
  const Element& open(const Element& holder, std::string_view attribute, std::string_view kind);
  const Tileset& tileset(const Element& element);

  // For the parts that rules 1 never looked at, and so must not refuse. After a fault, such steps are skipped.
  template <class Step>
  void unless_faulty(const Step& step) {
    try {
      if (!fault_) step();
    } catch (const InputError&) {
      fault_ = std::current_exception();
    }
  }
  void throw_fault() const;

 private:
  Files& files_;
  std::map<std::string, Element> opened_;
  std::map<const Element*, Tileset> tilesets_;
  std::exception_ptr fault_;
};

class Tilesets {
 public:
  // `owner` is a map or a template.
  Tilesets(const Element& owner, ExternalFiles& externals);

  struct Found {
    const Tileset* tileset = nullptr;  // null if none has the tile
    Gid id = 0;
  };

  Found find(Gid tile) const;
  const std::map<Gid, const Tileset*>& by_first_tile() const { return by_first_tile_; }
  bool any_tile(FunctionRef<bool(const Tile&)> fits) const;

 private:
  std::map<Gid, const Tileset*> by_first_tile_;
};

}  // namespace npcsim::load::tiled
