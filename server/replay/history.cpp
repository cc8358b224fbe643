// Over budget, the oldest checkpoint goes, and the ticks before the next one go out of reach with it.
#include "replay/history.hpp"

#include <algorithm>

namespace npcsim::replay {
namespace {

// What a map's node and a command's names take, roughly.
constexpr std::size_t kOverheadBytes = 64;

template <class Element>
std::size_t bytes_in(const std::vector<Element>& elements) {
  return elements.capacity() * sizeof(Element);
}

std::size_t bytes_of(const sim::WorldState& state) {
  return sizeof(History::Checkpoint) + kOverheadBytes + bytes_in(state.world) + bytes_in(state.entered) +
         bytes_in(state.taken) + bytes_in(state.flipped_walls) + bytes_in(state.births) + bytes_in(state.npcs) +
         bytes_in(state.values) + bytes_in(state.timers) + bytes_in(state.histories) + bytes_in(state.route_points);
}

std::size_t bytes_of(const TickInputs& inputs) {
  std::size_t bytes = sizeof(TickInputs) + kOverheadBytes * (1 + inputs.commands.size()) + bytes_in(inputs.commands);
  for (const Rules& rules : inputs.rule_changes) {
    bytes += sizeof(Rules) + bytes_in(rules.params);
    if (rules.params.empty()) bytes += rules.bundle->own_bytes;  // a change of params brings no files
  }
  return bytes;
}

}  // namespace

History::History(std::size_t budget_bytes, std::map<Tick, TickInputs> inputs, Tick first_tick, Tick last_tick)
    : budget_bytes_(budget_bytes),
      first_tick_(first_tick),
      last_tick_(last_tick),
      recorded_until_(last_tick),
      inputs_(std::move(inputs)) {}

const TickInputs& History::inputs(Tick tick) const {
  static const TickInputs none;
  const auto found = inputs_.find(tick);
  return found == inputs_.end() ? none : found->second;
}

const History::Checkpoint* History::checkpoint_before(Tick tick) const {
  const auto after = checkpoints_.upper_bound(tick);
  return after == checkpoints_.begin() ? nullptr : &std::prev(after)->second;
}

void History::visit(const sim::World& world, const Rules& rules) {
  const Tick tick = world.tick();
  if (tick > last_tick_) {
    last_tick_ = tick;
    used_bytes_ += live_input_bytes(tick - 1, tick);
    if (budget_bytes_ == 0) forget_before(tick);
  }
  const bool is_due = tick % kTicksBetweenSaves == 0 || tick == first_tick_;
  if (budget_bytes_ > 0 && is_due && !checkpoints_.contains(tick)) add_checkpoint(world, rules);
}

void History::cut(Tick tick) {
  used_bytes_ -= live_input_bytes(tick, last_tick_);
  inputs_.erase(inputs_.upper_bound(tick), inputs_.end());
  for (auto later = checkpoints_.upper_bound(tick); later != checkpoints_.end(); later = checkpoints_.erase(later)) {
    used_bytes_ -= later->second.bytes;
  }
  last_tick_ = tick;
  if (recorded_until_) recorded_until_ = std::min(*recorded_until_, tick);
}

void History::add_checkpoint(const sim::World& world, const Rules& rules) {
  Checkpoint& checkpoint = checkpoints_[world.tick()] = {rules, world.save()};
  checkpoint.bytes = bytes_of(checkpoint.state);
  used_bytes_ += checkpoint.bytes;
  // With two, a step back is always possible, whatever the budget.
  while (used_bytes_ > budget_bytes_ && checkpoints_.size() > 2 && drop_a_checkpoint(world.tick())) {
  }
}

bool History::drop_a_checkpoint(Tick now) {
  auto victim = checkpoints_.begin();
  if (recorded_until_ && victim->first <= *recorded_until_) {
    // These only save time, so the one that is farthest from now goes.
    const auto latest = std::prev(checkpoints_.upper_bound(*recorded_until_));
    if (std::uint64_t{victim->first} + latest->first > std::uint64_t{2} * now) victim = latest;
  } else if (const Tick next = std::next(victim)->first; next <= now) {
    forget_before(next);
  } else {
    return false;
  }
  used_bytes_ -= victim->second.bytes;
  checkpoints_.erase(victim);
  return true;
}

void History::forget_before(Tick tick) {
  used_bytes_ -= live_input_bytes(first_tick_, tick);
  inputs_.erase(inputs_.begin(), inputs_.upper_bound(tick));
  first_tick_ = tick;
  recorded_until_.reset();
}

// A recording's own inputs do not count against the budget.
std::size_t History::live_input_bytes(Tick after, Tick until) const {
  std::size_t bytes = 0;
  auto entry = inputs_.upper_bound(std::max(after, recorded_until_.value_or(0)));
  for (; entry != inputs_.end() && entry->first <= until; ++entry) bytes += bytes_of(entry->second);
  return bytes;
}

}  // namespace npcsim::replay
