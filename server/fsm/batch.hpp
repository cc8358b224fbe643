// Steps many machines at once, each of them no more than the number of its state.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "fsm/table.hpp"

namespace npcsim::fsm {

// Takes transitions on events and runs no blocks. A number that is no state or no event changes nothing.
// Each combination of several regions' states that can be reached gets a number of its own, after the table's.
class Batch {
 public:
  // Throws InputError for a guard on an event or a `resume`, since the next state must follow from the table alone,
  // and for more combinations than a table has room for.
  explicit Batch(std::span<const Machine> machines);

  const Table& table() const { return table_; }
  std::size_t state_count() const { return state_count_; }
  // The number of a machine that has just entered that state of the table.
  StateId entering(StateId state) const { return entering_[state]; }
  // The table's states for which a number stands: one for each region, in written order.
  std::vector<StateId> states_of(StateId number) const;

  StateId output(StateId state, EventId event) const {
    return state < state_count_ && event < event_count_ ? next_[state * event_count_ + event] : state;
  }
  // Gives each machine its own event. The spans are of one length.
  void step(std::span<StateId> states, std::span<const EventId> events) const;
  // Gives all of them the same one.
  void step(std::span<StateId> states, EventId event) const;

 private:
  class Combiner;

  Table table_;
  std::size_t state_count_;
  std::size_t event_count_;
  std::vector<StateId> entering_;
  std::vector<std::vector<StateId>> combinations_;
  std::vector<StateId> next_;
  std::vector<std::uint8_t> next_bytes_;  // the same, padded to whole shuffles; empty if too large for those to pay
};

}  // namespace npcsim::fsm
