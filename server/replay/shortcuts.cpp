#include "replay/shortcuts.hpp"

#include <algorithm>

namespace npcsim::replay {

void Shortcuts::count_tick(Micros duration) {
  tick_time_ = std::max<Micros>(tick_time_ == 0 ? duration : (7 * tick_time_ + duration) / 8, 1);
}

Tick Shortcuts::reach(const History& history) const {
  if (budget_bytes_ == 0 || spacing() >= kTicksBetweenSaves) return 0;
  return static_cast<Tick>(std::min<std::size_t>(spacing() * (capacity(history) - 1), kTicksBetweenSaves));
}

const History::Checkpoint* Shortcuts::before(Tick tick) const {
  const auto after = saved_.upper_bound(tick);
  return after == saved_.begin() ? nullptr : &std::prev(after)->second;
}

void Shortcuts::aim(Tick start, Tick target, const History& history) {
  if (!cover(start) || !cover(target)) covered_from_ = std::max(start, target - std::min(target, reach(history)));
  target_ = target;
}

void Shortcuts::visit(const sim::World& world, const Rules& rules, const History& history) {
  if (!target_) return;
  const Tick tick = world.tick();
  if (tick > *target_ + kTicksBetweenSaves) {  // the run has moved on
    saved_.clear();
    target_.reset();
    return;
  }
  const auto distance = [this](Tick other) { return std::max(other, *target_) - std::min(other, *target_); };
  if (reach(history) == 0 || distance(tick) > reach(history)) return;
  for (const History::Checkpoint* known : {before(tick), history.checkpoint_before(tick)}) {
    if (known != nullptr && tick - known->state.tick < spacing()) return;
  }

  while (saved_.size() >= capacity(history)) {
    const Tick last = saved_.rbegin()->first;
    if (last > tick) {
      saved_.erase(last);
    } else {
      saved_.erase(saved_.begin());
      if (!saved_.empty()) covered_from_ = std::max(covered_from_, saved_.begin()->first);
    }
  }
  saved_[tick] = {rules, world.save()};
}

Tick Shortcuts::spacing() const {
  if (tick_time_ == 0) return kTicksBetweenSaves;
  return static_cast<Tick>(std::min<Micros>(1 + replay_time_ / tick_time_, kTicksBetweenSaves));
}

std::size_t Shortcuts::capacity(const History& history) const {
  const History::Checkpoint* latest = history.checkpoint_before(kLastTick);
  return std::max<std::size_t>(latest == nullptr ? 0 : budget_bytes_ / latest->bytes, 2);
}

}  // namespace npcsim::replay
