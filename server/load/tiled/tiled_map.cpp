#include "load/tiled/tiled_map.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "load/tiled/painter.hpp"
#include "load/tiled/rules1.hpp"

namespace npcsim::load::tiled {
namespace {

std::string taken_by(const WallPlan& plan) {
  constexpr std::size_t kMostListed = 20;
  if (plan.taken.empty()) return "none";
  return fmt::format("{}{}", fmt::join(std::span(plan.taken).first(std::min(plan.taken.size(), kMostListed)), ", "),
                     plan.taken.size() > kMostListed ? " and more" : "");
}

MapDraft read_by_rules2(const Document& document, const MapChoice& choice, NamedLegend& legend) {
  WallPlan plan = plan_walls(document, choice, legend.has_walls());
  MapDraft draft = paint_map(document, plan, choice, legend);
  while (plan.is_guess && draft.walls().count_open() == 0) {
    reconsider_full_map(document, plan);
    draft = paint_map(document, plan, choice, legend);
  }
  draft.walls_taken = taken_by(plan);
  for (const std::string& doubt : plan.doubts) draft.warn({document.map.file}, doubt);
  return draft;
}

// Empty if they agree.
std::string difference_between(MapDraft& before, MapDraft& now) {
  const nav::Grid& walls = now.walls();
  if (before.walls().width() != walls.width() || before.walls().height() != walls.height())
    return fmt::format("it is {} by {} cells, to hold every object", walls.width(), walls.height());
  if (before.walls() != walls) {
    std::size_t differing = 0;
    for (Cell cell; cell.y < walls.height(); ++cell.y) {
      for (cell.x = 0; cell.x < walls.width(); ++cell.x) differing += walls.open(cell) != before.walls().open(cell);
    }
    return fmt::format("its walls are {}, which changes {} of its cells", now.walls_taken, differing);
  }
  const auto same_cells = [](const program::MapObject& a, const program::MapObject& b) { return a.cells == b.cells; };
  const auto moved = std::ranges::mismatch(before.objects(), now.objects(), same_cells).in1;
  return moved == before.objects().end() ? "" : fmt::format("the object '{}' has its own picture's size", moved->name);
}

// Most maps mean the same under both rules, and need not be drawn twice.
bool surely_reads_alike(const Document& document, const MapChoice& choice, const WallPlan& old, const MapDraft& draft) {
  const auto is_plain = [&](const auto& entry) {
    const Tileset& tileset = *entry.second;
    const Vector size = tileset.plain.size;
    const Vector cell = document.projection.tile_size;
    return tileset.tiles.empty() && tileset.element->child("tileoffset") == nullptr &&
           (size.x == 0 || (size.x == cell.x && size.y == cell.y));
  };
  if (document.infinite || !std::ranges::all_of(document.tilesets.by_first_tile(), is_plain)) return false;
  const WallPlan plan = plan_walls(document, choice, false);
  return plan.layers == old.layers && plan.objects == old.objects && plan.blank_tiles.empty() &&
         draft.walls().count_open() > 0;
}

std::optional<MapDraft> read_by_rules1(const Document& document, const MapChoice& choice, NamedLegend& legend) {
  std::optional<WallPlan> plan;
  try {
    plan = plan_by_rules1(document, choice.layer);
  } catch (const InputError&) {
    return std::nullopt;
  }
  MapDraft draft = paint_map(document, *plan, choice, legend);
  draft.walls_taken = taken_by(*plan);
  const Location where = choice.named_at.file ? choice.named_at : Location{document.map.file};
  try {
    if (choice.legend.empty() && surely_reads_alike(document, choice, *plan, draft)) return draft;
    MapDraft newer = read_by_rules2(document, choice, legend);
    if (const std::string difference = difference_between(draft, newer); !difference.empty()) {
      draft.warn(where, fmt::format("rules 2 read this map otherwise: {}. To get that, write rules = 2 at the top of "
                                    "the scenario, or use --rules 2",
                                    difference));
    }
  } catch (const InputError& failure) {
    draft.warn(where, fmt::format("rules 1 take {} for walls, but rules = 2 would refuse this map: {}",
                                  draft.walls_taken, failure.diagnostics().front().message));
  }
  return draft;
}

}  // namespace

MapDraft read_map(const Element& map, const MapChoice& choice, Files& files) {
  const Document document(map, files);
  NamedLegend legend(choice);
  meet_legend(document, choice, legend);
  std::optional<MapDraft> draft;
  if (choice.rules == 1 && !choice.walls) draft = read_by_rules1(document, choice, legend);
  if (!draft) draft = read_by_rules2(document, choice, legend);
  legend.warn_of_unused(*draft);
  return std::move(*draft);
}

}  // namespace npcsim::load::tiled
