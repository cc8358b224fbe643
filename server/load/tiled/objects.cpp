#include "load/tiled/objects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "load/map_draft.hpp"

namespace npcsim::load::tiled {
namespace {

// Many objects may share a template or a tile, so the size of the files does not bound this.
constexpr std::size_t kMaxObjectBytes = 256 * kMebibyte;

// Where a tile object's position lies in its picture, from 0 to 1.
Vector anchor_in_picture(std::string_view alignment, bool isometric) {
  if (alignment.empty() || alignment == "unspecified") alignment = isometric ? "bottom" : "bottomleft";
  const auto share = [](bool at_start, bool at_end) { return 0.5 - (at_start ? 0.5 : 0) + (at_end ? 0.5 : 0); };
  return {share(alignment.ends_with("left"), alignment.ends_with("right")),
          share(alignment.starts_with("top"), alignment.starts_with("bottom"))};
}

// A tile object's picture, from the object's position and before it is turned.
struct Picture {
  Vector start;
  Vector size;
};

// The drawing offset grows with a picture that is stretched from its `natural` size.
Picture picture_of(const ObjectSource& source, const Element& tileset, Vector natural, bool offset_stretches,
                   const Projection& projection) {
  Vector size{source.number("width"), source.number("height")};
  if (size.x == 0) size.x = natural.x;
  if (size.y == 0) size.y = natural.y;
  const Vector anchor = anchor_in_picture(tileset.text("objectalignment"), projection.isometric);
  Vector start{-anchor.x * size.x, -anchor.y * size.y};
  // An isometric picture stands upright, on the tile at its foot. Its drawing offset only fits it to that tile.
  if (projection.isometric) return {start + Vector{size.x / 2, size.y - projection.tile_size.y / 2}, {}};
  if (const Element* offset = tileset.child("tileoffset")) {
    const auto stretch = [&](double side, double own) { return own < 1 || !offset_stretches ? 1 : side / own; };
    start = start +
            Vector{offset->number("x") * stretch(size.x, natural.x), offset->number("y") * stretch(size.y, natural.y)};
  }
  return {start, size};
}

// Later ones replace earlier ones of their name.
void drop_replaced(std::vector<Property>& properties) {
  std::map<std::string, std::size_t> positions;
  std::vector<Property> kept;
  for (Property& property : properties) {
    const auto [position, is_new] = positions.try_emplace(property.name, kept.size());
    (is_new ? kept.emplace_back() : kept[position->second]) = std::move(property);
  }
  properties = std::move(kept);
}

class ObjectReader {
 public:
  ObjectReader(const Projection& projection, const Tilesets& map_tilesets, ExternalFiles& externals)
      : projection_(projection), map_tilesets_(map_tilesets), externals_(externals) {}

  void add(const Element& element, const Layer& layer, std::size_t layer_index) {
    const Tilesets* tilesets = &map_tilesets_;
    const ObjectSource source{element, element.text("template").empty() ? element : template_of(element, tilesets)};
    if (source.has_part("text")) return;
    Object object{.element = &element, .layer = layer_index, .name = trimmed(source.holder_of("name").text("name"))};
    object.has_points = source.has_points();
    if (!object.name.empty() && !object.has_points) {
      check_name(object);
      object.outline = object.rules1_outline = on_screen(rules1_outline(source, *tilesets), source, layer);
    }
    externals_.unless_faulty([&] { complete(object, source, *tilesets, layer); });
    if (!object.outline.points.empty()) objects_.push_back(std::move(object));
  }

  std::vector<Object> take() { return std::move(objects_); }

 private:
  const Element& template_of(const Element& object, const Tilesets*& tilesets) {
    const Element& file = externals_.open(object, "template", "template");
    const Element* base = file.child("object");
    if (base == nullptr) file.refuse("this template has no object");
    if (!object.has("gid")) tilesets = &template_tilesets_.try_emplace(&file, file, externals_).first->second;
    return *base;
  }

  static void check_name(const Object& object) {
    if (std::max(object.name.size(), object.kind.size()) > kMaxPlaceNameBytes)
      object.element->refuse(fmt::format("a name is longer than the limit of {} bytes", kMaxPlaceNameBytes));
  }

