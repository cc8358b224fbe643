// Follows where a world's cells differ from its map: walls drawn or erased, terrain set, and cells that NPCs hold.
#pragma once

#include <map>
#include <memory>

#include "net/snapshot/frame.hpp"
#include "sim/world.hpp"

namespace npcsim::net {

class GroundTracker {
 public:
  // After a reload or a jump in time.
  void rescan(const sim::World& world);
  void add_tick(const sim::World& world);
  // The same object for as long as nothing changes.
  std::shared_ptr<const GroundChanges> changes();

 private:
  void look_at(const sim::World& world, Cell cell);

  std::map<std::uint32_t, GroundChange> by_cell_;
  std::shared_ptr<const GroundChanges> shared_;
};

}  // namespace npcsim::net
