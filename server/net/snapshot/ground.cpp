// Comparing a world's grids with its map.
#include "net/snapshot/ground.hpp"

#include <bit>

namespace npcsim::net {

void GroundTracker::rescan(const sim::World& world) {
  by_cell_.clear();
  shared_.reset();
  const nav::Grid& map = world.program()->scenario.map->walls;
  const nav::Grid& walls = world.walls();
  const nav::Grid& open = world.open_cells();
  for (std::int32_t y = 0; y < map.height(); ++y) {
    for (std::int32_t x = 0; x < map.width(); x += nav::Grid::kSpan) {
      std::uint64_t differing = (map.bits(x, y) ^ walls.bits(x, y)) | (map.bits(x, y) ^ open.bits(x, y));
      differing &= nav::low_bits(std::min(nav::Grid::kSpan, map.width() - x));
      for (; differing != 0; differing &= differing - 1) look_at(world, {x + std::countr_zero(differing), y});
    }
  }
  for (const nav::CellTerrain& changed : world.ground().changed_terrain()) look_at(world, changed.cell);
}

void GroundTracker::add_tick(const sim::World& world) {
  for (const Cell cell : world.changed_cells()) look_at(world, cell);
}

std::shared_ptr<const GroundChanges> GroundTracker::changes() {
  if (shared_) return shared_;
  GroundChanges all;
  all.reserve(by_cell_.size());
  for (const auto& [cell, change] : by_cell_) all.push_back(change);
  shared_ = std::make_shared<const GroundChanges>(std::move(all));
  return shared_;
}

void GroundTracker::look_at(const sim::World& world, Cell cell) {
  const program::Map& map = *world.program()->scenario.map;
  GroundChange change{static_cast<std::uint32_t>(cell.y * map.walls.width() + cell.x)};
  if (map.terrains.size() > nav::kWall + 1) {
    change.terrain = world.ground().terrain(cell);
    change.terrain_on_map = map.terrain_at(cell);
  }
  if (!map.walls.open(cell)) change.on_map = Ground::Wall;
  if (!world.open_cells().open(cell)) change.now = world.walls().open(cell) ? Ground::Held : Ground::Wall;
  by_cell_.erase(change.cell);
  if (change.now != change.on_map || change.terrain != change.terrain_on_map) by_cell_.emplace(change.cell, change);
  shared_.reset();
}

}  // namespace npcsim::net
