#include "nav/terrain_cells.hpp"

#include <cassert>
#include <utility>

namespace npcsim::nav {

TerrainCells::TerrainCells(const Grid& walls, std::span<const TerrainId> cells, TerrainTable traits)
    : traits_(std::move(traits)), walls_(walls), cells_(cells.begin(), cells.end()) {
  const std::size_t area = index({0, walls.height()});
  assert(traits_.size() > kWall && (cells.empty() || cells.size() == area));
  for (const TerrainId terrain : cells) ++counts_[terrain];
  if (!cells.empty()) return;
  counts_[kGround] = walls.count_open();
  counts_[kWall] = area - counts_[kGround];
}

TerrainId TerrainCells::original(Cell cell) const {
  const auto changed = originals_.find(reading_rank(cell));
  return changed == originals_.end() ? at(cell) : changed->second;
}

Grid TerrainCells::original_cells_with(const TerrainTable& traits, bool TerrainTraits::* flag) const {
  Grid grid = walls_;
  if (!cells_.empty() || !(traits[kGround].*flag) || traits[kWall].*flag) {
    for (Cell cell; cell.y < grid.height(); ++cell.y) {
      for (cell.x = 0; cell.x < grid.width(); ++cell.x) grid.set_open(cell, traits[at(cell)].*flag);
    }
  }
  for (const auto& [rank, terrain] : originals_) grid.set_open(cell_of_rank(rank), traits[terrain].*flag);
  return grid;
}

void TerrainCells::set(Cell cell, TerrainId terrain) {
  const TerrainId before = at(cell);
  const bool walk = traits_[terrain].walk;
  if (cells_.empty() && terrain != (walk ? kGround : kWall)) {
    std::vector<TerrainId> cells(index({0, walls_.height()}));
    for (Cell each; each.y < walls_.height(); ++each.y) {
      for (each.x = 0; each.x < walls_.width(); ++each.x) cells[index(each)] = at(each);
    }
    cells_ = std::move(cells);
  }
  if (!cells_.empty()) cells_[index(cell)] = terrain;
  walls_.set_open(cell, walk);
  --counts_[before];
  ++counts_[terrain];
  const auto original = originals_.try_emplace(reading_rank(cell), before).first;
  if (original->second == terrain) originals_.erase(original);
}

void TerrainCells::release(Cell cell) {
  const auto holders = holders_.find(reading_rank(cell));
  assert(holders != holders_.end());
  if (--holders->second == 0) holders_.erase(holders);
}

}  // namespace npcsim::nav
