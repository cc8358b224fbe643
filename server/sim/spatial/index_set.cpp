#include "sim/spatial/index_set.hpp"

namespace npcsim::sim {

void IndexSet::find_busy() {
  busy_.clear();
  for (const SpatialIndex* index : indexes_) {
    if (index->walks_lists_often()) busy_.push_back(index);
  }
}

int IndexSet::finest_shift() const {
  int shift = 31;
  for (const SpatialIndex* index : indexes_) shift = std::min(shift, index->shift());
  return shift;
}

const SpatialIndex& IndexSet::build(StateId selector) {
  // The first few have layers of their own, which threads can keep up side by side.
  constexpr std::size_t kUnsharedLayers = 3;
  const std::scoped_lock lock(building_);
  if (const SpatialIndex* built = entry(selector).load(std::memory_order_relaxed)) return *built;
  const Membership members(npcs_, selectors_[static_cast<StateId>(selector + 1)]);
  auto layer = std::ranges::find_if(layers_, [&](const auto& each) { return each->has_room_for(members); });
  if (layer == layers_.end()) {
    const bool shared = layers_.size() >= kUnsharedLayers && !members.depends_on_regions();
    layer = layers_.insert(layer, std::make_unique<IndexLayer>(npcs_, selectors_.size(), shared));
  }
  indexes_.push_back(&(*layer)->add(members, map_size_));
  entry(selector).store(indexes_.back(), std::memory_order_release);
  return *indexes_.back();
}

}  // namespace npcsim::sim
