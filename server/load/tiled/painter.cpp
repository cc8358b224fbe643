#include "load/tiled/painter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "load/names.hpp"
#include "load/tiled/map_objects.hpp"

namespace npcsim::load::tiled {
namespace {

// The grid is the first wall layer's own, or else the first tile layer's.
Vector grid_offset_of(const Document& document, const WallPlan& plan) {
  for (std::size_t at = 0; at < plan.layers.size(); ++at) {
    if (plan.layers[at] == Blocking::EveryTile && document.layers[at].has_tiles()) return document.layers[at].offset;
  }
  const auto first = std::ranges::find_if(document.layers, &Layer::has_tiles);
  return first == document.layers.end() ? Vector{} : first->offset;
}

// A layer that is offset against the grid is moved by the nearest whole number of tiles.
TileBox placed(const Patch& patch, const Layer& layer, const Frame& frame) {
  const Vector shift = frame.projection.screen_to_grid(layer.offset - frame.grid_offset);
  const auto x = static_cast<std::int64_t>(std::floor(shift.x + 0.5) - frame.origin.x);
  const auto y = static_cast<std::int64_t>(std::floor(shift.y + 0.5) - frame.origin.y);
  return {patch.tiles.left + x, patch.tiles.top + y, patch.tiles.right + x, patch.tiles.bottom + y};
}

// It holds Tiled's tile (0, 0), so that cells keep Tiled's coordinates unless something lies above or left of that.
TileBox infinite_bounds(const Document& document, const WallPlan& plan, const Frame& frame) {
  TileBox bounds{0, 0, 1, 1};
  const auto cover = [&](const TileBox& box) {
    bounds = {std::min(bounds.left, box.left), std::min(bounds.top, box.top), std::max(bounds.right, box.right),
              std::max(bounds.bottom, box.bottom)};
  };
  for (const Layer& layer : document.layers) {
    for (const Patch& patch : document.patches_of(layer)) cover(placed(patch, layer, frame));
  }
  for (std::size_t at = 0; at < plan.objects.size(); ++at) {
    const Object& object = document.objects[at];
    if (plan.rules1_solid) {
      if (!object.rules1_outline.points.empty()) cover(tiles_under(frame.cells_of(object.rules1_outline)));
    } else if (plan.objects[at] || !object.name.empty() || !object.kind.empty()) {
      const Shape shape = frame.cells_of(object.outline);
      cover(object.has_points && !plan.objects[at] ? tiles_round(shape) : tiles_under(shape));
    }
  }
  return bounds;
}

const LegendEntry* layer_entry(const Layer& layer, NamedLegend& legend) {
  const LegendEntry* by_path = legend.find(layer.path);
  const LegendEntry* by_name = legend.find(layer.name());
  const LegendEntry* by_class = legend.find_class(layer.element->text("class"));
  return by_path != nullptr ? by_path : by_name != nullptr ? by_name : by_class;
}

const LegendEntry* object_entry(const Object& object, NamedLegend& legend) {
  const LegendEntry* by_name = legend.find(object.name);
  const LegendEntry* by_class = legend.find_class(object.kind);
  return by_name != nullptr ? by_name : by_class;
}

// What one tile of the map does, wherever it lies.
struct TileRole {
  bool is_known = false;
  bool is_solid = false;
  bool is_walkable = false;
  bool is_wall = false;  // on any layer
  bool fits_cell = true;
  const LegendEntry* entry = nullptr;
  Tilesets::Found source;
};

class Painter {
 public:
  Painter(const Document& document, const WallPlan& plan, const Frame& frame, NamedLegend& legend, MapDraft& draft)
      : document_(document),
        plan_(plan),
        frame_(frame),
        legend_(legend),
        draft_(draft),
        size_{draft.walls().width(), draft.walls().height()},
        rasteriser_(size_, {document.map.file}) {}

