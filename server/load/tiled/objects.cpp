#include "load/tiled/objects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <tuple>
#include <utility>

namespace npcsim::load::tiled {
namespace {

constexpr std::size_t kMaxPlaceNameBytes = 1024;

// Clockwise on the screen. A series in plain arithmetic gives the same bits everywhere, which libm does not.
Vector rotated(Vector arm, double degrees) {
  const double angle = (degrees - 360 * std::floor(degrees / 360 + 0.5)) * std::numbers::pi / 180;
  Vector sum = arm;
  for (int power = 1; power <= 30 && angle != 0; ++power) {
    arm = {-arm.y * angle / power, arm.x * angle / power};
    sum = sum + arm;
  }
  return sum;
}

// The tiles whose centres lie from `low` up to `high`; if there are none, the tile in the middle.
std::pair<std::int64_t, std::int64_t> covered(double low, double high) {
  constexpr double kRoundingSlack = 1e-7;
  constexpr double kFarOff = 1e15;  // beyond any map, and within an integer
  low = std::clamp(low, -kFarOff, kFarOff);
  high = std::clamp(high, -kFarOff, kFarOff);
  const auto first = static_cast<std::int64_t>(std::ceil(low - 0.5 - kRoundingSlack));
  const auto end = static_cast<std::int64_t>(std::ceil(high - 0.5 - kRoundingSlack));
  const auto middle = static_cast<std::int64_t>(std::floor((low + high) / 2 + kRoundingSlack));
  return first < end ? std::pair(first, end) : std::pair(middle, middle + 1);
}

// Where a tile object's position lies in its picture, from 0 to 1.
Vector anchor_in_picture(std::string_view alignment, bool isometric) {
  if (alignment.empty() || alignment == "unspecified") alignment = isometric ? "bottom" : "bottomleft";
  const auto share = [](bool at_start, bool at_end) { return 0.5 - (at_start ? 0.5 : 0) + (at_end ? 0.5 : 0); };
  return {share(alignment.ends_with("left"), alignment.ends_with("right")),
          share(alignment.starts_with("top"), alignment.starts_with("bottom"))};
}

// An object, with its template behind it.
struct Object {
  const Element& own;
  const Element& base;
  const Tilesets& tilesets;  // those that its tile is from

  const Element& holder_of(std::string_view attribute) const { return own.has(attribute) ? own : base; }
  double number(std::string_view attribute, double otherwise = 0) const {
    return holder_of(attribute).number(attribute, otherwise);
  }
  bool has_part(std::string_view kind) const { return own.child(kind) != nullptr || base.child(kind) != nullptr; }
};

using Corners = std::array<Vector, 4>;

Corners corners_of(Vector start, Vector size) {
  return {start, start + Vector{size.x, 0}, start + Vector{0, size.y}, start + size};
}

// How far a tileset's pictures are drawn from their place. It grows with a picture that is stretched.
Vector drawing_offset(const Element& tileset, Vector size) {
  const Element* offset = tileset.child("tileoffset");
  if (offset == nullptr) return {};
  // A collection's pictures have sizes of their own.
  const bool is_collection = tileset.text("columns") == "0";
  const auto stretch = [&](double side, std::string_view own_side) {
    const double natural = tileset.number(own_side);
    return natural < 1 || is_collection ? 1 : side / natural;
  };
  return {offset->number("x") * stretch(size.x, "tilewidth"), offset->number("y") * stretch(size.y, "tileheight")};
}

// On the screen, from the object's position and before it is turned.
Corners outline_of(const Object& object, const Projection& projection) {
  if (object.number("gid") == 0) {
    Corners corners = corners_of({}, {object.number("width"), object.number("height")});
    for (Vector& corner : corners) corner = projection.object_to_screen(corner);
    return corners;
  }
  const auto tile = static_cast<Gid>(object.holder_of("gid").whole("gid", 0, 0xFFFF'FFFF)) & kGidBits;
  const Element* tileset = object.tilesets.tileset_of(tile);
  if (tileset == nullptr) object.own.refuse(fmt::format("no tileset has this object's tile, {}", tile));
  Vector size{object.number("width"), object.number("height")};
  if (size.x == 0) size.x = tileset->number("tilewidth", projection.tile_size.x);
  if (size.y == 0) size.y = tileset->number("tileheight", projection.tile_size.y);
  const Vector anchor = anchor_in_picture(tileset->text("objectalignment"), projection.isometric);
  const Vector start{-anchor.x * size.x, -anchor.y * size.y};
  if (!projection.isometric) return corners_of(start + drawing_offset(*tileset, size), size);
  // An isometric picture stands upright, on the tile at its foot. Its drawing offset only fits it to that tile.
  return corners_of(start + Vector{size.x / 2, size.y - projection.tile_size.y / 2}, {});
}

TileBox tiles_under(const Object& object, Vector layer_offset, const Projection& projection) {
  const Vector position = projection.object_to_screen({object.own.number("x"), object.own.number("y")}) + layer_offset;
  Corners corners = outline_of(object, projection);
  for (Vector& corner : corners)
    corner = projection.screen_to_grid(position + rotated(corner, object.number("rotation")));
  const auto [low_x, high_x] = std::minmax({corners[0].x, corners[1].x, corners[2].x, corners[3].x});
  const auto [low_y, high_y] = std::minmax({corners[0].y, corners[1].y, corners[2].y, corners[3].y});
  TileBox box;
  std::tie(box.left, box.right) = covered(low_x, high_x);
  std::tie(box.top, box.bottom) = covered(low_y, high_y);
  return box;
}

class Templates {
 public:
  Templates(const Tilesets& map_tilesets, ExternalFiles& externals)
      : map_tilesets_(map_tilesets), externals_(externals) {}

  Object resolve(const Element& object) {
    if (object.text("template").empty()) return {object, object, map_tilesets_};
    const Element& file = externals_.open(object, "template", "template");
    const Element* base = file.child("object");
    if (base == nullptr) file.refuse("this template has no object");
    if (object.has("gid")) return {object, *base, map_tilesets_};
    return {object, *base, tilesets_.try_emplace(&file, file, externals_).first->second};
  }

 private:
  const Tilesets& map_tilesets_;
  ExternalFiles& externals_;
  std::map<const Element*, Tilesets> tilesets_;
};

}  // namespace

std::vector<NamedBox> find_named_objects(const std::vector<Layer>& layers, Vector grid_offset,
                                         const Projection& projection, const Tilesets& tilesets,
                                         ExternalFiles& externals) {
  std::vector<NamedBox> named;
  Templates templates(tilesets, externals);
  for (const Layer& layer : layers) {
    for (const Element& element : layer.element->children) {
      if (element.kind != "object") continue;
      const Object object = templates.resolve(element);
      const std::string_view name = trimmed(object.holder_of("name").text("name"));
      if (name.empty() || object.has_part("polygon") || object.has_part("polyline") || object.has_part("text"))
        continue;
      if (name.size() > kMaxPlaceNameBytes) {
        element.refuse(fmt::format("a name is longer than the limit of {} bytes", kMaxPlaceNameBytes));
      }
      named.push_back({std::string(name), tiles_under(object, layer.offset - grid_offset, projection)});
    }
  }
  return named;
}

}  // namespace npcsim::load::tiled
