// Who a selector selects.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "program/program.hpp"
#include "sim/store/kernels.hpp"
#include "sim/store/npc_store.hpp"

namespace npcsim::sim {

// One machine's part of a selector.
struct SelectedStates {
  fsm::StateRange first_region;            // the NPC's `state` is among these
  std::uint32_t column = lang::kNoColumn;  // and, for a state of a later region, this column's among `own_region`
  fsm::StateRange own_region;
  StateId state = kNoState;
};

// In the order of their machines: the selector's own state, and the same one in each machine that extends that.
std::vector<SelectedStates> states_selected_by(const program::Program& program, StateId selector);

class Membership {
 public:
  Membership(const NpcStore& npcs, std::span<const SelectedStates> parts)
      : npcs_(npcs),
        parts_(parts),
        hull_{parts.front().first_region.first, parts.back().first_region.end},
        is_plain_(parts.size() == 1 && parts[0].column == lang::kNoColumn) {}

  // As others see it.
  bool has(Slot slot) const {
    return is_plain_ ? hull_.has(npcs_.seen_state[slot]) : match(slot, npcs_.seen_state, npcs_.seen_values) != nullptr;
  }
  // The part that selects it, as others see it or as it sees itself; or null.
  const SelectedStates* match(Slot slot, bool as_itself) const {
    return as_itself ? match(slot, npcs_.state, npcs_.values) : match(slot, npcs_.seen_state, npcs_.seen_values);
  }

  bool depends_on_regions() const {
    return std::ranges::any_of(parts_, [](const SelectedStates& part) { return part.column != lang::kNoColumn; });
  }
  // Whether an NPC with this `state` may be selected.
  bool covers(StateId state) const { return part_for(state) != nullptr; }

  // In storage order.
  void for_each(auto visit) const {
    constexpr Slot kBatch = 4096;
    std::array<Slot, kBatch + kKernelSlack> found;
    const auto states = static_cast<StateId>(hull_.end - hull_.first);
    for (Slot begin = 0; begin < npcs_.size(); begin += kBatch) {
      const Slot end = std::min(begin + kBatch, npcs_.size());
      for (const Slot slot :
           std::span(found.data(), find_members(npcs_, begin, end, hull_.first, states, found.data()))) {
        if (is_plain_ || has(slot)) visit(slot);
      }
    }
  }

 private:
  const SelectedStates* part_for(StateId state) const {
    const auto part =
        std::ranges::upper_bound(parts_, state, {}, [](const SelectedStates& one) { return one.first_region.end; });
    return part != parts_.end() && part->first_region.has(state) ? &*part : nullptr;
  }
  const SelectedStates* match(Slot slot, const Column<StateId>& states, const ColumnSet<std::int64_t>& values) const {
    const SelectedStates* part = part_for(states[slot]);
    if (part == nullptr || part->column == lang::kNoColumn) return part;
    return part->own_region.has(static_cast<StateId>(values.at(slot, part->column))) ? part : nullptr;
  }

  const NpcStore& npcs_;
  std::span<const SelectedStates> parts_;
  fsm::StateRange hull_;
  bool is_plain_;
};

}  // namespace npcsim::sim