  void paint() {
    std::size_t object = 0;
    for (std::size_t at = 0; at < plan_.layers.size(); ++at) {
      const Layer& layer = document_.layers[at];
      const LegendEntry* entry = layer_entry(layer, legend_);
      for (; object < plan_.objects.size() && document_.objects[object].layer == at; ++object)
        paint_object(document_.objects[object], plan_.objects[object], entry);
      const std::vector<Patch> patches = document_.patches_of(layer);
      if (plan_.layers[at] == Blocking::Nothing && legend_.is_empty() && plan_.wall_tiles.empty()) continue;
      for (const Patch& patch : patches) Document::count_decoded(patch, decoded_);
      for (const Patch& patch : patches) paint_patch(patch, layer, plan_.layers[at], entry);
    }
  }

 private:
  // A null entry is a wall.
  void put(Cell cell, const LegendEntry* entry) {
    if (entry == nullptr) return draft_.block(cell);
    if (entry->object.empty() || entry->terrain != nav::kGround) draft_.paint(cell, entry->terrain);
    if (!entry->object.empty()) draft_.mark(cell, *entry, {document_.map.file});
  }

  void put(const Shape& shape, const LegendEntry* entry) {
    rasteriser_.cover(shape, [&](Cell cell) { put(cell, entry); });
  }

  void paint_object(const Object& object, bool blocks, const LegendEntry* of_layer) {
    const LegendEntry* entry = object_entry(object, legend_);
    if (entry == nullptr) entry = of_layer;
    if (entry == nullptr && !blocks) return;
    const Shape outline = frame_.cells_of(object.outline);
    if (outline.form == Shape::Form::Dot || (entry != nullptr && !entry->object.empty())) {
      const auto cells = cells_within(tiles_under({Shape::Form::Dot, {middle_of(outline)}}), size_);
      if (cells) put(cells->first, entry);
    } else if (object.tile == nullptr) {
      put(outline, entry);
    } else {
      for (const Shape& shape : object.tile_shapes) put(frame_.cells_of(shape), entry);
    }
  }

  void paint_patch(const Patch& patch, const Layer& layer, Blocking blocking, const LegendEntry* of_layer) {
    const TileBox box = placed(patch, layer, frame_);
    std::int64_t x = box.left;
    std::int64_t y = box.top;
    decode_tiles(*layer.element, *patch.holder, static_cast<std::size_t>(patch.size()),
                 [&](std::span<const Gid> tiles) {
                   for (const Gid tile : tiles) {
                     if ((tile & kGidBits) != 0) paint_tile(tile, x, y, blocking, of_layer);
                     if (++x < box.right) continue;
                     x = box.left;
                     ++y;
                   }
                 });
  }

  void paint_tile(Gid tile, std::int64_t x, std::int64_t y, Blocking blocking, const LegendEntry* of_layer) {
    const TileRole& role = role_of(tile & kGidBits);
    const LegendEntry* entry = role.entry != nullptr ? role.entry : of_layer;
    const bool blocks = role.is_wall || (blocking == Blocking::EveryTile && !role.is_walkable) ||
                        (blocking == Blocking::SolidTiles && role.is_solid);
    // A solid tile on a layer of roads is still a wall.
    const bool is_wall = blocks && role.entry == nullptr && (of_layer == nullptr || role.is_solid);
    if (entry != nullptr) put_tile(role, tile, x, y, entry);
    if (is_wall) put_tile(role, tile, x, y, nullptr);
  }

  void put_tile(const TileRole& role, Gid flips, std::int64_t x, std::int64_t y, const LegendEntry* entry) {
    if (role.fits_cell || (entry != nullptr && !entry->object.empty())) {
      if (x >= 0 && x < size_.x && y >= 0 && y < size_.y)
        put(Cell{static_cast<std::int32_t>(x), static_cast<std::int32_t>(y)}, entry);
      return;
    }
    // A picture stands on the bottom left corner of its cell.
    const Tileset& tileset = *role.source.tileset;
    const Tile& tile = tileset.tile(role.source.id);
    Vector size = drawn_size(tileset, tile);
    if ((flips & kFlippedDiagonally) != 0) std::swap(size.x, size.y);
    const Vector foot{static_cast<double>(x), static_cast<double>(y + 1)};
    for (const Shape& shape : tile.blocking_shapes(tileset.offset - Vector{0, size.y}, size, flips))
      put(shape.moved([&](Vector point) { return foot + frame_.projection.screen_to_grid(point); }), entry);
  }

