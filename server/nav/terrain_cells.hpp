// Each cell's terrain, which cells are held, and how both differ from the map.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "nav/grid.hpp"
#include "nav/terrain.hpp"

namespace npcsim::nav {

// Sorts cells in reading order.
constexpr std::uint32_t reading_rank(Cell cell) { return static_cast<std::uint32_t>(cell.y * kMaxMapSide + cell.x); }
constexpr Cell cell_of_rank(std::uint32_t rank) {
  return {static_cast<std::int32_t>(rank % kMaxMapSide), static_cast<std::int32_t>(rank / kMaxMapSide)};
}

// Every cell that it is given is on the map.
class TerrainCells {
 public:
  // `cells` is in reading order. If it is empty, all are ground or wall as `walls` says.
  TerrainCells(const Grid& walls, std::span<const TerrainId> cells, TerrainTable traits);

  const TerrainTable& traits() const { return traits_; }
  // Open where `traits` can walk, held or not.
  const Grid& walls() const { return walls_; }

  TerrainId at(Cell cell) const { return !cells_.empty() ? cells_[index(cell)] : walls_.open(cell) ? kGround : kWall; }
  TerrainId original(Cell cell) const;
  bool is_held(Cell cell) const { return holders_.contains(reading_rank(cell)); }
  std::size_t count(TerrainId terrain) const { return counts_[terrain]; }

  // By reading_rank: the map's terrain where a cell has another now, and how many hold a cell.
  const std::map<std::uint32_t, TerrainId>& originals() const { return originals_; }
  const std::map<std::uint32_t, std::uint32_t>& holders() const { return holders_; }

  // Open where the map, before any change, has a terrain with that flag.
  Grid original_cells_with(const TerrainTable& traits, bool TerrainTraits::* flag) const;

  void set(Cell cell, TerrainId terrain);
  void hold(Cell cell) { ++holders_[reading_rank(cell)]; }
  void release(Cell cell);

 private:
  std::size_t index(Cell cell) const {
    return static_cast<std::size_t>(std::ptrdiff_t{cell.y} * walls_.width() + cell.x);
  }

  TerrainTable traits_;
  Grid walls_;
  std::vector<TerrainId> cells_;  // empty for as long as `walls_` tells everything
  std::array<std::size_t, kMaxTerrains> counts_{};
  std::map<std::uint32_t, TerrainId> originals_;
  std::map<std::uint32_t, std::uint32_t> holders_;
};

}  // namespace npcsim::nav
