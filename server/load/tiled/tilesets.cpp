#include "load/tiled/tilesets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <set>

namespace npcsim::load::tiled {
namespace {

std::vector<Shape> collision_shapes(const Element& group) {
  std::vector<Shape> shapes;
  for (const Element& object : group.children) {
    if (object.kind != "object") continue;
    const Vector position{object.number("x"), object.number("y")};
    const double degrees = object.number("rotation");
    const Shape shape = ObjectSource{object, object}.shape();
    if (shape.form != Shape::Form::Dot && !names_a_marker(class_of(object)))
      shapes.push_back(shape.moved([&](Vector point) { return position + rotated(point, degrees); }));
  }
  return shapes;
}

void read_tile(const Element& element, Tile& tile) {
  tile.kind = class_of(element);
  // A tile of a collection has a picture of its own, or a part of one.
  if (const Element* image = element.child("image"))
    tile.size = {image->number("width", tile.size.x), image->number("height", tile.size.y)};
  tile.size = {element.number("width", element.number("imagewidth", tile.size.x)),
               element.number("height", element.number("imageheight", tile.size.y))};
  std::ranges::move(properties_of(element), std::back_inserter(tile.properties));
  if (const Element* group = element.child("objectgroup")) tile.shapes = collision_shapes(*group);
}

void read_tiles(const Element& element, Tileset& tileset) {
  tileset.plain.size = {element.number("tilewidth"), element.number("tileheight")};
  tileset.fits_grid = element.text("tilerendersize") == "grid";
  if (const Element* offset = element.child("tileoffset")) tileset.offset = {offset->number("x"), offset->number("y")};
  const auto tile_at = [&](Gid id) -> Tile& { return tileset.tiles.try_emplace(id, tileset.plain).first->second; };
  for (const Element& part : element.children) {
    if (part.kind == "tile" && part.has("id")) {
      read_tile(part, tile_at(static_cast<Gid>(part.whole("id", 0, kGidBits))));
      continue;
    }
    // JSON from before Tiled 1.2 has { "tiles": { "7": { ... } }, "tileproperties": { "7": { "solid": true } } }.
    if (part.kind != "tile" && part.kind != "tileproperties") continue;
    for (const Element& inner : part.children) {
      Gid id = 0;
      if (std::from_chars(inner.kind.data(), inner.kind.data() + inner.kind.size(), id).ec != std::errc()) continue;
      if (part.kind == "tile") {
        read_tile(inner, tile_at(id));
      } else {
        for (const auto& [name, value] : inner.attributes) tile_at(id).properties.push_back({name, "any", value});
      }
    }
  }
  for (auto& [id, tile] : tileset.tiles) {
    tile.solidity = solidity_of(tile.properties);
    if (tile.solidity == Solidity::Unsaid && names_a_wall(tile.kind)) tile.solidity = Solidity::Solid;
  }
}

}  // namespace

std::vector<Shape> Tile::blocking_shapes(Vector start, Vector drawn_size, Gid flips) const {
  if (shapes.empty() || size.x < 1 || size.y < 1) return {box_shape(start, drawn_size)};
  const auto place = [&](Vector point) {
    Vector share{point.x / size.x, point.y / size.y};
    if ((flips & kFlippedDiagonally) != 0) std::swap(share.x, share.y);
    if ((flips & kFlippedAcross) != 0) share.x = 1 - share.x;
    if ((flips & kFlippedDown) != 0) share.y = 1 - share.y;
    return start + Vector{share.x * drawn_size.x, share.y * drawn_size.y};
  };
  std::vector<Shape> placed;
  placed.reserve(shapes.size());
  for (const Shape& shape : shapes) placed.push_back(shape.moved(place));
  return placed;
}

const Tile& Tileset::tile(Gid id) const {
  const auto found = tiles.find(id);
  return found == tiles.end() ? plain : found->second;
}

const Element& ExternalFiles::open(const Element& holder, std::string_view attribute, std::string_view kind) {
  try {
    const std::string path = Files::path_of({std::string(holder.text(attribute)), {holder.file}});
    const std::string key = fmt::format("{} {}", kind, path);
    if (const auto found = opened_.find(key); found != opened_.end()) return found->second;
    Element root = parse(files_.read(path, {}));
    require_kind(root, kind);
    return opened_.emplace(key, std::move(root)).first->second;
  } catch (const InputError& failure) {
    // Finding the holder's line takes a pass over its file, so that is left until it is needed.
    const Diagnostic& cause = failure.diagnostics().front();
    if (cause.where.file && cause.where.file != holder.file) throw;
    holder.refuse(fmt::format("the {} is needed: {}", kind, cause.message));
  }
}

const Tileset& ExternalFiles::tileset(const Element& element) {
  const auto [entry, is_new] = tilesets_.try_emplace(&element, Tileset{&element, element.text("name")});
  Tileset& read = entry->second;
  if (is_new) unless_faulty([&] { read_tiles(element, read); });
  return read;
}

void ExternalFiles::throw_fault() const {
  if (fault_) std::rethrow_exception(fault_);
}

Tilesets::Tilesets(const Element& owner, ExternalFiles& externals) {
  for (const Element& tileset : owner.children) {
    if (tileset.kind != "tileset") continue;
    // A source such as ":/automap-tiles.tsx" is built into Tiled itself.
    const bool is_external = !tileset.text("source").empty() && !tileset.text("source").starts_with(":/");
    by_first_tile_[static_cast<Gid>(tileset.whole("firstgid", 1, kGidBits))] =
        &externals.tileset(is_external ? externals.open(tileset, "source", "tileset") : tileset);
  }
}

Tilesets::Found Tilesets::find(Gid tile) const {
  const auto after = by_first_tile_.upper_bound(tile);
  if (after == by_first_tile_.begin()) return {};
  return {std::prev(after)->second, tile - std::prev(after)->first};
}

bool Tilesets::any_tile(FunctionRef<bool(const Tile&)> fits) const {
  std::set<const Tileset*> seen;  // a map may name one tileset many times
  return std::ranges::any_of(by_first_tile_, [&](const auto& entry) {
    return seen.insert(entry.second).second &&
           std::ranges::any_of(entry.second->tiles, [&](const auto& tile) { return fits(tile.second); });
  });
}

}  // namespace npcsim::load::tiled
