// What a timeline keeps in memory in order to go back: inputs and checkpoints, within a budget.
#pragma once

#include <cstddef>
#include <map>
#include <optional>

#include "replay/rules.hpp"
#include "sim/world.hpp"

namespace npcsim::replay {

inline constexpr Tick kTicksBetweenSaves = 100;

class History {
 public:
  struct Checkpoint {
    Rules rules;
    sim::WorldState state;
    std::size_t bytes = 0;
  };

  // A live run, which begins at that tick.
  explicit History(std::size_t budget_bytes, Tick tick = 0)
      : budget_bytes_(budget_bytes), first_tick_(tick), last_tick_(tick) {}
  // A recording's ticks, which its file keeps in reach.
  History(std::size_t budget_bytes, std::map<Tick, TickInputs> inputs, Tick first_tick, Tick last_tick);

  Tick first_tick() const { return first_tick_; }
  Tick last_tick() const { return last_tick_; }
  // The last tick that is still the recording's, if any is.
  std::optional<Tick> recorded_until() const { return recorded_until_; }

  const TickInputs& inputs(Tick tick) const;
  // Those of the tick after the last.
  TickInputs& pending() { return inputs_[last_tick_ + 1]; }
  // The last one that is not after `tick`, or null.
  const Checkpoint* checkpoint_before(Tick tick) const;

  // The world has just reached its tick under these rules, for the first time or again.
  void visit(const sim::World& world, const Rules& rules);
  // Forgets all that comes after this tick.
  void cut(Tick tick);

 private:
  void add_checkpoint(const sim::World& world, const Rules& rules);
  bool drop_a_checkpoint(Tick now);
  void forget_before(Tick tick);
  std::size_t live_input_bytes(Tick after, Tick until) const;

  std::size_t budget_bytes_;
  std::size_t used_bytes_ = 0;
  Tick first_tick_ = 0;
  Tick last_tick_ = 0;
  std::optional<Tick> recorded_until_;
  std::map<Tick, TickInputs> inputs_;
  std::map<Tick, Checkpoint> checkpoints_;
};

}  // namespace npcsim::replay
