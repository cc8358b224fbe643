// Building the index and keeping it up to date.
#include "sim/spatial/spatial_index.hpp"

#include <algorithm>
#include <bit>

#include "sim/store/prefetch.hpp"

namespace npcsim::sim {
namespace {

// So few are quicker to scan than to search.
constexpr std::size_t kFewMembers = 6;

// About one member a bucket; but a few in small buckets, whose borders are crossed more often.
int bucket_side_bits(Cell map_size, std::size_t members) {
  const auto area = static_cast<std::size_t>(map_size.x) * static_cast<std::size_t>(map_size.y);
  const int whole_map =
      static_cast<int>(std::bit_width(static_cast<std::uint32_t>(std::max(map_size.x, map_size.y) - 1)));
  if (members <= kFewMembers) return whole_map;
  int bits = 1;
  while (bits < whole_map && (members << 2 * bits) * 2 < area * (bits < 3 ? 3 : 1)) ++bits;
  return bits;
}

}  // namespace

SpatialIndex::SpatialIndex(const NpcStore& npcs, const Membership& members, BucketChains& chains, Cell map_size)
    : npcs_(npcs), membership_(members), next_(chains.next), links_(chains.links), map_size_(map_size) {
  std::vector<Slot> slots;
  members.for_each([&](Slot slot) { slots.push_back(slot); });
  rebuild(slots);
}

void SpatialIndex::follow_moves(std::span<const Slot> slots) {
  for (const Slot slot : slots) {
    if (membership_.has(slot)) put(slot);
  }
}

void SpatialIndex::prepare_for_queries() {
  resize_if_outgrown();
  for (auto& [bucket, crowd] : crowds_) crowd.forget();
  const std::size_t queries = std::size_t{sampled_queries_.exchange(0, std::memory_order_relaxed)} * kAskersPerSample;
  recent_queries_ = std::max(queries, recent_queries_ * 3 / 4);
  // A query on the packed copy saves about as much as it costs to pack 8 members, or to pass 200 buckets or other NPCs.
  worth_packing_ = members_ > kFewMembers &&
                   recent_queries_ > members_ / 8 + (buckets_.size() + npcs_.id.size()) / 200 + kAskersPerSample;
  is_packed_ = false;
}

void SpatialIndex::add_newcomer(Slot slot) {
  put(slot);
  if (buckets_[links_[slot].bucket].count >= kCrowded) crowds_[links_[slot].bucket].forget();
  is_packed_ = false;
  resize_if_outgrown();
}

void SpatialIndex::follow_leap(Slot slot) {
  if (links_[slot].bucket == kNoBucket) return;
  if (const auto left = crowds_.find(links_[slot].bucket); left != crowds_.end()) left->second.forget();
  add_newcomer(slot);
}

void SpatialIndex::resize_if_outgrown() {
  if (members_ <= 2 * sized_for_ + kFewMembers && 4 * members_ + kFewMembers >= sized_for_) return;
  std::vector<Slot> members;
  for (const Bucket& bucket : buckets_) {
    for (Slot slot = bucket.first; slot != kNil; slot = next_[slot]) members.push_back(slot);
  }
  rebuild(members);
}

void SpatialIndex::pack() {
  packed_.make_room(buckets_);
  membership_.for_each([&](Slot slot) { packed_.add(bucket_at(npcs_.position(slot)), slot, npcs_.position(slot)); });
  is_packed_ = true;
}

void SpatialIndex::prefetch_neighbours(Slot begin, Slot end) const {
  constexpr Slot kSlotsPerCacheLine = 16;
  // Another thread may be building an index that shares `next_`.
  for (Slot slot = begin; slot < end; slot += kSlotsPerCacheLine)
    prefetch(npcs_.x[slot] ^ npcs_.y[slot] ^ std::atomic_ref(next_[slot]).load(std::memory_order_relaxed));
  for (Slot slot = begin; slot < end; slot += kSlotsPerCacheLine / 2)
    prefetch(buckets_[bucket_at(npcs_.position(slot))].first);
}

void SpatialIndex::rebuild(const std::vector<Slot>& members) {
  const int bits = bucket_side_bits(map_size_, members.size());
  Cell size{((map_size_.x - 1) >> bits) + 1, ((map_size_.y - 1) >> bits) + 1};
  shift_ = bits + kFractionBits;
  row_shift_ = static_cast<int>(std::bit_width(static_cast<std::uint32_t>(size.x - 1)));
  buckets_ = std::vector<Bucket>(static_cast<std::size_t>(size.y) << row_shift_);
  levels_.assign(1, {size, {}});
  while (size != Cell{1, 1}) {
    size = {(size.x + 1) / 2, (size.y + 1) / 2};
    levels_.push_back({size, std::vector<std::uint32_t>(static_cast<std::size_t>(size.x * size.y))});
  }
  crowds_.clear();
  members_ = 0;
  sized_for_ = members.size();
  for (const Slot slot : members) {
    links_[slot] = {};
    put(slot);
  }
}

void SpatialIndex::relink(Slot slot, std::uint32_t bucket) {
  const auto [previous, left] = links_[slot];
  if (left != kNoBucket) {
    const Slot next = next_[slot];
    (previous == kNil ? buckets_[left].first : next_[previous]) = next;
    if (next != kNil) links_[next].previous = previous;
    if (buckets_[left].count-- == kCrowded) crowds_.erase(left);
    --members_;
  }
  links_[slot] = {kNil, bucket};
  if (bucket != kNoBucket) {
    const Slot next = std::exchange(buckets_[bucket].first, slot);
    std::atomic_ref(next_[slot]).store(next, std::memory_order_relaxed);
    if (next != kNil) links_[next].previous = slot;
    if (++buckets_[bucket].count == kCrowded) crowds_.try_emplace(bucket);
    ++members_;
  }
  recount(left, bucket);
}

// Climbs the pyramid until both buckets lie in one square.
void SpatialIndex::recount(std::uint32_t left, std::uint32_t entered) {
  const auto index_at = [&](std::uint32_t bucket, std::size_t level) {
    const Cell square = square_of(bucket);
    return bucket == kNoBucket
               ? kNoBucket
               : static_cast<std::uint32_t>((square.y >> level) * levels_[level].size.x + (square.x >> level));
  };
  for (std::size_t level = 1; level < levels_.size(); ++level) {
    const std::uint32_t from = index_at(left, level);
    const std::uint32_t to = index_at(entered, level);
    if (from == to) return;
    if (from != kNoBucket) --levels_[level].counts[from];
    if (to != kNoBucket) ++levels_[level].counts[to];
  }
}

}  // namespace npcsim::sim
