#include "load/map_draft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/text.hpp"

namespace npcsim::load {

MapDraft::MapDraft(nav::Grid walls, const Terrains& terrains) : map_{.walls = std::move(walls), .terrains = terrains} {}

std::size_t MapDraft::index_of(Cell cell) const {
  return static_cast<std::size_t>(std::int64_t{cell.y} * map_.walls.width() + cell.x);
}

void MapDraft::paint(Cell cell, nav::TerrainId terrain) {
  if (map_.cells.empty()) map_.cells.resize(index_of({0, map_.walls.height()}), nav::kGround);
  map_.cells[index_of(cell)] = terrain;
}

void MapDraft::settle() {
  if (map_.cells.empty()) return;
  for (Cell cell; cell.y < map_.walls.height(); ++cell.y) {
    for (cell.x = 0; cell.x < map_.walls.width(); ++cell.x) {
      nav::TerrainId& terrain = map_.cells[index_of(cell)];
      if (!map_.terrains[terrain].traits.walk) {
        block(cell);
      } else if (!map_.walls.open(cell)) {
        terrain = nav::kWall;
      }
    }
  }
}

void MapDraft::overwrite(CellBox box, nav::TerrainId terrain) {
  if (map_.cells.empty()) {
    paint({}, nav::kGround);
    settle();
  }
  for (Cell cell = box.first; cell.y <= box.last.y; ++cell.y) {
    for (cell.x = box.first.x; cell.x <= box.last.x; ++cell.x) {
      map_.cells[index_of(cell)] = terrain;
      map_.walls.set_open(cell, map_.terrains[terrain].traits.walk);
    }
  }
}

program::PlaceId MapDraft::add_place(DraftPlace place) {
  places_.push_back(std::move(place));
  return static_cast<program::PlaceId>(places_.size() - 1);
}

void MapDraft::add_object(program::MapObject object) {
  if (map_.objects.size() == kMaxMapObjects) {
    throw InputError(object.where, fmt::format("the map has more than the limit of {} objects", kMaxMapObjects));
  }
  // The middle of a box may lie on the border of its last cell.
  const auto within = [](std::int32_t position, std::int32_t first, std::int32_t last) {
    return static_cast<std::int32_t>(std::clamp<Fixed>(position, to_fixed(first), to_fixed(last + 1) - 1));
  };
  const auto [first, last] = object.cells;
  object.position = {within(object.position.x, first.x, last.x), within(object.position.y, first.y, last.y)};
  map_.objects.push_back(std::move(object));
}

void MapDraft::mark(Cell cell, const LegendEntry& entry, const Location& where) {
  if (entry.object.empty()) return;
  add_object({.name = entry.object, .where = where, .position = centre_of(cell), .cells = {cell, cell}});
  add_place({entry.object, {cell, cell}});
}

void MapDraft::warn(Location where, std::string message) {
  if (warnings.size() < Diagnostics::kMaxErrors)
    warnings.push_back({std::move(where), std::move(message), Severity::Warning});
}

program::Map MapDraft::finish() {
  if (std::ranges::all_of(map_.cells, [](nav::TerrainId terrain) { return terrain <= nav::kWall; }))
    map_.cells = std::vector<nav::TerrainId>();
  const auto named = static_cast<std::size_t>(
      std::ranges::count_if(places_, [](const DraftPlace& place) { return !place.name.empty(); }));
  std::vector<program::PlaceId> ids;
  ids.reserve(places_.size());
  for (DraftPlace& place : places_) {
    ids.push_back(
        static_cast<program::PlaceId>(place.name.empty() ? named + map_.unnamed_places.size() : map_.places.size()));
    if (!place.points.empty()) map_.lines.emplace(ids.back(), std::move(place.points));
    if (place.closed) map_.polygons.insert(ids.back());
    if (place.name.empty()) {
      map_.unnamed_places.push_back(place.cells);
    } else {
      map_.places.push_back({std::move(place.name), place.cells});
    }
  }
  for (program::MapObject& object : map_.objects) {
    if (object.area) object.area = ids[*object.area];
    for (program::ObjectProperty& property : object.properties) {
      if (property.type == program::ObjectProperty::Type::Place)
        property.value = ids[static_cast<std::size_t>(property.value)];
    }
  }
  return std::move(map_);
}

program::ObjectProperty read_property(std::string name, std::string_view text) {
  using Type = program::ObjectProperty::Type;
  if (text == "true" || text == "false")
    return {std::move(name), Type::Boolean, text == "true" ? 1 : 0, std::string(text)};
  double real = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), real);
  const bool is_real = error == std::errc() && end == text.data() + text.size();
  const std::optional<Fixed> number = is_real ? fixed_from_double(real) : std::nullopt;
  return {std::move(name), number ? Type::Number : Type::Text, number.value_or(0), std::string(text)};
}

Location LineCounter::locate(std::size_t offset) {
  for (; offset_ < offset; ++offset_) {
    const char byte = where_.file->text[offset_];
    where_.line += byte == '\n' ? 1 : 0;
    where_.column = byte == '\n' ? 1 : where_.column + (continues_character(byte) ? 0 : 1);
  }
  return where_;
}

CellBox box_round(std::span<const Point> points) {
  const auto [left, right] = std::ranges::minmax(points, {}, &Point::x);
  const auto [top, bottom] = std::ranges::minmax(points, {}, &Point::y);
  return {cell_of({left.x, top.y}), cell_of({right.x, bottom.y})};
}

nav::Grid make_grid(std::int64_t width, std::int64_t height, bool all_open, const Location& where) {
  if (std::min(width, height) < 1 || std::max(width, height) > kMaxMapSide) {
    throw InputError(where, fmt::format("the map is {} by {} cells, but a side is from 1 to the limit of {}", width,
                                        height, kMaxMapSide));
  }
  return {static_cast<std::int32_t>(width), static_cast<std::int32_t>(height), all_open};
}

}  // namespace npcsim::load
