#include "fsm/table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"

namespace npcsim::fsm {

Table::Table(std::span<const Machine> machines) {
  for (const Machine& machine : machines) {
    std::vector<StateId> ids;  // by key
    add_states(machine, ids);
    add_transitions(machine, ids);
  }
  event_count_ = events_.size();
  if (states_.size() * event_count_ > kMaxCells) {
    throw InputError(machines.front().state(kRoot).where,
                     fmt::format("{} states and {} events make a table of more than {} cells", states_.size(),
                                 event_count_, kMaxCells));
  }
  number_regions();
  fill_cells();
}

void Table::add_states(const Machine& machine, std::vector<StateId>& ids) {
  const std::vector<StateKey> keys = machine.states();
  ids.resize(*std::max_element(keys.begin(), keys.end()) + std::size_t{1}, kNoState);
  const auto machine_number = static_cast<std::uint16_t>(roots_.size());
  roots_.push_back(static_cast<StateId>(states_.size()));

  for (const StateKey key : keys) {
    const State& written = machine.state(key);
    if (states_.size() == kMaxStates) throw InputError(written.where, fmt::format("more than {} states", kMaxStates));
    ids[key] = static_cast<StateId>(states_.size());
    StateRow row{.machine = machine_number, .key = key, .path = machine.path(key)};
    row.parent = written.parent ? ids[*written.parent] : kNoState;
    row.parallel = written.behaviour.parallel && !written.children.empty();
    row.full_name = written.parent ? machine.name() + "." + row.path : machine.name();
    if (!state_ids_.try_emplace(row.full_name, ids[key]).second) {
      throw InputError(written.where, fmt::format("'{}' is defined twice", row.full_name));
    }
    states_.push_back(std::move(row));
  }
  for (auto key = keys.rbegin(); key != keys.rend(); ++key) {
    const State& written = machine.state(*key);
    StateRow& row = states_[ids[*key]];
    row.end =
        written.children.empty() ? static_cast<StateId>(ids[*key] + 1) : states_[ids[written.children.back()]].end;
    if (written.children.empty()) continue;
    row.initial = ids[row.parallel ? written.children.front() : written.initial.value_or(written.children.front())];
  }
}

void Table::add_transitions(const Machine& machine, std::span<const StateId> ids) {
  for (const StateKey key : machine.states()) {
    std::uint32_t index = 0;
    for (const Transition& written : machine.state(key).transitions) {
      TransitionRow row{.trigger = written.trigger, .source = ids[key], .index = index++};
      if (written.trigger == Trigger::Event) row.event = add_event(written);
      if (written.target) {
        row.target = ids[*written.target];
        row.kept = kept_by(row.source, row.target);
        row.left = left_by(row.source, row.kept, row.target);
      }
      if (written.trigger == Trigger::After || written.trigger == Trigger::Every) {
        states_[row.source].timers.push_back(static_cast<TransitionId>(transitions_.size()));
      }
      transitions_.push_back(row);
    }
  }
}

EventId Table::add_event(const Transition& transition) {
  if (const std::optional<EventId> known = find_event(transition.event)) return *known;
  if (events_.size() == kMaxEvents) throw InputError(transition.where, fmt::format("more than {} events", kMaxEvents));
  const auto id = static_cast<EventId>(events_.size());
  events_.push_back(transition.event);
  event_ids_.emplace(transition.event, id);
  return id;
}

// The target itself is always entered, so the search starts above it.
StateId Table::kept_by(StateId source, StateId target) const {
  StateId kept = states_[target].parent;
  while (kept != kNoState && !holds(kept, source)) kept = states_[kept].parent;
  return kept;
}

// One that stays inside its own region leaves the other regions alone.
StateRange Table::left_by(StateId source, StateId kept, StateId target) const {
  if (kept == kNoState) return {target, states_[target].end};
  const StateId region = child_toward(kept, target);
  if (states_[kept].parallel && holds(region, source)) return {region, states_[region].end};
  return {static_cast<StateId>(kept + 1), states_[kept].end};
}

StateId Table::child_toward(StateId outer, StateId inner) const {
  if (inner == outer || !holds(outer, inner)) return kNoState;
  while (states_[inner].parent != outer) inner = states_[inner].parent;
  return inner;
}

std::vector<Table::Share> Table::share_out(FunctionRef<std::uint32_t(StateId)> own) const {
  std::vector<Share> shares(states_.size());
  for (auto id = static_cast<StateId>(states_.size()); id-- > 0;) {
    shares[id].count += own(id);
    const StateId parent = states_[id].parent;
    if (parent == kNoState) continue;
    std::uint32_t& inside = shares[parent].count;
    inside = states_[parent].parallel ? inside + shares[id].count : std::max(inside, shares[id].count);
  }
  for (std::size_t id = 0; id < states_.size(); ++id) {
    std::uint32_t next = shares[id].first + own(static_cast<StateId>(id));
    for (std::size_t child = id + 1; child < states_[id].end; child = states_[child].end) {
      shares[child].first = next;
      if (states_[id].parallel) next += shares[child].count;
    }
  }
  return shares;
}

void Table::number_regions() {
  const std::vector<Share> shares = share_out([&](StateId id) { return states_[id].initial == kNoState ? 1U : 0U; });
  for (std::size_t id = 0; id < states_.size(); ++id) {
    states_[id].region = static_cast<std::uint16_t>(shares[id].first);
    states_[id].regions = static_cast<std::uint16_t>(shares[id].count);
  }
}

// Each state starts from its parent's answers, and puts its own in front of them, last first.
void Table::fill_cells() {
  cells_.assign(states_.size() * event_count_, kNoTransition);
  TransitionId end = 0;
  for (std::size_t id = 0; id < states_.size(); ++id) {
    StateRow& row = states_[id];
    TransitionId* const answers = cells_.data() + id * event_count_;
    if (row.parent != kNoState) {
      std::copy_n(cells_.data() + row.parent * event_count_, event_count_, answers);
      row.first_next = states_[row.parent].first_next;
    }
    const TransitionId begin = end;
    while (end < transitions_.size() && transitions_[end].source == id) ++end;
    for (TransitionId own = end; own-- > begin;) {
      TransitionRow& added = transitions_[own];
      if (added.trigger == Trigger::Event) added.otherwise = std::exchange(answers[added.event], own);
      if (added.trigger == Trigger::Next) added.otherwise = std::exchange(row.first_next, own);
    }
  }
}

std::optional<StateId> Table::find_state(std::string_view full_name) const {
  const auto found = state_ids_.find(full_name);
  return found == state_ids_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<EventId> Table::find_event(std::string_view name) const {
  const auto found = event_ids_.find(name);
  return found == event_ids_.end() ? std::nullopt : std::optional(found->second);
}

StateId Table::innermost(StateId id) const {
  while (states_[id].initial != kNoState) id = states_[id].initial;
  return id;
}

}  // namespace npcsim::fsm
