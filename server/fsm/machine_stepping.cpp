// A machine on its own: which states it is in, and where an event leads.
#include <algorithm>

#include "fsm/machine.hpp"

namespace npcsim::fsm {
namespace {

struct Move {
  StateKey source = kRoot;
  StateKey target = kRoot;
  StateKey scope = kRoot;  // all that is active inside this state is left
};

// The child of `outer` that holds `inner`.
std::optional<StateKey> child_holding(const Machine& machine, StateKey outer, StateKey inner) {
  std::optional<StateKey> key = inner;
  while (key && machine.state(*key).parent != outer) key = machine.state(*key).parent;
  return key;
}

// As Table::left_by: a move that stays inside its own region leaves the other regions alone.
StateKey scope_of(const Machine& machine, StateKey source, StateKey target) {
  StateKey child = target;
  while (const std::optional<StateKey> kept = machine.state(child).parent) {
    if (machine.holds(*kept, source)) {
      return machine.state(*kept).behaviour.parallel && machine.holds(child, source) ? child : *kept;
    }
    child = *kept;
  }
  return kRoot;
}

// Nothing too if the transition has no target, or if an earlier region has `asked` its state already.
std::optional<Move> pick_move(const Machine& machine, StateKey innermost, std::string_view event, GuardTest holds_now,
                              std::vector<StateKey>& asked) {
  for (std::optional<StateKey> key = innermost; key && std::ranges::count(asked, *key) == 0;
       key = machine.state(*key).parent) {
    asked.push_back(*key);
    for (const Transition& transition : machine.state(*key).transitions) {
      if (transition.trigger != Trigger::Event || transition.event != event) continue;
      if (!transition.guard.empty() && !(holds_now && holds_now(transition.guard))) continue;
      if (!transition.target) return std::nullopt;
      return Move{*key, *transition.target, scope_of(machine, *key, *transition.target)};
    }
  }
  return std::nullopt;
}

// Of two that would leave the same state, one declared inside the other's state wins, and otherwise the earlier.
void add_move(const Machine& machine, Move move, std::vector<Move>& moves) {
  const auto conflicts = [&](const Move& earlier) {
    return machine.holds(earlier.scope, move.scope) || machine.holds(move.scope, earlier.scope);
  };
  const auto prevails = [&](const Move& earlier) {
    return conflicts(earlier) && !machine.holds(earlier.source, move.source);
  };
  if (std::ranges::any_of(moves, prevails)) return;
  std::erase_if(moves, conflicts);
  moves.push_back(move);
}

}  // namespace

StateKey Machine::child_to_enter(StateKey key) const {
  const State& outer = state(key);
  if (outer.behaviour.parallel) return outer.children.front();
  const StateKey initial = outer.initial.value_or(outer.children.front());
  return outer.behaviour.resume ? entries_[key].last_child.value_or(initial) : initial;
}

StateKey Machine::innermost(StateKey key) const {
  while (!state(key).children.empty()) key = child_to_enter(key);
  return key;
}

Machine::Configuration Machine::configuration_with(std::span<const StateKey> states) const {
  Configuration found;
  for (std::vector<StateKey> waiting{kRoot}; !waiting.empty();) {
    const StateKey key = waiting.back();
    waiting.pop_back();
    const State& outer = state(key);
    if (outer.children.empty()) {
      found.push_back(key);
    } else if (outer.behaviour.parallel) {
      waiting.insert(waiting.end(), outer.children.rbegin(), outer.children.rend());
    } else {
      waiting.push_back(child_to_enter(key));
      for (const StateKey wanted : states) waiting.back() = child_holding(*this, key, wanted).value_or(waiting.back());
    }
  }
  return found;
}

Machine::Configuration Machine::configuration_after(const Configuration& before, std::string_view event,
                                                    GuardTest holds_now) const {
  std::vector<Move> moves;
  std::vector<StateKey> asked;
  for (const StateKey key : before) {
    if (const std::optional<Move> move = pick_move(*this, key, event, holds_now, asked)) add_move(*this, *move, moves);
  }
  std::vector<StateKey> states = before;
  for (const Move& move : moves) {
    std::erase_if(states, [&](StateKey key) { return holds(move.scope, key); });
    states.push_back(move.target);
  }
  return configuration_with(states);
}

void Machine::settle_in(Configuration configuration) {
  current_ = std::move(configuration);
  for (StateKey inner : current_) {
    while (const std::optional<StateKey> outer = state(inner).parent) {
      entries_[*outer].last_child = inner;
      inner = *outer;
    }
  }
}

void Machine::set_current(StateKey key) {
  state(key);
  std::vector<StateKey> states = configuration();
  std::erase_if(states, [&](StateKey active) { return holds(key, active); });
  states.push_back(key);  // the last decides where they disagree
  settle_in(configuration_with(states));
}

StateKey Machine::output(std::string_view event, GuardTest holds_now) const {
  return configuration_after(configuration(), event, holds_now).front();
}

StateKey Machine::take(std::string_view event, GuardTest holds_now) {
  settle_in(configuration_after(configuration(), event, holds_now));
  return current_.front();
}

}  // namespace npcsim::fsm
