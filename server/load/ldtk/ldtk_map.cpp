#include "load/ldtk/ldtk_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "core/text.hpp"
#include "load/ldtk/entities.hpp"
#include "load/map_file.hpp"
#include "load/named_legend.hpp"
#include "load/names.hpp"
#include "load/tiled/tile_data.hpp"
#include "load/wall_words.hpp"

namespace npcsim::load::ldtk {
namespace {

using tiled::Element;
using tiled::Vector;

constexpr std::int64_t kMaxPixels = std::int64_t{1} << 30;
constexpr std::size_t kMaxLevelLayers = 1000;
constexpr std::size_t kMaxGridValues = 10'000;

// A level of a project with several worlds may also be called "world/level".
const Element& choose_level(const Element& project, const SourceText& wanted) {
  std::vector<std::string> names;
  std::vector<const Element*> exact;
  std::vector<const Element*> alike;
  const auto consider = [&](const Element& level, const std::string& world) {
    const std::string own(level.text("identifier"));
    names.push_back(world + own);
    if (wanted.empty() || wanted.text == own || wanted.text == names.back()) exact.push_back(&level);
    if (normalise_name(wanted.text) == normalise_name(own)) alike.push_back(&level);
  };
  if (project.child("layerInstances") != nullptr) consider(project, "");
  for (const Element& part : project.children) {
    if (part.kind == "levels") consider(part, "");
    for (const Element& level : part.children) {
      if (level.kind == "levels") consider(level, fmt::format("{}/", part.text("identifier").substr(0, 100)));
    }
  }
  if (names.empty()) project.refuse("this project has no level");
  if (exact.empty()) exact = alike;
  if (exact.size() == 1) return *exact[0];
  const Location where = wanted.where.file ? wanted.where : Location{project.file};
  if (exact.empty()) {
    throw InputError(where, fmt::format("there is no level '{}' (the levels are {}){}", wanted.text, quoted_list(names),
                                        suggestion(wanted.text, names)));
  }
  throw InputError(where, fmt::format("which level? They are {}. Write level = {} under [map], or use --level",
                                      quoted_list(names), toml_string(names[0])));
}

struct GridValue {
  std::string name;  // may be empty
  bool is_used = false;
  bool blocks = false;
  const LegendEntry* entry = nullptr;
};

struct LevelLayer {
  const Element* element = nullptr;
  std::string name;
  bool is_grid = false;
  std::map<tiled::Gid, GridValue> values;  // of an IntGrid
  bool blocks = false;                     // its tiles or entities do

  bool has_walls() const {
    return blocks || std::ranges::any_of(values, [](const auto& value) { return value.second.blocks; });
  }
  std::int64_t grid() const { return element->whole("__gridSize", 1, kMaxPixels); }
};

void for_each_value(const Element& layer, FunctionRef<void(Cell, tiled::Gid)> visit) {
  if (!layer.has("intGridCsv")) layer.refuse("this layer has no 'intGridCsv'; save it with LDtk 0.8 or later");
  const std::int64_t width = layer.whole("__cWid", 1, kMaxMapSide);
  const std::int64_t height = layer.whole("__cHei", 1, kMaxMapSide);
  const Element csv{.attributes = {{"name", std::string(layer.text("__identifier"))}},
                    .data = std::string(layer.text("intGridCsv")),
                    .file = layer.file,
                    .offset = layer.offset};
  Cell cell;
  tiled::decode_tiles(csv, csv, static_cast<std::size_t>(width * height), [&](std::span<const tiled::Gid> values) {
    for (const tiled::Gid value : values) {
      if (value != 0) visit(cell, value);
      if (++cell.x == width) cell = {0, cell.y + 1};
    }
  });
}

class LevelReader {
 public:
  LevelReader(const Element& project, const Element& level, const MapChoice& choice)
      : level_(level), choice_(choice), legend_(choice) {
    for (const Element& layer : level.children) {
      if (layer.kind == "layerInstances") add_layer(layer, project.child("defs"));
    }
    if (layers_.empty()) level.refuse("this level has no layer");
  }

