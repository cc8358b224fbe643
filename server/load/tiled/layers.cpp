#include "load/tiled/layers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/function_ref.hpp"
#include "core/text.hpp"
#include "load/names.hpp"

namespace npcsim::load::tiled {
namespace {

constexpr std::size_t kMaxLayers = 10'000;
constexpr std::size_t kMaxLayerPathBytes = 4096;

void add_layers(const Layer& group, Layers& layers) {
  for (const Element& element : group.element->children) {
    if (element.kind != "layer" && element.kind != "objectgroup" && element.kind != "group") continue;
    const Layer layer{&element, fmt::format("{}{}{}", group.path, group.path.empty() ? "" : "/", element.text("name")),
                      group.offset + Vector{element.number("offsetx"), element.number("offsety")}};
    if (layers.of_tiles.size() + layers.of_objects.size() == kMaxLayers || layer.path.size() > kMaxLayerPathBytes) {
      element.refuse(fmt::format("more than the limit of {} layers, or of {} bytes in a layer's name", kMaxLayers,
                                 kMaxLayerPathBytes));
    }
    if (element.kind == "group") add_layers(layer, layers);
    if (element.kind == "layer") layers.of_tiles.push_back(layer);
    if (element.kind == "objectgroup") layers.of_objects.push_back(layer);
  }
}

// "Walls", "collision layer" and "CollisionLayer", but not "wall decorations".
bool is_named_like_walls(const Layer& layer) {
  constexpr std::array<std::string_view, 10> kWords{"wall",     "collision", "collider", "collidable", "solid",
                                                    "obstacle", "blocked",   "blocking", "blocker",    "impassable"};
  std::string name = normalise_name(layer.element->text("name"));
  std::erase(name, '_');
  for (const std::string_view ending : {"layer", "tiles", "map", "mask", "s"}) {
    if (name.ends_with(ending)) name.resize(name.size() - ending.size());
  }
  return std::find(kWords.begin(), kWords.end(), name) != kWords.end();
}

std::vector<const Layer*> layers_where(const std::vector<Layer>& layers, FunctionRef<bool(const Layer&)> fits) {
  std::vector<const Layer*> found;
  for (const Layer& layer : layers) {
    if (fits(layer)) found.push_back(&layer);
  }
  return found;
}

// By its path, else by its own name, else by either in any letter case.
std::vector<const Layer*> layers_called(const std::vector<Layer>& layers, const std::string& name) {
  auto found = layers_where(layers, [&](const Layer& layer) { return layer.path == name; });
  if (found.empty())
    found = layers_where(layers, [&](const Layer& layer) { return layer.element->text("name") == name; });
  if (!found.empty()) return found;
  const std::string alike = normalise_name(name);
  return layers_where(layers, [&](const Layer& layer) {
    return normalise_name(layer.path) == alike || normalise_name(layer.element->text("name")) == alike;
  });
}

std::string layer_list(const Layers& layers) {
  std::string list;
  for (const Layer& layer : layers.of_tiles) list += fmt::format("{}'{}'", list.empty() ? "" : ", ", layer.path);
  return "the tile layers are " + list;
}

const Layer* named_layer(const Element& map, const Layers& layers, const SourceText& name) {
  const std::vector<const Layer*> found = layers_called(layers.of_tiles, name.text);
  if (found.size() == 1) return found[0];
  const char* fault = found.empty() ? "there is no tile layer" : "several tile layers are called";
  if (found.empty() && !layers_called(layers.of_objects, name.text).empty())
    fault = "walls must be tiles, so they cannot come from the object layer";
  std::vector<std::string> names;
  names.reserve(layers.of_tiles.size());
  for (const Layer& layer : layers.of_tiles) names.emplace_back(layer.element->text("name"));
  throw InputError(name.where.file ? name.where : Location{map.file},
                   fmt::format("{} '{}' ({}){}", fault, name.text, layer_list(layers), suggestion(name.text, names)));
}

}  // namespace

Layers find_layers(const Element& map) {
  Layers layers;
  add_layers({&map}, layers);
  if (layers.of_tiles.empty()) map.refuse("this map has no tile layer");
  return layers;
}

const Layer* find_wall_layer(const Element& map, const Layers& layers, const SourceText& name, bool has_solid_tiles) {
  if (!name.empty()) return named_layer(map, layers, name);
  const auto likely = layers_where(layers.of_tiles, [](const Layer& layer) { return is_named_like_walls(layer); });
  if (likely.size() == 1) return likely[0];
  if (likely.empty() && has_solid_tiles) return nullptr;
  if (layers.of_tiles.size() == 1) return layers.of_tiles.data();
  throw InputError({map.file}, fmt::format("which layer holds the walls? Name it with --layer, or with 'layer' in the "
                                           "scenario's [map]; {}",
                                           layer_list(layers)));
}

}  // namespace npcsim::load::tiled
