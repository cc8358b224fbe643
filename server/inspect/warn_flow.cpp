// Which transitions can be tried, and which states they lead to.
#include <fmt/core.h>

#include <algorithm>

#include "inspect/findings.hpp"
#include "program/lineage.hpp"

namespace npcsim::inspect {
namespace {

class TransitionSurvey {
 public:
  explicit TransitionSurvey(const program::Program& program)
      : program_(program),
        table_(program.table()),
        hidden_by_(table_.transitions().size(), kNoTransition),
        tried_(table_.transitions().size()) {
    for (StateId state = 0; state < table_.states().size(); ++state) {
      try_timers(state);
      if (table_.state(state).initial != kNoState) continue;
      try_chain(table_.state(state).first_next);
      for (EventId event = 0; event < table_.events().size(); ++event) try_chain(table_.answer(state, event));
    }
  }

  // In some state, nothing certain comes before it.
  bool is_tried(TransitionId id) const { return tried_[id]; }
  // Of one that is not tried.
  TransitionId hidden_by(TransitionId id) const { return hidden_by_[id]; }

 private:
  bool is_certain(TransitionId id) const {
    const lang::Code& guard = program_.transitions[id].guard;
    return guard.empty() || guard.source.text == "true";
  }

  // All of a scored list are weighed, so a certain one among them hides only the parents' transitions.
  void try_chain(TransitionId id) {
    TransitionId certain = kNoTransition;
    const auto is_weighed = [&] {
      return program_.transitions[certain].is_scored &&
             table_.transition(id).source == table_.transition(certain).source;
    };
    for (; id != kNoTransition && (certain == kNoTransition || is_weighed()); id = table_.transition(id).otherwise) {
      if (tried_[id]) return;
      tried_[id] = true;
      if (certain == kNoTransition && is_certain(id)) certain = id;
    }
    for (; id != kNoTransition && hidden_by_[id] == kNoTransition; id = table_.transition(id).otherwise) {
      hidden_by_[id] = certain;
    }
  }

  std::optional<Tick> fixed_delay(TransitionId id) const {
    const lang::Node& delay = program_.transitions[id].delay.tree;
    return delay.op == lang::Op::Constant ? std::optional(program_.ticks_in(delay.immediate)) : std::nullopt;
  }

  // A timer that is sure to leave the state cancels all that would fire after it.
  void try_timers(StateId state) {
    std::pair<Tick, TransitionId> first_to_leave{kNever, kNoTransition};
    for (const TransitionId id : table_.state(state).timers) {
      const fsm::TransitionRow& row = table_.transition(id);
      if (!is_certain(id) || row.target == kNoState || row.kept == state) continue;
      if (const std::optional<Tick> delay = fixed_delay(id)) first_to_leave = std::min(first_to_leave, {*delay, id});
    }
    for (const TransitionId id : table_.state(state).timers) {
      tried_[id] = std::pair(fixed_delay(id).value_or(0), id) <= first_to_leave;
      hidden_by_[id] = first_to_leave.second;
    }
  }

  const program::Program& program_;
  const fsm::Table& table_;
  std::vector<TransitionId> hidden_by_;
  std::vector<bool> tried_;
};

class StateSurvey {
 public:
  StateSurvey(const Findings& findings, const TransitionSurvey& transitions)
      : table_(findings.program.table()), reached_(table_.states().size()), entered_whole_(reached_.size()) {
    for (const StateId state : findings.program.usage.spawned) start_in(state);
    for (const program::SpawnRule& spawn : findings.program.spawns) start_in(spawn.state);
    // Clients and host programs may spawn any machine, so each one's root is a start.
    for (StateId state = 0; const fsm::StateRow& row : table_.states()) {
      if (row.parent == kNoState || findings.scripts_quote(row.path) || findings.scripts_quote(row.full_name))
        start_in(state);
      ++state;
    }
    const auto rows = table_.transitions();
    while (!waiting_.empty()) {
      const StateId state = waiting_.back();
      waiting_.pop_back();
      for (const fsm::TransitionRow& row : std::ranges::equal_range(rows, state, {}, &fsm::TransitionRow::source)) {
        const auto id = static_cast<TransitionId>(&row - rows.data());
        if (row.target != kNoState && transitions.is_tried(id)) enter(row.target, row.left);
      }
    }
  }