  Vector drawn_size(const Tileset& tileset, const Tile& tile) const {
    return tileset.fits_grid || tile.size.x <= 0 || tile.size.y <= 0 ? frame_.projection.tile_size : tile.size;
  }

  const TileRole& role_of(Gid tile) {
    constexpr Gid kMostInTable = 1 << 18;
    if (tile < roles_.size() && roles_[tile].is_known) return roles_[tile];
    if (tile < kMostInTable) {
      if (tile >= roles_.size()) roles_.resize(tile + 1);
      return roles_[tile] = find_role(tile);
    }
    if (rare_roles_.size() == kMostInTable) rare_roles_.clear();
    TileRole& role = rare_roles_[tile];
    if (!role.is_known) role = find_role(tile);
    return role;
  }

  TileRole find_role(Gid gid) {
    TileRole role{.is_known = true, .source = document_.tilesets.find(gid)};
    if (plan_.rules1_solid) role.is_solid = std::ranges::binary_search(*plan_.rules1_solid, gid);
    if (role.source.tileset == nullptr) return role;
    const Tileset& tileset = *role.source.tileset;
    const Tile& tile = tileset.tile(role.source.id);
    if (!legend_.is_empty()) role.entry = legend_.find(fmt::format("{}:{}", tileset.name, role.source.id));
    if (role.entry == nullptr) role.entry = legend_.find_class(tile.kind);
    if (plan_.rules1_solid) return role;
    role.is_solid = tile.is_solid();
    role.is_walkable = tile.is_walkable() || plan_.blank_tiles.contains(gid);
    role.is_wall = plan_.wall_tiles.contains(&tile) && !role.is_walkable;
    const Vector size = drawn_size(tileset, tile);
    const Vector cell = frame_.projection.tile_size;
    role.fits_cell = frame_.projection.isometric ||
                     (size.x == cell.x && size.y == cell.y && tileset.offset.x == 0 && tileset.offset.y == 0);
    return role;
  }

  const Document& document_;
  const WallPlan& plan_;
  const Frame& frame_;
  NamedLegend& legend_;
  MapDraft& draft_;
  Cell size_;
  Rasteriser rasteriser_;
  std::vector<TileRole> roles_;
  std::map<Gid, TileRole> rare_roles_;
  std::int64_t decoded_ = 0;
};

}  // namespace

void meet_legend(const Document& document, const MapChoice& choice, NamedLegend& legend) {
  if (choice.legend.empty()) return;
  for (const Layer& layer : document.layers) layer_entry(layer, legend);
  for (const Object& object : document.objects) object_entry(object, legend);
  document.tilesets.any_tile([&](const Tile& tile) {
    legend.find(tile.kind);
    return false;
  });
  std::set<std::string> tilesets;
  for (const auto& [first, tileset] : document.tilesets.by_first_tile()) tilesets.insert(normalise_name(tileset->name));
  for (const LegendEntry& entry : choice.legend) {
    const std::string& key = entry.key.text;
    const std::size_t last_word = key.find_last_not_of("0123456789");
    const bool is_tile = last_word != std::string::npos && last_word + 1 < key.size() && key[last_word] == ':';
    if (is_tile && tilesets.contains(normalise_name(key.substr(0, last_word)))) legend.find(key);
  }
}

MapDraft paint_map(const Document& document, const WallPlan& plan, const MapChoice& choice, NamedLegend& legend) {
  Frame frame{document.projection, grid_offset_of(document, plan)};
  const TileBox bounds = document.infinite ? infinite_bounds(document, plan, frame) : document.fixed_bounds();
  frame.origin = {static_cast<double>(bounds.left), static_cast<double>(bounds.top)};
  MapDraft draft(make_grid(bounds.right - bounds.left, bounds.bottom - bounds.top, true, {document.map.file}),
                 choice.terrains);
  Painter(document, plan, frame, legend, draft).paint();
  draft.settle();
  add_objects(document, frame, plan.rules1_solid.has_value(), draft);
  return draft;
}

}  // namespace npcsim::load::tiled
