// Extra checkpoints just before the tick that was last sought, so that stepping back from there is quick.
// The clock decides where they go. That changes how long a seek takes, and never what it reaches.
#pragma once

#include <cstddef>
#include <map>
#include <optional>

#include "replay/history.hpp"

namespace npcsim::replay {

class Shortcuts {
 public:
  // They are so close that the ticks between two take `replay_time`. With no budget there are none.
  Shortcuts(std::size_t budget_bytes, Micros replay_time) : budget_bytes_(budget_bytes), replay_time_(replay_time) {}

  void count_tick(Micros duration);
  // How many ticks before a target they can cover: 0 if ticks are so quick that the history's checkpoints will do.
  Tick reach(const History& history) const;
  // Whether that tick is among those last covered.
  bool cover(Tick tick) const { return target_ && tick >= covered_from_ && tick <= *target_ + kTicksBetweenSaves; }
  // The last one that is not after `tick`, or null.
  const History::Checkpoint* before(Tick tick) const;

  // A seek is about to run from `start` to `target`.
  void aim(Tick start, Tick target, const History& history);
  // The world has just reached its tick under these rules.
  void visit(const sim::World& world, const Rules& rules, const History& history);
  // Forgets those after this tick.
  void cut(Tick tick) { saved_.erase(saved_.upper_bound(tick), saved_.end()); }

 private:
  Tick spacing() const;
  std::size_t capacity(const History& history) const;

  std::size_t budget_bytes_;
  Micros replay_time_;
  Micros tick_time_ = 0;  // lately
  std::optional<Tick> target_;
  Tick covered_from_ = 0;
  std::map<Tick, History::Checkpoint> saved_;
};

}  // namespace npcsim::replay
