#include "net/debug/state_watch.hpp"

#include <algorithm>
#include <utility>

namespace npcsim::net {
namespace {

// The states that it left if they were active, among which are all that it entered.
fsm::StateRange range_of(const fsm::Table& table, const sim::TransitionRecord& record) {
  if (record.transition != kNoTransition) return table.transition(record.transition).left;
  StateId kept = table.state(record.to).parent;
  while (kept != kNoState && !table.holds(kept, record.from)) kept = table.state(kept).parent;
  return table.left_by(record.from, kept, record.to);
}

enum class Entered : std::uint8_t { No, IfResumed, Yes };

// A state beside the record's own is entered as its region starts.
Entered entered_by(const program::Program& program, const sim::TransitionRecord& record, StateId state) {
  const fsm::Table& table = program.table();
  const fsm::StateRange range = range_of(table, record);
  if (!range.has(state)) return Entered::No;
  Entered answer = Entered::Yes;
  for (; range.has(state) && !table.holds(state, record.to); state = table.state(state).parent) {
    const StateId parent = table.state(state).parent;
    if (table.state(parent).parallel) continue;
    if (table.holds(parent, record.to)) return Entered::No;
    if (program.states[parent].history) {
      answer = Entered::IfResumed;
    } else if (table.state(parent).initial != state) {
      return Entered::No;
    }
  }
  return answer;
}

}  // namespace

StateWatch::StateWatch(const program::Program& program, StateId state, std::optional<NpcId> only)
    : states_(program.symbols.heirs[state]), only_(only) {
  states_.push_back(state);
  has_regions_ = std::ranges::any_of(states_, [&](StateId each) { return program.machine_of(each).regions > 1; });
}

std::optional<NpcId> StateWatch::who_entered(const sim::World& world) {
  const std::uint64_t entries = count_entries(world);
  const std::optional<std::uint64_t> before = std::exchange(entries_, entries);
  if (before == entries) return std::nullopt;
  std::uint64_t by_transition = 0;
  for (const sim::TransitionRecord& record : world.transitions()) {
    if (!enters(world, record)) continue;
    if (concerns(record.npc)) return record.npc;
    ++by_transition;
  }
  // Entries that no transition explains are births.
  if (!before || entries <= *before + by_transition) return std::nullopt;
  const NpcId newborn = youngest_inside(world);
  return concerns(newborn) ? std::optional(newborn) : std::nullopt;
}

std::optional<NpcId> StateWatch::who_left(const sim::World& world) {
  std::optional<NpcId> first;
  std::uint64_t by_transition = 0;
  for (const sim::TransitionRecord& record : world.transitions()) {
    if (concerns(record.npc) && leaves(world.program()->table(), record)) {
      first = first.value_or(record.npc);
      inside_.erase(record.npc);
    }
    if (!has_regions_ || !enters(world, record)) continue;
    ++by_transition;
    if (concerns(record.npc)) inside_.insert(record.npc);
  }
  const std::uint64_t entries = count_entries(world);
  const bool all_explained = entries_ == entries - by_transition && tick_ + 1 == world.tick();
  if (has_regions_ && !all_explained) find_those_inside(world);
  entries_ = entries;
  tick_ = world.tick();
  return first;
}

std::uint64_t StateWatch::count_entries(const sim::World& world) const {
  std::uint64_t entries = 0;
  for (const StateId state : states_) entries += world.entered()[state];
  return entries;
}

bool StateWatch::is_inside(const sim::World& world, std::size_t index) const {
  const fsm::Table& table = world.program()->table();
  bool inside = false;
  world.for_each_innermost(index, [&](StateId innermost) {
    for (const StateId state : states_) inside = inside || table.holds(state, innermost);
  });
  return inside;
}

bool StateWatch::enters(const sim::World& world, const sim::TransitionRecord& record) const {
  return std::ranges::any_of(states_, [&](StateId state) {
    const Entered entered = entered_by(*world.program(), record, state);
    if (entered != Entered::IfResumed) return entered == Entered::Yes;
    const std::optional<std::size_t> index = world.find(record.npc);
    return index && is_inside(world, *index);
  });
}

bool StateWatch::leaves(const fsm::Table& table, const sim::TransitionRecord& record) const {
  const fsm::StateRange range = range_of(table, record);
  return std::ranges::any_of(states_, [&](StateId state) {
    return range.has(state) && (table.holds(state, record.from) || inside_.contains(record.npc));
  });
}

NpcId StateWatch::youngest_inside(const sim::World& world) const {
  const std::span<const NpcId> ids = world.npcs().id;
  std::optional<NpcId> youngest;
  for (std::size_t index = 0; index < ids.size(); ++index) {
    if (ids[index] > youngest && is_inside(world, index)) youngest = ids[index];
  }
  return youngest.value_or(kNoNpc);
}

void StateWatch::find_those_inside(const sim::World& world) {
  inside_.clear();
  const std::span<const NpcId> ids = world.npcs().id;
  for (std::size_t index = 0; index < ids.size(); ++index) {
    if (concerns(ids[index]) && is_inside(world, index)) inside_.insert(ids[index]);
  }
}

}  // namespace npcsim::net
