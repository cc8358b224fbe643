// What blocks the way: the map's walls as commands have changed them, and the cells that NPCs hold.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "core/geometry.hpp"
#include "core/ids.hpp"
#include "nav/navigator.hpp"

namespace npcsim::sim {

// Sorts cells in reading order.
constexpr std::uint32_t reading_rank(Cell cell) { return static_cast<std::uint32_t>(cell.y * kMaxMapSide + cell.x); }

class Terrain {
 public:
  explicit Terrain(const nav::Grid& map) : walls_(map), navigator_(map) {}

  const nav::Grid& walls() const { return walls_; }
  const nav::Grid& open_cells() const { return navigator_.grid(); }
  const nav::Navigator& navigator() const { return navigator_; }
  bool is_held(Cell cell) const { return walls_.open(cell) && !open_cells().open(cell); }
  std::optional<Cell> held_by(NpcId npc) const;
  const std::map<NpcId, Cell>& holds() const { return holds_; }
  // Where the walls differ from the map's, in reading order.
  std::vector<Cell> flipped_walls() const;

  // `open_cells` and routes see these three only after `commit`.
  void set_wall(Cell cell, bool wall);
  // An NPC holds at most one cell; nothing lets go of it.
  void hold(NpcId npc, std::optional<Cell> cell);
  // Back to the map's own walls, with nothing held.
  void reset();
  void commit();

  // Since `forget_changes`, in reading order.
  std::span<const Cell> changed_cells() const { return changed_; }
  std::vector<Cell> newly_blocked() const;
  void forget_changes();

 private:
  nav::Grid walls_;
  nav::Navigator navigator_;
  std::map<NpcId, Cell> holds_;
  std::map<std::uint32_t, std::uint32_t> holders_;  // how many, by reading_rank
  std::map<std::uint32_t, Cell> flipped_;
  std::vector<Cell> uncommitted_;
  std::vector<Cell> changed_;
  std::vector<Cell> closed_;
};

}  // namespace npcsim::sim