  MapDraft read() {
    if (choice_.walls) {
      for (const SourceText& name : *choice_.walls) take_named(name);
    } else if (!choice_.layer.empty()) {
      take_named(choice_.layer);
    } else {
      guess();
    }
    const std::vector<LayerFrame> frames = find_frames();
    const auto side = [&](std::string_view name) {
      return static_cast<std::int64_t>(
          std::ceil(static_cast<double>(level_.whole(name, 1, kMaxPixels)) / frames[0].map_grid));
    };
    MapDraft draft(make_grid(side("pxWid"), side("pxHei"), true, {level_.file}), choice_.terrains);
    tiled::Rasteriser rasteriser({draft.walls().width(), draft.walls().height()}, {level_.file});
    // The first layer lies on top.
    for (std::size_t at = layers_.size(); at-- > 0;) paint(layers_[at], frames[at], rasteriser, draft);
    draft.settle();
    add_entities(frames, draft);
    draft.walls_taken = taken_.empty() ? "none" : quoted_list(taken_);
    for (const std::string& doubt : doubts_) draft.warn({level_.file}, doubt);
    legend_.warn_of_unused(draft);
    return draft;
  }

 private:
  void add_layer(const Element& element, const Element* definitions) {
    if (layers_.size() == kMaxLevelLayers)
      element.refuse(fmt::format("more than the limit of {} layers", kMaxLevelLayers));
    LevelLayer& layer = layers_.emplace_back(
        LevelLayer{&element, std::string(element.text("__identifier").substr(0, kMaxPlaceNameBytes)),
                   element.text("__type") == "IntGrid"});
    const LegendEntry* of_layer = legend_.find(layer.name);
    for (const Element& entity : element.children) legend_.find(entity.text("__identifier"));
    if (!layer.is_grid) return;
    const auto value_at = [&](tiled::Gid number) -> GridValue& {
      GridValue& value = layer.values[number];
      if (layer.values.size() > kMaxGridValues)
        element.refuse(fmt::format("more than the limit of {} values", kMaxGridValues));
      return value;
    };
    if (definitions != nullptr) {
      const auto definition = std::ranges::find_if(definitions->children, [&](const Element& part) {
        return part.kind == "IntGrid" && part.text("identifier") == layer.name;
      });
      for (const Element& value : definition == definitions->children.end() ? element.children : definition->children) {
        if (value.kind != "intGridValues" || !value.has("value")) continue;
        value_at(static_cast<tiled::Gid>(value.whole("value", 0, kMaxPixels))).name =
            value.text("identifier").substr(0, kMaxPlaceNameBytes);
      }
    }
    for_each_value(element, [&](Cell, tiled::Gid number) { value_at(number).is_used = true; });
    for (auto& [number, value] : layer.values) {
      for (const LegendEntry* entry : {of_layer, legend_.find(std::to_string(number)), legend_.find_class(value.name),
                                       legend_.find(fmt::format("{}:{}", layer.name, number))}) {
        if (entry != nullptr) value.entry = entry;
      }
    }
  }

  void take_named(const SourceText& name) {
    const std::string wanted = normalise_name(name.text);
    std::set<std::string> known;
    bool found = false;
    const auto is_wanted = [&](std::string_view text) {
      if (!text.empty()) known.emplace(text);
      const bool matches = normalise_name(text) == wanted;
      found |= matches;
      return matches;
    };
    for (LevelLayer& layer : layers_) {
      const bool whole = is_wanted(layer.name);
      layer.blocks |= whole && !layer.is_grid;
      for (auto& [number, value] : layer.values)
        value.blocks |= is_wanted(value.name) || whole || name.text == fmt::format("{}:{}", layer.name, number);
      found |= name.text.starts_with(layer.name + ":") && layer.has_walls();
      for (const Element& entity : layer.element->children) {
        if (is_wanted(entity.text("__identifier"))) wall_entities_.insert(entity.text("__identifier"));
      }
    }
    if (found) taken_.push_back(name.text);
    if (found || name.text == kNoWalls) return;
    const std::vector<std::string> names(known.begin(), known.end());
    throw InputError(name.where.file ? name.where : Location{level_.file},
                     fmt::format("no layer, value or entity is called '{}' (there are {}){}", name.text,
                                 quoted_list(names), suggestion(name.text, names)));
  }

