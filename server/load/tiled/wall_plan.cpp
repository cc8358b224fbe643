#include "load/tiled/wall_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "load/named_legend.hpp"
#include "load/names.hpp"

namespace npcsim::load::tiled {
namespace {

std::string layer_list(const Document& document) {
  std::vector<std::string> of_tiles;
  std::vector<std::string> of_objects;
  for (const Layer& layer : document.layers) (layer.has_tiles() ? of_tiles : of_objects).push_back(layer.path);
  return (of_tiles.empty() ? "this map has no tile layer" : "the tile layers are " + quoted_list(of_tiles)) +
         (of_objects.empty() ? "" : ", and the object layers are " + quoted_list(of_objects));
}

[[noreturn]] void refuse_to_guess(const Document& document, const std::string& cause) {
  std::vector<std::string> example;
  for (const Layer& layer : document.layers) {
    if (layer.has_tiles() && !names_a_floor(layer.name()) && !layer.is_overhead && example.size() < 2)
      example.push_back(layer.path);
  }
  if (example.empty()) example.emplace_back("NAME");
  throw InputError(
      {document.map.file},
      fmt::format(
          "{}; {}. Name them under [map], as in {}, or use --walls; for no walls, write walls = [] or use --walls {}",
          cause, layer_list(document), walls_line(example), kNoWalls));
}

// The kinds of tile on a layer.
struct TileSurvey {
  std::set<Gid> tiles;
  bool has_solid = false;
  bool has_solid_property = false;
  bool has_unmarked = false;
};

class Surveyor {
 public:
  explicit Surveyor(const Document& document) : document_(document) {}

  const TileSurvey& of(const Layer& layer) {
    constexpr std::size_t kMaxKinds = 1'000'000;
    const auto [entry, is_new] = surveys_.try_emplace(&layer);
    TileSurvey& survey = entry->second;
    if (!is_new) return survey;
    Gid last = 0;
    for (const Patch& patch : document_.patches_of(layer)) {
      Document::count_decoded(patch, decoded_);
      decode_tiles(*layer.element, *patch.holder, static_cast<std::size_t>(patch.size()),
                   [&](std::span<const Gid> run) {
                     for (const Gid flipped : run) {
                       const Gid tile = flipped & kGidBits;
                       if (tile != 0 && tile != std::exchange(last, tile) && survey.tiles.insert(tile).second) ++kinds_;
                     }
                     if (kinds_ > kMaxKinds)
                       patch.holder->refuse(fmt::format("more than the limit of {} kinds of tile", kMaxKinds));
                   });
    }
    for (const Gid gid : survey.tiles) {
      const auto [tileset, id] = document_.tilesets.find(gid);
      const Tile& tile = tileset == nullptr ? unknown_ : tileset->tile(id);
      survey.has_solid |= tile.is_solid();
      survey.has_solid_property |= tile.solidity == Solidity::Solid;
      survey.has_unmarked |= !tile.is_solid() && !tile.is_walkable();
    }
    return survey;
  }

 private:
  const Document& document_;
  const Tile unknown_;
  std::map<const Layer*, TileSurvey> surveys_;
  std::int64_t decoded_ = 0;
  std::size_t kinds_ = 0;
};

// A mask often has a tile for "open", which is the first of its set.
void take_first_tile_for_blank(const Document& document, const Layer& layer, const TileSurvey& survey, WallPlan& plan) {
  if (survey.tiles.size() < 2) return;
  const auto [tileset, id] = document.tilesets.find(*survey.tiles.begin());
  if (tileset == nullptr || id != 0 || tileset->tile(0).is_solid()) return;
  if (!plan.blank_tiles.insert(*survey.tiles.begin()).second) return;
  plan.doubts.push_back(fmt::format(
      "on the layer '{}', the first tile of '{}' is taken for open ground; to settle it, write {} under "
      "[map], with legend = {{ {} = \"ground\" }} if that is right",
      layer.path, tileset->name, walls_line({layer.path}), toml_string(fmt::format("{}:0", tileset->name))));
}

class Planner {
 public:
  explicit Planner(const Document& document)
      : document_(document),
        plan_(document),
        surveyor_(document),
        has_solids_(document.tilesets.any_tile([](const Tile& tile) { return tile.is_solid(); })) {
    // Any layer may then block, so too many tiles are refused before the first is unpacked.
    std::int64_t tiles = 0;
    for (const Layer& layer : document.layers) {
      if (!has_solids_ || !layer.has_tiles()) continue;
      for (const Patch& patch : document.patches_of(layer)) Document::count_decoded(patch, tiles);
    }
  }

