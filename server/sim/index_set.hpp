// One spatial index for each selector that is really queried, built when first asked for.
#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "fsm/table.hpp"
#include "lang/tree.hpp"
#include "sim/spatial_index.hpp"

namespace npcsim::sim {

class IndexSet {
 public:
  IndexSet(const NpcStore& npcs, const fsm::Table& table, Cell map_size)
      : npcs_(npcs), table_(table), map_size_(map_size), by_selector_(table.states().size() + 1) {}

  // Any worker may ask: an index is made only from what stays frozen during a phase.
  const SpatialIndex& of(StateId selector) {
    const SpatialIndex* index = entry(selector).load(std::memory_order_acquire);
    return index != nullptr ? *index : build(selector);
  }

  std::span<const std::unique_ptr<SpatialIndex>> all() const { return indexes_; }

  // Before these slots think. Their neighbours are mostly among them, and streaming those in is far quicker than
  // missing the cache at each link of a bucket's list.
  void warm_round(Slot begin, Slot end) const {
    for (const SpatialIndex* index : busy_) index->warm_round(begin, end);
  }
  // Between ticks.
  void find_busy() {
    busy_.clear();
    for (const auto& index : indexes_) {
      if (index->walks_lists_often()) busy_.push_back(index.get());
    }
  }

  // Crossing a square of 2^shift units may move an NPC to another bucket of some index.
  int finest_shift() const {
    int shift = 31;
    for (const auto& index : indexes_) shift = std::min(shift, index->shift());
    return shift;
  }

 private:
  std::atomic<const SpatialIndex*>& entry(StateId selector) { return by_selector_[static_cast<StateId>(selector + 1)]; }

  [[gnu::noinline]] const SpatialIndex& build(StateId selector) {
    const std::scoped_lock lock(building_);
    if (entry(selector).load(std::memory_order_relaxed) == nullptr) {
      const bool any = selector == lang::kAnyState;
      indexes_.push_back(std::make_unique<SpatialIndex>(npcs_, any ? 0 : selector,
                                                        any ? kNoState : table_.state(selector).end, map_size_));
      entry(selector).store(indexes_.back().get(), std::memory_order_release);
    }
    return *entry(selector).load(std::memory_order_relaxed);
  }

  const NpcStore& npcs_;
  const fsm::Table& table_;
  Cell map_size_;
  std::vector<std::atomic<const SpatialIndex*>> by_selector_;  // `any` comes first
  std::vector<std::unique_ptr<SpatialIndex>> indexes_;
  std::vector<const SpatialIndex*> busy_;
  std::mutex building_;
};

}  // namespace npcsim::sim
