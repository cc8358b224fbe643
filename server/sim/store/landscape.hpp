// What blocks the way: the map's terrain as it has been changed, and the cells that NPCs hold.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/geometry.hpp"
#include "core/ids.hpp"
#include "nav/ground.hpp"

namespace npcsim::sim {

using nav::reading_rank;

class Landscape {
 public:
  explicit Landscape(nav::Ground ground) : ground_(std::move(ground)) {}

  // For terrain and views. Cells are held through `hold`.
  const nav::Ground& ground() const { return ground_; }
  nav::Ground& ground() { return ground_; }

  // These two go by the map's own view.
  const nav::Grid& walls() const { return ground_.walls(); }
  const nav::Grid& open_cells() const { return ground_.view().open_cells(); }

  std::optional<Cell> held_by(NpcId npc) const;
  const std::map<NpcId, Cell>& holds() const { return holds_; }

  // `open_cells` and routes see these three only after `commit`.
  void set_wall(Cell cell, bool wall) { ground_.set_wall(cell, wall); }
  // An NPC holds at most one cell. Without `cell`, it lets go.
  void hold(NpcId npc, std::optional<Cell> cell);
  // Back to the map's own terrain, with nothing held.
  void reset();
  void commit() { ground_.commit(); }

  // Since `forget_changes`, in reading order.
  std::span<const Cell> changed_cells() const { return ground_.changed_cells(); }
  void forget_changes() { ground_.forget_changes(); }

 private:
  nav::Ground ground_;
  std::map<NpcId, Cell> holds_;
};

}  // namespace npcsim::sim
