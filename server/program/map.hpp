// A map as a plain value: its cells, and what is named on it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/geometry.hpp"
#include "core/source.hpp"
#include "nav/grid.hpp"
#include "nav/terrain.hpp"

namespace npcsim::program {

// A point is an area of one cell, and a line has the box round it. `place("name")` is the centre of the middle cell.
struct Place {
  std::string name;
  CellBox cells;
};

// Counts through `Map::places`, and on through `Map::unnamed_places`.
using PlaceId = std::uint32_t;

struct TerrainKind {
  std::string name;
  nav::TerrainTraits traits;
  bool has_own_speed = false;  // otherwise the speed follows the cost
};

// What a table such as `mud = { cost = 1.5 }` says of a terrain.
struct TerrainChange {
  SourceText name;
  std::optional<std::uint16_t> cost;
  std::optional<Fixed> speed;
  std::optional<bool> walk;
  std::optional<bool> see;
};

struct ObjectProperty {
  enum class Type : std::uint8_t { Nothing, Number, Boolean, Text, Place };

  std::string name;  // a member of a class is "outer.inner"
  Type type = Type::Nothing;
  std::int64_t value = 0;  // a Fixed, 0 or 1, or a PlaceId
  std::string text;        // as written, for all but a place
};

// A Tiled object, an LDtk entity, or a mark of a legend.
struct MapObject {
  std::string name;
  std::string kind;  // its class
  Location where;
  Point position;  // on the map: its middle, or a line's first point
  CellBox cells;
  std::optional<PlaceId> area;  // its own rectangle or line; a point has none
  std::vector<ObjectProperty> properties;
};

struct Map {
  nav::Grid walls;  // open where the terrain can be walked on, by a machine with no view of its own
  std::vector<Place> places;
  std::vector<TerrainKind> terrains{{"ground", {}}, {"wall", nav::kWallTraits}};  // by TerrainId
  std::vector<nav::TerrainId> cells;    // in reading order; empty if all are ground or wall, as `walls` says
  std::vector<CellBox> unnamed_places;  // which only objects refer to
  std::map<PlaceId, std::vector<Point>> lines;
  std::set<PlaceId> polygons;      // the lines that are drawn closed
  std::vector<MapObject> objects;  // in the file's order

  // For a cell on the map.
  nav::TerrainId terrain_at(Cell cell) const {
    if (cells.empty()) return walls.open(cell) ? nav::kGround : nav::kWall;
    return cells[static_cast<std::size_t>(std::ptrdiff_t{cell.y} * walls.width() + cell.x)];
  }

  std::optional<nav::TerrainId> find_terrain(std::string_view name) const {
    const auto found = std::ranges::find(terrains, name, &TerrainKind::name);
    return found == terrains.end() ? std::nullopt
                                   : std::optional(static_cast<nav::TerrainId>(found - terrains.begin()));
  }

  std::vector<nav::TerrainTraits> traits() const {
    std::vector<nav::TerrainTraits> all(terrains.size());
    std::ranges::transform(terrains, all.begin(), &TerrainKind::traits);
    return all;
  }

  CellBox cells_of(PlaceId place) const {
    return place < places.size() ? places[place].cells : unnamed_places[place - places.size()];
  }

  // Empty unless the place is a line.
  std::span<const Point> points_of(PlaceId place) const {
    const auto line = lines.find(place);
    return line == lines.end() ? std::span<const Point>() : line->second;
  }
};

}  // namespace npcsim::program
