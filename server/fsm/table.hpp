// Machines compiled for running: states numbered parents first, and a dense state × event table.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/ids.hpp"
#include "fsm/machine.hpp"

namespace npcsim::fsm {

struct StateRow {
  StateId parent = kNoState;
  StateId end = 0;             // the states inside this one are those after it and before `end`
  StateId initial = kNoState;  // kNoState for an innermost state
  std::uint16_t machine = 0;
  bool parallel = false;
  // An NPC has one innermost state in each of its active regions, which are numbered in written order. The first
  // region of a parallel state has the number of that state, so a state is active if its region's innermost is in it.
  std::uint16_t region = 0;
  std::uint16_t regions = 1;                // the most that are active inside it at once
  StateKey key = kRoot;                     // in that machine
  TransitionId first_next = kNoTransition;  // the first `next` to try, its parents' included
  std::vector<TransitionId> timers;         // its own After and Every transitions, as written
  std::string path;                         // "escapee.go"; empty for a root
  std::string full_name;                    // "tag.escapee.go"; "tag" for a root
};

// States by number, from `first` up to `end`.
struct StateRange {
  StateId first = 0;
  StateId end = 0;

  bool has(StateId state) const { return state >= first && state < end; }
};

struct TransitionRow {
  Trigger trigger = Trigger::Event;
  EventId event = kNoEvent;
  StateId source = kNoState;  // the declaring state
  StateId target = kNoState;
  StateId kept = kNoState;  // the innermost state that is not left; kNoState if all are, or without a target
  TransitionId otherwise = kNoTransition;  // tried if the guard fails: a later one of `source`, or a parent's
  StateRange left;                         // it leaves those of these that are active
  std::uint32_t index = 0;                 // among the transitions of `source`
};

class Table {
 public:
  static constexpr std::size_t kMaxStates = 65'000;
  static constexpr std::size_t kMaxEvents = 65'000;
  static constexpr std::size_t kMaxCells = std::size_t{1} << 24;

  Table() = default;
  // Events are numbered by first mention. Throws InputError past the limits on states, events and cells.
  explicit Table(std::span<const Machine> machines);

  std::span<const StateRow> states() const { return states_; }
  std::span<const TransitionRow> transitions() const { return transitions_; }
  std::span<const std::string> events() const { return events_; }
  const StateRow& state(StateId id) const { return states_[id]; }
  const TransitionRow& transition(TransitionId id) const { return transitions_[id]; }
  StateId root(std::size_t machine) const { return roots_[machine]; }

  std::optional<StateId> find_state(std::string_view full_name) const;
  std::optional<EventId> find_event(std::string_view name) const;
  bool holds(StateId outer, StateId inner) const { return inner >= outer && inner < states_[outer].end; }
  // Where entering `id` ends, going down through `initial`.
  StateId innermost(StateId id) const;

  // What a transition leaves, given the innermost state that it keeps.
  StateRange left_by(StateId source, StateId kept, StateId target) const;
  // Calls visit(state) for `top` and each state inside it that becomes active, in written order.
  // `child_of(state)` chooses among the children of a state that is not parallel.
  void walk_down(StateId top, const auto& child_of, const auto& visit) const {
    visit(top);
    const StateRow& row = states_[top];
    if (row.initial == kNoState) return;
    if (!row.parallel) {
      walk_down(child_of(top), child_of, visit);
      return;
    }
    for (StateId child = top + 1; child < row.end; child = states_[child].end) walk_down(child, child_of, visit);
  }
  // The child of `outer` that holds `inner`, or kNoState.
  StateId child_toward(StateId outer, StateId inner) const;

  struct Share {
    std::uint32_t first = 0;
    std::uint32_t count = 0;  // its own, and the most that the states inside it need at once
  };
  // Numbers something of which each state needs `own(state)` while it is active, such as timers. States that can be
  // active together get different numbers, a parent's before its children's. Each machine starts from 0.
  std::vector<Share> share_out(FunctionRef<std::uint32_t(StateId)> own) const;

  // The first transition to try, its parents' included. An event past `events()` has none.
  TransitionId answer(StateId id, EventId event) const {
    return event < event_count_ ? cells_[id * event_count_ + event] : kNoTransition;
  }

 private:
  void add_states(const Machine& machine, std::vector<StateId>& ids);
  void add_transitions(const Machine& machine, std::span<const StateId> ids);
  EventId add_event(const Transition& transition);
  StateId kept_by(StateId source, StateId target) const;
  void number_regions();
  void fill_cells();

  std::vector<StateRow> states_;
  std::vector<TransitionRow> transitions_;
  std::vector<std::string> events_;
  std::vector<StateId> roots_;
  std::vector<TransitionId> cells_;
  std::size_t event_count_ = 0;
  std::map<std::string, StateId, std::less<>> state_ids_;
  std::map<std::string, EventId, std::less<>> event_ids_;
};

}  // namespace npcsim::fsm
