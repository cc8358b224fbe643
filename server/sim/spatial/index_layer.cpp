#include "sim/spatial/index_layer.hpp"

#include <utility>

namespace npcsim::sim {

IndexLayer::IndexLayer(const NpcStore& npcs, std::size_t state_count, bool shared)
    : npcs_(npcs), shared_(shared), by_state_(shared ? state_count : 0, kNoIndex) {
  fit_store();
}

bool IndexLayer::has_room_for(const Membership& members) const {
  for (std::size_t state = 0; state < by_state_.size(); ++state) {
    if (by_state_[state] != kNoIndex && members.covers(static_cast<StateId>(state))) return false;
  }
  return shared_ && !members.depends_on_regions();
}

SpatialIndex& IndexLayer::add(const Membership& members, Cell map_size) {
  const auto number = static_cast<IndexNumber>(indexes_.size());
  for (std::size_t state = 0; state < by_state_.size(); ++state) {
    if (members.covers(static_cast<StateId>(state))) by_state_[state] = number;
  }
  if (shared_) members.for_each([&](Slot slot) { by_slot_[slot] = number; });
  return *indexes_.emplace_back(std::make_unique<SpatialIndex>(npcs_, members, chains_, map_size));
}

void IndexLayer::follow_states(std::span<const Slot> slots) {
  for (const Slot slot : slots) put_in(index_for(slot), slot);
}

void IndexLayer::follow_moves(std::span<const Slot> slots) {
  if (!shared_) {
    indexes_[0]->follow_moves(slots);
    return;
  }
  for (const Slot slot : slots) {
    if (by_slot_[slot] != kNoIndex) indexes_[by_slot_[slot]]->put(slot);
  }
}

void IndexLayer::follow_leap(Slot slot) {
  if (const IndexNumber index = shared_ ? by_slot_[slot] : 0; index != kNoIndex) indexes_[index]->follow_leap(slot);
}

void IndexLayer::follow_removal(std::span<const Slot> gaps, Slot size_before) {
  for (Slot slot = npcs_.size(); slot < size_before; ++slot) put_in(kNoIndex, slot);
  for (const Slot slot : gaps) {
    if (slot < npcs_.size()) put_in(index_for(slot), slot);
  }
  fit_store();
}

void IndexLayer::follow_births(Slot first) {
  fit_store();
  for (Slot slot = first; slot < npcs_.size(); ++slot) {
    const IndexNumber index = index_for(slot);
    if (index == kNoIndex) continue;
    if (shared_) by_slot_[slot] = index;
    indexes_[index]->add_newcomer(slot);
  }
}

IndexLayer::IndexNumber IndexLayer::index_for(Slot slot) const {
  if (shared_) return by_state_[npcs_.seen_state[slot]];
  return indexes_[0]->members().has(slot) ? 0 : kNoIndex;
}

void IndexLayer::put_in(IndexNumber index, Slot slot) {
  const IndexNumber before = shared_ ? std::exchange(by_slot_[slot], index) : 0;
  if (before != index && before != kNoIndex) indexes_[before]->take_out(slot);
  if (index != kNoIndex) indexes_[index]->put(slot);
}

void IndexLayer::fit_store() {
  chains_.next.resize(npcs_.id.size(), kNil);
  chains_.links.resize(npcs_.id.size());
  if (shared_) by_slot_.resize(npcs_.id.size(), kNoIndex);
}

}  // namespace npcsim::sim