  void guess() {
    const auto grids = std::ranges::count(layers_, true, &LevelLayer::is_grid);
    for (LevelLayer& layer : layers_) {
      if (layer.is_grid) guess_values(layer, grids == 1 && !legend_.has_walls());
    }
    const bool has_grid_walls = std::ranges::any_of(layers_, &LevelLayer::has_walls);
    guess_entities(has_grid_walls);
    std::vector<std::string> names;
    names.reserve(layers_.size());
    for (LevelLayer& layer : layers_) {
      names.push_back(layer.name);
      if (layer.is_grid || has_grid_walls || layer_likeness(layer.name) == WallLikeness::None) continue;
      layer.blocks = true;
      taken_.push_back(layer.name);
    }
    if (!taken_.empty() || legend_.has_walls()) return;
    throw InputError({level_.file},
                     fmt::format("which layers hold the walls? No name tells; the layers are {}. Write {} under [map], "
                                 "or use --walls; for no walls, write walls = [] or use --walls {}",
                                 quoted_list(names), walls_line({names.back()}), kNoWalls));
  }

  // Beside a grid of walls, one such as "SecretWall" comes and goes.
  void guess_entities(bool has_grid_walls) {
    std::set<std::string_view> seen;
    for (const LevelLayer& layer : layers_) {
      for (const Element& entity : layer.element->children) {
        const std::string_view kind = entity.text("__identifier");
        if (!seen.insert(kind).second || !names_a_wall(kind) || legend_.find_class(kind) != nullptr) continue;
        taken_.emplace_back(kind);
        if (has_grid_walls) {
          doubts_.push_back(fmt::format("the entities '{}' are left open; if they block, write {} under [map]", kind,
                                        walls_line(taken_)));
          taken_.pop_back();
        } else {
          wall_entities_.insert(kind);
        }
      }
    }
  }

  void guess_values(LevelLayer& layer, bool is_only_grid) {
    const bool names_walls =
        std::ranges::any_of(layer.values, [](const auto& value) { return names_a_wall(value.second.name); });
    const bool is_wall_layer = layer_likeness(layer.name) != WallLikeness::None ||
                               (is_only_grid && !names_walls && !names_a_floor(layer.name));
    std::vector<std::string> blocking;
    std::vector<std::string> doubtful;
    for (auto& [number, value] : layer.values) {
      if (value.entry != nullptr) continue;
      // Seen from the side, the ground is solid. Then nothing else is called a wall.
      const bool is_ground = !names_walls && normalise_name(value.name) == "ground";
      value.blocks = names_a_wall(value.name) || (is_wall_layer && (is_ground || !names_a_floor(value.name)));
      const std::string key = value.name.empty() ? fmt::format("{}:{}", layer.name, number) : value.name;
      if (value.blocks && (value.is_used || names_a_wall(value.name))) blocking.push_back(key);
      if (value.is_used && !names_a_wall(value.name) && (is_wall_layer || names_walls) &&
          (!value.name.empty() || number > 1 || names_walls) && (value.blocks || !names_a_floor(value.name))) {
        doubtful.push_back(key);
      }
    }
    if (is_wall_layer && blocking.empty()) blocking.push_back(layer.name);
    taken_.insert(taken_.end(), blocking.begin(), blocking.end());
    if (doubtful.empty()) return;
    doubts_.push_back(
        fmt::format("on the layer '{}', these are taken for {}: {}. Under [map], write {} to settle it, "
                    "or give them a terrain with a legend",
                    layer.name, is_wall_layer ? "walls" : "open ground", quoted_list(doubtful), walls_line(blocking)));
  }