  bool is_reached(StateId state) const { return reached_[state]; }

 private:
  void start_in(StateId state) { enter(state, {0, kNoState}); }

  // The regions beside the target's start afresh too, if they were `left`.
  void enter(StateId target, fsm::StateRange left) {
    if (!entered_whole_[target]) enter_whole(target);
    for (StateId inner = target; left.has(inner) && table_.state(inner).parent != kNoState;) {
      const StateId outer = table_.state(inner).parent;
      reach(outer);
      if (table_.state(outer).parallel) {
        for (StateId region = outer + 1; region < table_.state(outer).end; region = table_.state(region).end) {
          if (region != inner && left.has(region) && !entered_whole_[region]) enter_whole(region);
        }
      }
      inner = outer;
    }
  }

  void enter_whole(StateId top) {
    table_.walk_down(
        top, [&](StateId state) { return table_.state(state).initial; },
        [&](StateId state) {
          entered_whole_[state] = true;
          reach(state);
        });
  }

  void reach(StateId state) {
    if (!reached_[state]) waiting_.push_back(state);
    reached_[state] = true;
  }

  const fsm::Table& table_;
  std::vector<bool> reached_;
  std::vector<bool> entered_whole_;  // down through `initial` and every region
  std::vector<StateId> waiting_;     // reached, with their transitions still to follow
};

void warn_of_hidden_transitions(Findings& findings, const TransitionSurvey& survey) {
  const program::Program& program = findings.program;
  const std::vector<TransitionId> bases = program::base_transitions(program);
  std::vector<bool> is_used(bases.size());
  for (TransitionId id = 0; id < bases.size(); ++id) {
    for (TransitionId copy = id; survey.is_tried(id) && copy != kNoTransition; copy = bases[copy]) is_used[copy] = true;
  }
  for (TransitionId id = 0; id < bases.size(); ++id) {
    if (is_used[id] || bases[id] != kNoTransition) continue;
    findings.warn(program.transitions[id].where,
                  fmt::format("this transition of '{}' is never taken: the one at {} always comes first",
                              program.table().state(program.table().transition(id).source).full_name,
                              to_string(program.transitions[survey.hidden_by(id)].where)));
  }
}

// A machine cannot drop a state that it inherits, so it is no mistake to cut one off.
void warn_of_unreached_states(Findings& findings, const StateSurvey& survey) {
  const program::Program& program = findings.program;
  const std::vector<StateId> bases = program::base_states(program);
  const auto writer_of = [&](StateId state) {
    while (bases[state] != kNoState &&
           program::is_same_place(program.states[state].where, program.states[bases[state]].where)) {
      state = bases[state];
    }
    return state;
  };
  const auto is_reached = [&](StateId state) { return survey.is_reached(state); };
  const auto is_used = [&](StateId state) {
    return is_reached(state) || std::ranges::any_of(program.symbols.heirs[state], is_reached);
  };
  for (StateId state = 0; state < static_cast<StateId>(bases.size()); ++state) {
    const fsm::StateRow& row = program.table().state(state);
    if (is_used(state) || writer_of(state) != state || !is_used(writer_of(row.parent))) continue;
    findings.warn(program.states[state].where,
                  fmt::format("the state '{}' is unreachable: nothing leads to it", row.full_name));
  }
}

}  // namespace

void warn_of_dead_ends(Findings& findings) {
  const TransitionSurvey transitions(findings.program);
  warn_of_hidden_transitions(findings, transitions);
  warn_of_unreached_states(findings, StateSurvey(findings, transitions));
}

}  // namespace npcsim::inspect