  WallPlan by_names(const std::vector<SourceText>& names) {
    for (const SourceText& name : names) {
      if (take_named(name.text, false) || take_named(name.text, true)) {
        plan_.taken.push_back(fmt::format("'{}'", name.text));
      } else if (name.text != kNoWalls) {
        refuse_name(name, "no layer, object or class is called");
      }
    }
    return std::move(plan_);
  }

  WallPlan by_layer(const SourceText& name) {
    std::vector<const Layer*> found = layers_called(document_.layers, name.text, true);
    if (found.empty()) found = layers_called(document_.layers, name.text, false);
    if (found.size() != 1) refuse_name(name, found.empty() ? "there is no layer" : "several layers are called");
    take_layer(*found[0], Blocking::EveryTile);
    for (std::size_t at = 0; at < plan_.objects.size(); ++at) {
      const Object& object = document_.objects[at];
      plan_.objects[at] = &layer_of(object) == found[0] && object.can_block();
    }
    take_solids();
    return std::move(plan_);
  }

  WallPlan guess(bool legend_has_walls) {
    plan_.is_guess = true;
    const bool has_objects = take_wall_objects();
    take_wall_layers(has_objects);
    take_solids();
    take_objects_named_like_walls();
    if (!has_objects) doubt_wall_art();
    const bool could_have_solids =
        document_.tilesets.any_tile([](const Tile& tile) { return tile.solidity == Solidity::Solid; });
    if (plan_.taken.empty() && !could_have_solids && !legend_has_walls) take_only_layer();
    doubt_unclear_properties();
    return std::move(plan_);
  }

 private:
  const Layer& layer_of(const Object& object) const { return document_.layers[object.layer]; }
  Blocking& blocking_of(const Layer& layer) {
    return plan_.layers[static_cast<std::size_t>(&layer - document_.layers.data())];
  }
  bool has_solid_tiles(const Layer& layer) { return has_solids_ && surveyor_.of(layer).has_solid; }

  void take_layer(const Layer& layer, Blocking blocking) {
    blocking_of(layer) = blocking;
    names_.push_back(layer.path);
    plan_.taken.push_back(fmt::format("the {} '{}'",
                                      blocking == Blocking::SolidTiles ? "solid tiles of"
                                      : layer.has_tiles()              ? "tile layer"
                                                                       : "object layer",
                                      layer.path));
  }

  // The line for what is taken so far, and one name more.
  std::string line_with(const std::string& name) const {
    std::vector<std::string> names = names_;
    if (std::ranges::count(names, name) == 0) names.push_back(name);
    return walls_line(names);
  }

  bool take_named(const std::string& name, bool loosely) {
    const std::string wanted = loosely ? normalise_name(name) : name;
    const auto spelt = [&](std::string_view text) { return loosely ? normalise_name(text) : std::string(text); };
    bool found = false;
    std::set<const Layer*> named_layers;
    for (const Layer& layer : document_.layers) {
      if (!(spelt(layer.path) + "/").starts_with(wanted + "/") && spelt(layer.name()) != wanted) continue;
      found = true;
      named_layers.insert(&layer);
      blocking_of(layer) = has_solid_tiles(layer) ? Blocking::SolidTiles : Blocking::EveryTile;
    }
    for (std::size_t at = 0; at < plan_.objects.size(); ++at) {
      const Object& object = document_.objects[at];
      if (!named_layers.contains(&layer_of(object)) && spelt(object.name) != wanted && spelt(object.kind) != wanted)
        continue;
      found = true;
      plan_.objects[at] = object.can_block();
    }
    document_.tilesets.any_tile([&](const Tile& tile) {
      if (spelt(tile.kind) != wanted) return false;
      found = true;
      plan_.wall_tiles.insert(&tile);
      return false;
    });
    return found;
  }

