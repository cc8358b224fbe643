// The NPCs of one selector, by place. Square buckets, sized to the number of members, hold linked lists that are
// kept up to date as NPCs cross borders. A pyramid of counts skips empty land, and a tree splits a crowded bucket.
// Queries may run on many threads; updates run between phases.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "sim/crowd_tree.hpp"
#include "sim/npc_store.hpp"

namespace npcsim::sim {

class SpatialIndex {
 public:
  // Its members are those seen in a state from `first` up to `end`.
  SpatialIndex(const NpcStore& npcs, StateId first, StateId end, Cell map_size);

  // A bucket is 2^shift units wide.
  int shift() const { return shift_; }

  // Follows that slot's place and seen state.
  void update(Slot slot) {
    const std::uint32_t bucket = is_member(slot) ? bucket_at(npcs_.position(slot)) : kNoBucket;
    if (bucket != links_[slot].bucket) relink(slot, bucket);
  }
  void update_if_member(Slot slot) {
    if (is_member(slot)) update(slot);
  }
  void remove(Slot slot) { relink(slot, kNoBucket); }
  // After the store grew or shrank. Slots past its end must have been removed.
  void fit_store();
  // Ends a series of updates.
  void settle();

  // None of these meets `asker`. The radius is not negative.
  Slot nearest(Slot asker, Fixed radius, Filter filter) const;
  std::uint32_t count(Slot asker, Fixed radius) const;
  void for_each(Slot asker, Fixed radius, FunctionRef<void(Slot)> visit) const;

 private:
  static constexpr std::uint32_t kNoBucket = 0xFFFF'FFFF;
  static constexpr std::uint32_t kCrowded = 48;

  struct Bucket {
    Slot first = kNil;
    std::uint32_t count = 0;
  };
  struct Link {
    Slot previous = kNil;
    std::uint32_t bucket = kNoBucket;
  };
  struct Level {
    Cell size;
    std::vector<std::uint32_t> counts;  // empty for level 0, the buckets
  };

  bool is_member(Slot slot) const { return static_cast<StateId>(npcs_.seen_state[slot] - first_state_) < state_count_; }
  std::uint32_t bucket_at(Point point) const {
    return static_cast<std::uint32_t>((point.y >> shift_) << row_shift_ | point.x >> shift_);
  }
  Cell square_of(std::uint32_t bucket) const {
    return {static_cast<std::int32_t>(bucket & ((1U << row_shift_) - 1)),
            static_cast<std::int32_t>(bucket >> row_shift_)};
  }
  void rebuild(const std::vector<Slot>& members);
  void relink(Slot slot, std::uint32_t bucket);
  void recount(std::uint32_t left, std::uint32_t entered);

  // spatial_queries.cpp
  CellBox squares_within(Point centre, Fixed radius) const;
  template <class Query>
  void search_bucket(Query& query, std::uint32_t bucket) const;
  const CrowdTree* crowd_in(std::uint32_t bucket) const;
  template <class Query>
  void search_pyramid(Query& query, std::size_t level, Cell square) const;
  template <class Query>
  void search_within(Query& query, Fixed radius) const;

  const NpcStore& npcs_;
  StateId first_state_;
  StateId state_count_;
  Cell map_size_;
  int shift_ = 0;
  int row_shift_ = 0;
  std::size_t members_ = 0;
  std::size_t sized_for_ = 0;
  std::vector<Bucket> buckets_;
  Column<Slot> next_;
  Column<Link> links_;
  std::vector<Level> levels_;
  mutable std::unordered_map<std::uint32_t, CrowdTree> crowds_;  // by bucket
};

}  // namespace npcsim::sim