  static Gid gid_of(const ObjectSource& source) {
    return source.number("gid") == 0 ? 0 : static_cast<Gid>(source.holder_of("gid").whole("gid", 0, 0xFFFF'FFFF));
  }

  static Tilesets::Found tile_of(const ObjectSource& source, const Tilesets& tilesets) {
    const Gid tile = gid_of(source) & kGidBits;
    const Tilesets::Found found = tilesets.find(tile);
    if (found.tileset == nullptr) source.own.refuse(fmt::format("no tileset has this object's tile, {}", tile));
    return found;
  }

  Shape projected(const Shape& shape) const {
    return shape.moved([&](Vector point) { return projection_.object_to_screen(point); });
  }

  Shape on_screen(const Shape& shape, const ObjectSource& source, const Layer& layer) const {
    const Vector position = projection_.object_to_screen({source.own.number("x"), source.own.number("y")});
    const double degrees = source.number("rotation");
    return shape.moved([&](Vector point) { return position + layer.offset + rotated(point, degrees); });
  }

  // Rules 1 gave all the pictures of a collection one size.
  Shape rules1_outline(const ObjectSource& source, const Tilesets& tilesets) const {
    if (gid_of(source) == 0) return projected(source.shape());
    const Element& tileset = *tile_of(source, tilesets).tileset->element;
    const Vector natural{tileset.number("tilewidth", projection_.tile_size.x),
                         tileset.number("tileheight", projection_.tile_size.y)};
    const bool stretches = tileset.text("columns") != "0" && tileset.has("tilewidth");
    const Picture picture = picture_of(source, tileset, natural, stretches, projection_);
    return box_shape(picture.start, picture.size);
  }

  void complete(Object& object, const ObjectSource& source, const Tilesets& tilesets, const Layer& layer) {
    if (object.name.empty()) object.name = trimmed(source.base.text("name"));
    object.kind = class_of(class_of(source.own).empty() ? source.base : source.own);
    if (gid_of(source) == 0) {
      object.outline = on_screen(projected(source.shape()), source, layer);
    } else {
      add_tile(object, source, tile_of(source, tilesets), layer);
    }
    check_name(object);
    if (&source.base != &source.own)
      std::ranges::move(properties_of(source.base), std::back_inserter(object.properties));
    std::ranges::move(properties_of(source.own), std::back_inserter(object.properties));
    std::size_t points = object.outline.points.size();
    for (const Shape& shape : object.tile_shapes) points += shape.points.size();
    bytes_ += points * sizeof(Vector) + object.name.size() + object.kind.size();
    for (const Property& property : object.properties)
      bytes_ += sizeof property + property.name.size() + property.value.size();
    if (bytes_ > kMaxObjectBytes)
      source.own.refuse(fmt::format("the objects hold more than the limit of {} MiB", kMaxObjectBytes / kMebibyte));
    drop_replaced(object.properties);
    object.solidity = solidity_of(object.properties);
  }

  void add_tile(Object& object, const ObjectSource& source, Tilesets::Found found, const Layer& layer) const {
    const Tile& tile = found.tileset->tile(found.id);
    const Vector natural = tile.size.x > 0 && tile.size.y > 0 ? tile.size : projection_.tile_size;
    const Picture picture = picture_of(source, *found.tileset->element, natural, true, projection_);
    object.tile = &tile;
    object.properties = tile.properties;
    if (object.kind.empty()) object.kind = tile.kind;
    object.outline = on_screen(box_shape(picture.start, picture.size), source, layer);
    if (projection_.isometric) return;
    object.tile_shapes = tile.blocking_shapes(picture.start, picture.size, gid_of(source) & ~kFlippedDiagonally);
    for (Shape& shape : object.tile_shapes) shape = on_screen(shape, source, layer);
  }

  const Projection& projection_;
  const Tilesets& map_tilesets_;
  ExternalFiles& externals_;
  std::map<const Element*, Tilesets> template_tilesets_;
  std::vector<Object> objects_;
  std::size_t bytes_ = 0;
};

}  // namespace

std::vector<Object> find_objects(const std::vector<Layer>& layers, const Projection& projection,
                                 const Tilesets& tilesets, ExternalFiles& externals) {
  ObjectReader reader(projection, tilesets, externals);
  for (std::size_t index = 0; index < layers.size(); ++index) {
    if (layers[index].has_tiles()) continue;
    for (const Element& element : layers[index].element->children) {
      if (element.kind == "object") reader.add(element, layers[index], index);
    }
  }
  return reader.take();
}

}  // namespace npcsim::load::tiled