  [[noreturn]] void refuse_name(const SourceText& name, std::string_view fault) const {
    std::set<std::string> known;
    for (const Layer& layer : document_.layers) known.emplace(layer.name());
    for (const Object& object : document_.objects) known.insert({std::string(object.name), std::string(object.kind)});
    known.erase("");
    throw InputError(name.where.file ? name.where : Location{document_.map.file},
                     fmt::format("{} '{}' ({}){}", fault, name.text, layer_list(document_),
                                 suggestion(name.text, std::vector(known.begin(), known.end()))));
  }

  bool is_wall_word(std::string_view name) {
    const auto [entry, is_new] = wall_words_.try_emplace(name);
    if (is_new) entry->second = names_a_wall(name);
    return entry->second;
  }

  // Returns whether the map draws its walls as objects.
  bool take_wall_objects() {
    std::set<std::string_view> classes;
    std::map<const Layer*, std::vector<std::size_t>> members;
    for (std::size_t at = 0; at < plan_.objects.size(); ++at) {
      const Object& object = document_.objects[at];
      if (!object.can_block()) continue;
      if (layer_of(object).likeness != WallLikeness::None) {
        members[&layer_of(object)].push_back(at);
      } else if (object.tile == nullptr && is_wall_word(object.kind)) {
        plan_.objects[at] = true;
        classes.insert(object.kind);
      }
    }
    for (const Layer& layer : document_.layers) {
      if (!layer.has_tiles() && layer.likeness != WallLikeness::None) take_object_layer(layer, members[&layer]);
    }
    for (const std::string_view kind : classes) {
      names_.emplace_back(kind);
      plan_.taken.push_back(fmt::format("the objects of the class '{}'", kind));
    }
    return std::ranges::any_of(plan_.objects, std::identity());
  }

  // Markers often share a layer such as "Obstacles" with objects that are called walls.
  void take_object_layer(const Layer& layer, const std::vector<std::size_t>& members) {
    const auto label_of = [](const Object& object) { return object.kind.empty() ? object.name : object.kind; };
    const auto is_wall = [&](const Object& object) { return is_wall_word(object.name) || is_wall_word(object.kind); };
    std::set<std::string> wall_labels;
    std::ptrdiff_t lead_of_labelled = 0;
    for (const std::size_t at : members) {
      const Object& object = document_.objects[at];
      if (is_wall(object)) wall_labels.emplace(is_wall_word(object.kind) ? object.kind : object.name);
      lead_of_labelled += is_wall(object) ? 1 : -static_cast<int>(label_of(object).empty());
    }
    const bool others_are_markers = layer.likeness == WallLikeness::Likely && lead_of_labelled > 0;
    std::set<std::string> skipped;
    std::set<std::string> doubtful;
    for (const std::size_t at : members) {
      const Object& object = document_.objects[at];
      const bool is_other = !is_wall(object) && !object.is_solid() && !label_of(object).empty();
      plan_.objects[at] = !is_other || !(others_are_markers || names_a_marker(label_of(object)));
      if (is_other) (plan_.objects[at] ? doubtful : skipped).emplace(label_of(object));
    }
    take_layer(layer, Blocking::EveryTile);
    const auto list = [](const std::set<std::string>& labels) { return std::vector(labels.begin(), labels.end()); };
    const std::string only_walls =
        wall_labels.empty() ? "" : fmt::format(", or {} for only those", walls_line(list(wall_labels)));
    if (!skipped.empty()) {
      plan_.taken.back() += " without " + quoted_list(list(skipped));
      plan_.doubts.push_back(
          fmt::format("on the layer '{}', {} are taken for markers, not walls; under [map], write {} "
                      "to block them all{}",
                      layer.path, quoted_list(list(skipped)), line_with(layer.path), only_walls));
      if (!others_are_markers) return;
      names_.pop_back();
      names_.insert(names_.end(), wall_labels.begin(), wall_labels.end());
    } else if (!doubtful.empty()) {
      plan_.doubts.push_back(
          fmt::format("on the layer '{}', {} are taken for walls, but may be markers; under [map], "
                      "write {} to block them all{}",
                      layer.path, quoted_list(list(doubtful)), line_with(layer.path), only_walls));
    }
  }

