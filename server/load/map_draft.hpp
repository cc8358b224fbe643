// A map while it is read: what the readers of all formats draw on.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "load/map_choice.hpp"

namespace npcsim::load {

inline constexpr std::size_t kMaxMapObjects = 1'000'000;
inline constexpr std::size_t kMaxPlaceNameBytes = 1024;

struct DraftPlace {
  std::string name;  // may be empty
  CellBox cells;
  std::vector<Point> points;
  bool closed = false;
};

class MapDraft {
 public:
  MapDraft(nav::Grid walls, const Terrains& terrains);

  const nav::Grid& walls() const { return map_.walls; }

  // The cell must be on the map. Until `settle`, walls and terrain are drawn apart, so their order does not matter.
  void block(Cell cell) { map_.walls.set_open(cell, false); }
  void paint(Cell cell, nav::TerrainId terrain);
  // A blocked cell becomes a wall, unless its terrain stops feet already.
  void settle();
  // After `settle`.
  void overwrite(CellBox box, nav::TerrainId terrain);

  // Objects refer to places by these numbers, until `finish`.
  program::PlaceId add_place(DraftPlace place);
  std::vector<DraftPlace>& places() { return places_; }
  // Throws InputError past the limit.
  void add_object(program::MapObject object);
  std::vector<program::MapObject>& objects() { return map_.objects; }
  // Puts the entry's object, if it has one, on the cell.
  void mark(Cell cell, const LegendEntry& entry, const Location& where);

  void warn(Location where, std::string message);
  program::Map finish();

  std::string walls_taken;  // in words, where there was a choice
  std::vector<Diagnostic> warnings;

 private:
  std::size_t index_of(Cell cell) const;

  program::Map map_;
  std::vector<DraftPlace> places_;
};

// A boolean or a number if the text is one, and otherwise text.
program::ObjectProperty read_property(std::string name, std::string_view text);

// Locates offsets that rise, without starting from the top each time.
class LineCounter {
 public:
  explicit LineCounter(std::shared_ptr<const SourceFile> file) : where_{std::move(file), 1, 1} {}

  Location locate(std::size_t offset);

 private:
  Location where_;
  std::size_t offset_ = 0;
};

// There must be a point.
CellBox box_round(std::span<const Point> points);

// Refuses a size that is empty or past the limit, before the memory is taken.
nav::Grid make_grid(std::int64_t width, std::int64_t height, bool all_open, const Location& where);

}  // namespace npcsim::load
