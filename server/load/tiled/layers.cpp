#include "load/tiled/layers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "load/names.hpp"

namespace npcsim::load::tiled {
namespace {

constexpr std::size_t kMaxLayers = 10'000;
constexpr std::size_t kMaxLayerPathBytes = 4096;

WallLikeness likeness_within(const Layer& group, const Element& element) {
  const Solidity solidity = solidity_of(properties_of(element));
  if (solidity == Solidity::Solid) return WallLikeness::Sure;
  if (solidity != Solidity::Unsaid) return WallLikeness::None;
  const std::string_view name = element.text("name");
  const WallLikeness own = std::max(layer_likeness(name), layer_likeness(element.text("class")));
  // What a group's name says holds for a layer whose own name is not against it.
  const bool may_inherit = layer_likeness(fmt::format("walls {}", name)) != WallLikeness::None && !names_a_floor(name);
  return may_inherit ? std::max(own, group.likeness) : own;
}

void add_layers(const Layer& group, std::vector<Layer>& layers) {
  for (const Element& element : group.element->children) {
    if (element.kind != "layer" && element.kind != "objectgroup" && element.kind != "group") continue;
    const Layer layer{&element, fmt::format("{}{}{}", group.path, group.path.empty() ? "" : "/", element.text("name")),
                      group.offset + Vector{element.number("offsetx"), element.number("offsety")},
                      likeness_within(group, element), group.is_overhead || names_overhead(element.text("name"))};
    if (layers.size() == kMaxLayers || layer.path.size() > kMaxLayerPathBytes) {
      element.refuse(fmt::format("more than the limit of {} layers, or of {} bytes in a layer's name", kMaxLayers,
                                 kMaxLayerPathBytes));
    }
    if (element.kind == "group") {
      add_layers(layer, layers);
    } else {
      layers.push_back(layer);
    }
  }
}

}  // namespace

std::vector<Layer> find_layers(const Element& map) {
  std::vector<Layer> layers;
  add_layers({&map}, layers);
  return layers;
}

std::vector<const Layer*> layers_called(const std::vector<Layer>& layers, const std::string& name, bool of_tiles) {
  std::vector<const Layer*> found;
  const auto unless_found = [&](FunctionRef<bool(const Layer&)> fits) {
    if (!found.empty()) return;
    for (const Layer& layer : layers) {
      if (layer.has_tiles() == of_tiles && fits(layer)) found.push_back(&layer);
    }
  };
  const std::string alike = normalise_name(name);
  unless_found([&](const Layer& layer) { return layer.path == name; });
  unless_found([&](const Layer& layer) { return layer.name() == name; });
  unless_found(
      [&](const Layer& layer) { return normalise_name(layer.path) == alike || normalise_name(layer.name()) == alike; });
  return found;
}

}  // namespace npcsim::load::tiled