  // Beside shapes, or a mask that the player does not see, a layer called "Walls" is only art.
  void take_wall_layers(bool has_wall_objects) {
    const bool has_mask = std::ranges::any_of(document_.layers, [](const Layer& layer) {
      const std::string_view visible = layer.element->text("visible");
      return layer.likeness == WallLikeness::Sure && layer.has_tiles() &&
             (visible == "0" || visible == "false" || layer.element->number("opacity", 1) < 1);
    });
    for (const WallLikeness likeness : {WallLikeness::Sure, WallLikeness::Likely}) {
      const std::vector<std::string> surer = names_;
      for (const Layer& layer : document_.layers) {
        if (!layer.has_tiles() || layer.likeness != likeness) continue;
        if (likeness == WallLikeness::Sure || !(has_wall_objects || has_mask)) {
          take_tile_layer(layer);
          if (likeness == WallLikeness::Sure || surer.empty()) continue;
          plan_.doubts.push_back(
              fmt::format("the layer '{}' is taken for walls too; if it is only art, write {} under "
                          "[map]",
                          layer.path, walls_line(surer)));
        } else {
          doubt_art(layer, surer);
        }
      }
    }
  }

  void take_tile_layer(const Layer& layer) {
    const bool is_sure = layer.likeness == WallLikeness::Sure;
    if (!has_solid_tiles(layer)) {
      take_layer(layer, Blocking::EveryTile);
      if (is_sure && has_two_tile_mask()) find_blank_tile(layer);
      return;
    }
    const TileSurvey& survey = surveyor_.of(layer);
    const bool all_block = !survey.has_unmarked || (is_sure && !survey.has_solid_property);
    take_layer(layer, all_block ? Blocking::EveryTile : Blocking::SolidTiles);
    if (!survey.has_unmarked) return;
    plan_.doubts.push_back(fmt::format(
        "the layer '{}' has solid tiles and others, which {}; under [map], write {} for only the solid ones, or "
        "layer = {} for all",
        layer.path, all_block ? "block too" : "are left open", line_with(layer.path), toml_string(layer.path)));
  }

  static bool is_two_tile_mask(const Tileset& tileset) {
    const Element* image = tileset.element->child("image");
    const Vector size = tileset.plain.size;
    const bool has_two = tileset.element->text("tilecount") == "2" ||
                         (image != nullptr && image->number("width") * image->number("height") == 2 * size.x * size.y);
    return has_two && layer_likeness(tileset.name) == WallLikeness::Sure;
  }

  bool has_two_tile_mask() const {
    return std::ranges::any_of(document_.tilesets.by_first_tile(),
                               [](const auto& entry) { return is_two_tile_mask(*entry.second); });
  }

  void find_blank_tile(const Layer& layer) {
    const TileSurvey& survey = surveyor_.of(layer);
    if (survey.tiles.size() != 2 || *survey.tiles.begin() + 1 != *survey.tiles.rbegin()) return;
    const Tileset* tileset = document_.tilesets.find(*survey.tiles.begin()).tileset;
    if (tileset != nullptr && is_two_tile_mask(*tileset)) take_first_tile_for_blank(document_, layer, survey, plan_);
  }

  void take_solids() {
    std::vector<const Layer*> overhead;
    for (const Layer& layer : document_.layers) {
      if (blocking_of(layer) != Blocking::Nothing || !has_solid_tiles(layer)) continue;
      if (layer.is_overhead && plan_.is_guess) {
        overhead.push_back(&layer);
      } else {
        take_layer(layer, Blocking::SolidTiles);
      }
    }
    bool has_solid_objects = false;
    for (std::size_t at = 0; at < plan_.objects.size(); ++at) {
      if (plan_.objects[at] || !document_.objects[at].is_solid() || !document_.objects[at].can_block()) continue;
      plan_.objects[at] = true;
      has_solid_objects = true;
    }
    if (has_solid_objects) plan_.taken.emplace_back("the solid objects");
    for (const Layer* layer : overhead) {
      plan_.doubts.push_back(
          fmt::format("the solid tiles of the layer '{}' are taken to lie overhead; if they block, "
                      "write {} under [map]",
                      layer->path, line_with(layer->path)));
    }
  }

