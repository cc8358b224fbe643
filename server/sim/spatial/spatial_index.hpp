// The NPCs of one selector, by place. Square buckets, sized to the number of members, hold linked lists that are
// kept up to date as NPCs cross borders. A pyramid of counts skips empty land, and a tree splits a crowded bucket.
// An index that is asked often for its size is also packed for each tick.
// Queries may run on many threads; updates run between phases.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "sim/spatial/crowd_tree.hpp"
#include "sim/spatial/membership.hpp"
#include "sim/spatial/packed_members.hpp"
#include "sim/store/npc_store.hpp"

namespace npcsim::sim {

inline constexpr std::uint32_t kNoBucket = 0xFFFF'FFFF;

// The lists of buckets' members, by slot.
struct BucketChains {
  struct Link {
    Slot previous = kNil;
    std::uint32_t bucket = kNoBucket;
  };

  Column<Slot> next;
  Column<Link> links;
};

class SpatialIndex {
 public:
  SpatialIndex(const NpcStore& npcs, const Membership& members, BucketChains& chains, Cell map_size);

  const Membership& members() const { return membership_; }
  // A bucket is 2^shift units wide.
  int shift() const { return shift_; }

  // Puts a member in the bucket of its place.
  void put(Slot slot) {
    const std::uint32_t bucket = bucket_at(npcs_.position(slot));
    if (bucket != links_[slot].bucket) relink(slot, bucket);
  }
  void take_out(Slot slot) {
    if (links_[slot].bucket != kNoBucket) relink(slot, kNoBucket);
  }
  void follow_moves(std::span<const Slot> slots);
  // Ends a tick's calls of those three.
  void prepare_for_queries();
  // These two leave the index ready for queries, in constant time on average.
  void add_newcomer(Slot slot);
  void follow_leap(Slot slot);
  bool awaits_packing() const { return worth_packing_ && !is_packed_; }
  void pack();

  bool walks_lists_often() const {
    return !is_packed_ && recent_queries_ > npcs_.id.size() / 1024 && members_ > npcs_.id.size() / 64;
  }
  void prefetch_neighbours(Slot begin, Slot end) const;

  // None of these meets `asker`. The radius is not negative.
  Slot nearest(Slot asker, Fixed radius, Filter filter) const;
  std::uint32_t count(Slot asker, Fixed radius) const;
  void for_each(Slot asker, Fixed radius, FunctionRef<void(Slot)> visit) const;

 private:
  static constexpr std::uint32_t kCrowded = 48;
  static constexpr Slot kAskersPerSample = 64;

  struct Bucket {
    Slot first = kNil;
    std::uint32_t count = 0;
  };
  struct Level {
    Cell size;
    std::vector<std::uint32_t> counts;  // empty for level 0, the buckets
  };

  std::uint32_t bucket_of(Cell square) const { return static_cast<std::uint32_t>(square.y << row_shift_ | square.x); }
  std::uint32_t bucket_at(Point point) const { return bucket_of({point.x >> shift_, point.y >> shift_}); }
  Cell square_of(std::uint32_t bucket) const {
    return {static_cast<std::int32_t>(bucket & ((1U << row_shift_) - 1)),
            static_cast<std::int32_t>(bucket >> row_shift_)};
  }
  void rebuild(const std::vector<Slot>& members);
  void resize_if_outgrown();
  void relink(Slot slot, std::uint32_t bucket);
  void recount(std::uint32_t left, std::uint32_t entered);

  // spatial_queries.cpp
  void count_query(Slot asker) const {
    if (asker % kAskersPerSample == 0) sampled_queries_.fetch_add(1, std::memory_order_relaxed);
  }
  CellBox squares_within(Point centre, Fixed radius) const;
  template <class Query>
  void search_bucket(Query& query, std::uint32_t bucket) const;
  const CrowdTree* crowd_in(std::uint32_t bucket) const;
  template <class Query>
  void search_pyramid(Query& query, std::size_t level, Cell square) const;
  template <class Query>
  void search_lists(Query& query, CellBox box, std::uint32_t skipped = kNoBucket) const;
  template <class Query>
  void search_box(Query& query, CellBox box, Fixed radius) const;
  template <class Query>
  void search_within(Query& query, Fixed radius) const;

  const NpcStore& npcs_;
  Membership membership_;
  Column<Slot>& next_;
  Column<BucketChains::Link>& links_;
  Cell map_size_;
  int shift_ = 0;
  int row_shift_ = 0;
  std::size_t members_ = 0;
  std::size_t sized_for_ = 0;
  std::vector<Bucket> buckets_;
  std::vector<Level> levels_;
  mutable std::unordered_map<std::uint32_t, CrowdTree> crowds_;  // by bucket
  PackedMembers packed_;
  bool worth_packing_ = false;
  bool is_packed_ = false;
  std::size_t recent_queries_ = 0;  // in a tick, smoothed
  alignas(128) mutable std::atomic<std::uint32_t> sampled_queries_ = 0;
};

}  // namespace npcsim::sim
