// One spatial index for each selector that is really queried, built when first asked for.
#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "lang/tree.hpp"
#include "sim/spatial/index_layer.hpp"

namespace npcsim::sim {

// What each selector selects: `any` first, and then each state.
using Selectors = std::vector<std::vector<SelectedStates>>;

class IndexSet {
 public:
  IndexSet(const NpcStore& npcs, const Selectors& selectors, Cell map_size)
      : npcs_(npcs), selectors_(selectors), map_size_(map_size), by_selector_(selectors.size()) {}

  // Any worker may ask: an index is made only from what stays frozen during a phase.
  const SpatialIndex& of(StateId selector) {
    const SpatialIndex* index = entry(selector).load(std::memory_order_acquire);
    return index != nullptr ? *index : build(selector);
  }

  std::span<SpatialIndex* const> all() const { return indexes_; }
  std::span<const std::unique_ptr<IndexLayer>> layers() const { return layers_; }

  // Call before these slots think. Their neighbours are mostly stored among them, and reading those in order is far
  // quicker than a cache miss at each link of a bucket's list.
  void prefetch_neighbours(Slot begin, Slot end) const {
    for (const SpatialIndex* index : busy_) index->prefetch_neighbours(begin, end);
  }
  // Between ticks.
  void find_busy();

  // Crossing a square of 2^shift units may move an NPC to another bucket of some index.
  int finest_shift() const;

 private:
  std::atomic<const SpatialIndex*>& entry(StateId selector) { return by_selector_[static_cast<StateId>(selector + 1)]; }

  [[gnu::noinline]] const SpatialIndex& build(StateId selector);

  const NpcStore& npcs_;
  const Selectors& selectors_;
  Cell map_size_;
  std::vector<std::atomic<const SpatialIndex*>> by_selector_;  // `any` comes first
  std::vector<std::unique_ptr<IndexLayer>> layers_;
  std::vector<SpatialIndex*> indexes_;
  std::vector<const SpatialIndex*> busy_;
  std::mutex building_;
};

}  // namespace npcsim::sim