  // A name is weaker than a class, so it counts only where nothing else does.
  void take_objects_named_like_walls() {
    const bool is_all_there_is = plan_.taken.empty();
    std::set<std::string_view> seen;
    for (std::size_t at = 0; at < plan_.objects.size(); ++at) {
      const Object& object = document_.objects[at];
      if (plan_.objects[at] || !object.can_block() || !is_wall_word(object.name)) continue;
      plan_.objects[at] = is_all_there_is;
      if (!seen.insert(object.name).second) continue;
      if (is_all_there_is) plan_.taken.push_back(fmt::format("the objects called '{}'", object.name));
      if (is_all_there_is || seen.size() > 1) continue;
      plan_.doubts.push_back(fmt::format("the objects called '{}' are left open; if they block, write {} under [map]",
                                         object.name, line_with(std::string(object.name))));
    }
  }

  // "Top Walls" beside "Walls" may be either.
  void doubt_wall_art() {
    const auto is_sure = [](const Layer& layer) { return layer.likeness == WallLikeness::Sure; };
    if (names_.empty() || std::ranges::any_of(document_.layers, is_sure)) return;
    for (const Layer& layer : document_.layers) {
      if (layer.has_tiles() && blocking_of(layer) == Blocking::Nothing && names_wall_art(layer.name()))
        doubt_art(layer, names_);
    }
  }

  void doubt_art(const Layer& layer, const std::vector<std::string>& without) {
    if (surveyor_.of(layer).tiles.empty() || has_solid_tiles(layer)) return;
    plan_.doubts.push_back(
        fmt::format("the layer '{}' is taken for art; under [map], write {} if it blocks, or {} if not", layer.path,
                    line_with(layer.path), walls_line(without)));
  }

  void doubt_unclear_properties() {
    std::vector<std::string> layers;
    std::string example;
    for (const Layer& layer : document_.layers) {
      if (blocking_of(layer) != Blocking::Nothing) continue;
      const std::vector<Property> properties = properties_of(*layer.element);
      const auto unclear = std::ranges::find_if(
          properties, [](const Property& property) { return is_unclear_solidity(property.name, property.value); });
      if (unclear == properties.end()) continue;
      if (layers.empty()) example = unclear->name;
      layers.push_back(layer.path);
    }
    if (layers.empty()) return;
    plan_.doubts.push_back(
        fmt::format("a property such as '{}' is not read, so these layers are left open: {}; under [map], name those "
                    "that block, as in {}",
                    example, quoted_list(layers), line_with(layers[0])));
  }

  void take_only_layer() {
    if (std::ranges::count_if(document_.layers, &Layer::has_tiles) != 1)
      refuse_to_guess(document_, "which layers hold the walls? No name tells");
    const Layer& layer = *std::ranges::find_if(document_.layers, &Layer::has_tiles);
    if (names_a_floor(layer.name())) refuse_to_guess(document_, "the only tile layer is named like a floor, not walls");
    take_layer(layer, Blocking::EveryTile);
  }

  const Document& document_;
  WallPlan plan_;
  Surveyor surveyor_;
  bool has_solids_;
  std::vector<std::string> names_;  // that would take the same, as `walls`
  std::map<std::string_view, bool> wall_words_;
};

}  // namespace

WallPlan plan_walls(const Document& document, const MapChoice& choice, bool legend_has_walls) {
  document.externals.throw_fault();
  if (choice.walls) return Planner(document).by_names(*choice.walls);
  return choice.layer.empty() ? Planner(document).guess(legend_has_walls) : Planner(document).by_layer(choice.layer);
}

void reconsider_full_map(const Document& document, WallPlan& plan) {
  const std::size_t blanks = plan.blank_tiles.size();
  Surveyor surveyor(document);
  for (std::size_t at = 0; at < plan.layers.size(); ++at) {
    const Layer& layer = document.layers[at];
    if (plan.layers[at] == Blocking::EveryTile && layer.likeness == WallLikeness::Sure)
      take_first_tile_for_blank(document, layer, surveyor.of(layer), plan);
  }
  if (plan.blank_tiles.size() > blanks) return;
  refuse_to_guess(document, fmt::format("{} would fill the map with walls, so it may be a floor (a legend can say "
                                        "which tiles block)",
                                        plan.taken.size() == 1 ? plan.taken[0] : "what is named like walls"));
}

}  // namespace npcsim::load::tiled
