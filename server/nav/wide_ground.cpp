#include "nav/wide_ground.hpp"

#include <algorithm>

namespace npcsim::nav {
namespace {

TerrainTable one_terrain_a_cost(const TerrainTable& traits) {
  TerrainTable terrains{TerrainTraits{}, kWallTraits};
  for (const TerrainTraits& terrain : traits) {
    const TerrainTraits priced{.cost = terrain.cost};
    if (terrain.walk && std::ranges::count(terrains, priced) == 0 && terrains.size() < kMaxTerrains)
      terrains.push_back(priced);
  }
  return terrains;
}

}  // namespace

WideGround::WideGround(const View& plain, std::int32_t size, const PreparedMap& prepared)
    : plain_(plain), size_(size), terrains_(one_terrain_a_cost(plain.traits())), ground_(erode(prepared)) {
  ground_.prepare(kMapView);
}

Ground WideGround::erode(const PreparedMap& prepared) const {
  const Grid& open = plain_.open_cells();
  Grid eroded(open.width(), open.height(), false);
  for (std::int32_t y = 0; y < open.height(); ++y) {
    for (std::int32_t x = 0; x < open.width(); x += 32) eroded.open_cells(x, y, open_squares(x, y));
  }
  std::vector<TerrainId> cells;
  for (Cell cell; terrains_.size() > 2 && cell.y < open.height(); ++cell.y) {
    for (cell.x = 0; cell.x < open.width(); ++cell.x) cells.push_back(eroded.open(cell) ? terrain_of(cell) : kWall);
  }
  return {eroded, cells, terrains_, prepared};
}

std::uint32_t WideGround::open_squares(std::int32_t x, std::int32_t y) const {
  const Grid& open = plain_.open_cells();
  const std::int32_t before = (size_ - 1) / 2;
  if (y < before || y - before + size_ > open.height()) return 0;
  std::uint64_t columns = ~std::uint64_t{0};
  for (std::int32_t row = 0; row < size_; ++row) columns &= open.bits(x - before, y - before + row);
  std::uint64_t squares = columns;
  for (std::int32_t column = 1; column < size_; ++column) squares &= columns >> column;
  return static_cast<std::uint32_t>(squares);
}

TerrainId WideGround::terrain_of(Cell open_cell) const {
  const TerrainTraits priced{.cost = static_cast<std::uint16_t>(plain_.cost_at(open_cell) * kUnitCost / kOne)};
  const auto found = std::ranges::find(terrains_, priced);
  return found == terrains_.end() ? kGround : static_cast<TerrainId>(found - terrains_.begin());
}

void WideGround::follow(Cell changed) {
  const Cell first{std::max(changed.x - size_ / 2, 0), std::max(changed.y - size_ / 2, 0)};
  for (Cell near = first; near.y < first.y + size_; ++near.y) {
    const std::uint32_t squares = open_squares(first.x, near.y);
    for (near.x = first.x; near.x < first.x + size_ && ground_.walls().contains(near); ++near.x)
      ground_.set_terrain(near, (squares >> (near.x - first.x) & 1) != 0 ? terrain_of(near) : kWall);
  }
}

void WideGround::commit() {
  ground_.commit();
  ground_.forget_changes();
}

}  // namespace npcsim::nav
