// Spatial indexes that have no member in common, and so can share the columns that chain their buckets' lists.
// Memory and upkeep then follow the number of NPCs, however many machines are queried.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sim/spatial/spatial_index.hpp"

namespace npcsim::sim {

class IndexLayer {
 public:
  // A layer that is not `shared` takes one index only, and is quicker to keep up.
  IndexLayer(const NpcStore& npcs, std::size_t state_count, bool shared);

  bool has_room_for(const Membership& members) const;
  // Queries of its other indexes may be running.
  SpatialIndex& add(const Membership& members, Cell map_size);
  std::span<const std::unique_ptr<SpatialIndex>> indexes() const { return indexes_; }

  // For slots whose seen state has changed.
  void follow_states(std::span<const Slot> slots);
  // For slots that may have crossed a bucket's border.
  void follow_moves(std::span<const Slot> slots);
  // For one slot that has moved within a tick. The indexes are then ready for queries.
  void follow_leap(Slot slot);
  // After NpcStore::remove.
  void follow_removal(std::span<const Slot> gaps, Slot size_before);
  // After the store grew. The indexes are then ready for queries.
  void follow_births(Slot first);

 private:
  using IndexNumber = std::uint16_t;
  static constexpr IndexNumber kNoIndex = 0xFFFF;

  IndexNumber index_for(Slot slot) const;
  void put_in(IndexNumber index, Slot slot);
  void fit_store();

  const NpcStore& npcs_;
  bool shared_;
  BucketChains chains_;
  std::vector<std::unique_ptr<SpatialIndex>> indexes_;
  std::vector<IndexNumber> by_state_;  // these two only while shared
  Column<IndexNumber> by_slot_;
};

}  // namespace npcsim::sim
