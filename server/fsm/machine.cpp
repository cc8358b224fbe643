#include "fsm/machine.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"

namespace npcsim::fsm {

Machine::Machine(std::string name, Location where) {
  if (name.empty()) throw InputError(std::move(where), "a machine needs a name");
  entries_.push_back({.state = {.name = std::move(name), .where = std::move(where)}});
}

const std::string& Machine::name() const { return entries_[kRoot].state.name; }

const State& Machine::state(StateKey key) const {
  if (key >= entries_.size() || entries_[key].removed) {
    throw InputError(fmt::format("the machine '{}' has no state number {}", name(), key));
  }
  return entries_[key].state;
}

State& Machine::edit(StateKey key) {
  state(key);
  return entries_[key].state;
}

StateActivity& Machine::behaviour(StateKey key) { return edit(key).behaviour; }

std::vector<StateKey> Machine::states() const { return subtree(kRoot); }

std::vector<StateKey> Machine::subtree(StateKey top) const {
  std::vector<StateKey> order;
  std::vector<StateKey> waiting{top};
  while (!waiting.empty()) {
    order.push_back(waiting.back());
    waiting.pop_back();
    const std::vector<StateKey>& children = state(order.back()).children;
    waiting.insert(waiting.end(), children.rbegin(), children.rend());
  }
  return order;
}

std::optional<StateKey> Machine::find(std::string_view path) const {
  if (path.empty()) return kRoot;
  for (StateKey key = kRoot;;) {
    const std::size_t dot = path.find('.');
    const auto child = by_parent_and_name_.find({key, std::string(path.substr(0, dot))});
    if (child == by_parent_and_name_.end()) return std::nullopt;
    key = child->second;
    if (dot == std::string_view::npos) return key;
    path.remove_prefix(dot + 1);
  }
}

std::string Machine::path(StateKey key) const {
  std::string dotted;
  for (const State* inner = &state(key); inner->parent; inner = &state(*inner->parent)) {
    dotted.insert(0, dotted.empty() ? inner->name : inner->name + ".");
  }
  return dotted;
}

std::string Machine::display_name(StateKey key) const { return key == kRoot ? name() : path(key); }

bool Machine::holds(StateKey outer, StateKey inner) const {
  std::optional<StateKey> key = inner;
  while (key && *key != outer) key = state(*key).parent;
  return key.has_value();
}

StateKey Machine::add_state(StateKey parent, std::string name, Location where) {
  if (name.empty()) throw InputError(where, "a state needs a name");
  if (name.find('.') != std::string::npos) {
    throw InputError(where, fmt::format("the name '{}' has a dot, which separates a state from its parent", name));
  }
  std::size_t depth = 1;
  for (const State* outer = &state(parent); outer->parent; outer = &state(*outer->parent)) ++depth;
  if (depth > kMaxDepth) throw InputError(where, fmt::format("states are nested more than {} deep", kMaxDepth));

  const auto key = static_cast<StateKey>(entries_.size());
  if (!by_parent_and_name_.try_emplace({parent, name}, key).second) {
    throw InputError(where, fmt::format("'{}' already has a state '{}'", display_name(parent), name));
  }
  entries_.push_back({.state = {.name = std::move(name), .where = std::move(where), .parent = parent}});
  edit(parent).children.push_back(key);
  return key;
}

void Machine::set_initial(StateKey parent, StateKey child) {
  if (state(child).parent != parent) {
    throw InputError(state(parent).where,
                     fmt::format("'{}' is not a child of '{}'", display_name(child), display_name(parent)));
  }
  edit(parent).initial = child;
}

void Machine::add_transition(StateKey from, Transition transition) {
  if (transition.target) state(*transition.target);
  if (transition.trigger == Trigger::Event && transition.event.empty()) {
    throw InputError(transition.where, "an event needs a name");
  }
  edit(from).transitions.push_back(std::move(transition));
}

Transition Machine::remove_transition(StateKey from, std::size_t index) {
  std::vector<Transition>& transitions = edit(from).transitions;
  if (index >= transitions.size()) {
    throw InputError(fmt::format("'{}' has no transition number {}", display_name(from), index));
  }
  Transition removed = std::move(transitions[index]);
  transitions.erase(transitions.begin() + static_cast<std::ptrdiff_t>(index));
  return removed;
}

bool Machine::touches(StateKey top, StateKey from, const Transition& transition) const {
  return holds(top, from) || (transition.target && holds(top, *transition.target));
}

std::vector<RemovedTransition> Machine::disconnect(StateKey key) {
  state(key);
  std::vector<RemovedTransition> removed;
  for (const StateKey from : states()) {
    std::vector<Transition> kept;
    for (Transition& transition : edit(from).transitions) {
      if (touches(key, from, transition)) {
        removed.push_back({path(from), std::move(transition)});
      } else {
        kept.push_back(std::move(transition));
      }
    }
    edit(from).transitions = std::move(kept);
  }
  return removed;
}

void Machine::remove_state(StateKey key) {
  const std::optional<StateKey> parent = state(key).parent;
  if (!parent) throw InputError(fmt::format("'{}' is the machine itself, and cannot be removed", name()));
  for (const StateKey from : states()) {
    for (const Transition& transition : state(from).transitions) {
      if (!touches(key, from, transition)) continue;
      throw InputError(transition.where, fmt::format("'{}' cannot be removed while a transition of '{}' needs it",
                                                     path(key), display_name(from)));
    }
  }

  std::ranges::replace_if(current_, [&](StateKey active) { return holds(key, active); }, *parent);
  Entry& outer = entries_[*parent];
  std::erase(outer.state.children, key);
  if (outer.state.initial == key) outer.state.initial.reset();
  if (outer.last_child == key) outer.last_child.reset();
  for (const StateKey inner : subtree(key)) {
    by_parent_and_name_.erase({state(inner).parent.value_or(kRoot), state(inner).name});
    entries_[inner] = {.removed = true};
  }
}

}  // namespace npcsim::fsm