  // The map's grid is the finest that holds walls; or else that of the first IntGrid, or of the first layer.
  std::vector<LayerFrame> find_frames() const {
    const LevelLayer& base = *std::ranges::min_element(layers_, {}, [](const LevelLayer& layer) {
      return std::tuple(!layer.has_walls(), !layer.is_grid, layer.has_walls() ? layer.grid() : 0);
    });
    const auto offset_of = [](const LevelLayer& layer) {
      return Vector{layer.element->number("__pxTotalOffsetX"), layer.element->number("__pxTotalOffsetY")};
    };
    std::vector<LayerFrame> frames;
    frames.reserve(layers_.size());
    for (const LevelLayer& layer : layers_) {
      frames.push_back({layer.element, offset_of(layer) - offset_of(base), static_cast<double>(layer.grid()),
                        static_cast<double>(base.grid())});
    }
    return frames;
  }

  void paint(const LevelLayer& layer, const LayerFrame& frame, tiled::Rasteriser& rasteriser, MapDraft& draft) {
    const auto put_cell = [&](Cell cell, const LegendEntry* entry) {
      if (entry == nullptr) return draft.block(cell);
      draft.paint(cell, entry->terrain);
      draft.mark(cell, *entry, {level_.file});
    };
    const auto put = [&](const tiled::Shape& shape, const LegendEntry* entry) {
      rasteriser.cover(shape, [&](Cell cell) { put_cell(cell, entry); });
    };
    const Vector tile{frame.own_grid, frame.own_grid};
    if (layer.is_grid) {
      const bool is_aligned = frame.own_grid == frame.map_grid && frame.offset.x == 0 && frame.offset.y == 0;
      return for_each_value(*layer.element, [&](Cell cell, tiled::Gid number) {
        const GridValue& value = layer.values.at(number);
        if (!value.blocks && value.entry == nullptr) return;
        if (!is_aligned) return put(frame.box({cell.x * tile.x, cell.y * tile.y}, tile), value.entry);
        if (draft.walls().contains(cell)) put_cell(cell, value.entry);
      });
    }
    const LegendEntry* of_layer = legend_.find(layer.name);
    for (const Element& entity : layer.element->children) {
      if (entity.kind != "entityInstances") continue;
      const std::string_view kind = entity.text("__identifier");
      const LegendEntry* entry = legend_.find_class(kind);
      if (entry == nullptr) entry = of_layer;
      if (entry != nullptr || layer.blocks || wall_entities_.contains(kind)) put(entity_box(entity, frame), entry);
    }
    if (!layer.blocks && of_layer == nullptr) return;
    const std::vector<double> corners = layer.element->numbers_in(layer.element->data, "px");
    for (std::size_t at = 1; at < corners.size(); at += 2)
      put(frame.box({corners[at - 1], corners[at]}, tile), of_layer);
  }

  const Element& level_;
  const MapChoice& choice_;
  NamedLegend legend_;
  std::vector<LevelLayer> layers_;
  std::set<std::string_view> wall_entities_;
  std::vector<std::string> taken_;
  std::vector<std::string> doubts_;
};

}  // namespace

bool is_ldtk(const Element& root) {
  return !root.has("tilewidth") && (root.has("jsonVersion") || root.child("__header__") != nullptr ||
                                    root.child("levels") != nullptr || root.child("layerInstances") != nullptr);
}

MapDraft read_map(const Element& root, const MapChoice& choice, Files& files) {
  const Element& level = choose_level(root, choice.level);
  const std::string_view apart = level.text("externalRelPath");
  if (apart.empty() || level.child("layerInstances") != nullptr) return LevelReader(root, level, choice).read();
  const Location where = locate(level.file, level.offset);
  const Element saved_apart =
      tiled::parse(files.read(Files::path_of({std::string(apart), where}), where, kMaxMapBytes));
  return LevelReader(root, saved_apart, choice).read();
}

}  // namespace npcsim::load::ldtk
