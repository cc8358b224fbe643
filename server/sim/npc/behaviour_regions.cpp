// A machine with parallel states. Conflicts between its regions are settled as in SCXML.
#include <algorithm>

#include "sim/npc/behaviour.hpp"

namespace npcsim::sim {

// The innermost state of each region, or kNoState while it is inactive.
StateId Behaviour::innermost_in(std::uint32_t region) const {
  return region == 0 ? npcs_.state[slot_]
                     : static_cast<StateId>(npcs_.values.at(slot_, machine().state_column(region)));
}

bool Behaviour::is_active(StateId state) const {
  return program_.table().holds(state, innermost_in(program_.table().state(state).region));
}

std::span<const StateId> Behaviour::list_innermost(RegionRoom& room) const {
  std::size_t count = 0;
  room[count++] = npcs_.state[slot_];
  engine_.for_later_regions(slot_, npcs_.values, [&](StateId state) { room[count++] = state; });
  return {room.data(), count};
}

// No block changes a state, so one list serves for both steps.
void Behaviour::think_in_regions() {
  RegionRoom room;
  const std::span<const StateId> innermost = list_innermost(room);
  for (const StateId state : innermost) run_thinkers(state);
  if (end_think()) choose_in_regions(innermost, kNoEvent, true);
}

void Behaviour::answer_in_regions(EventId event) {
  RegionRoom room;
  choose_in_regions(list_innermost(room), event, false);
}

// Children come before their parents, and regions as written.
bool Behaviour::fire_a_timer_in_regions() {
  const fsm::Table& table = program_.table();
  StateId first = kNoState;
  for (std::uint32_t region = 0; region < machine().regions; ++region) {
    for (StateId state = innermost_in(region); state != kNoState && table.state(state).region == region;
         state = table.state(state).parent) {
      if (due_timer(state) && (first == kNoState || (state > first && table.holds(first, state)))) first = state;
    }
  }
  if (first != kNoState) fire(first, due_timer(first).value_or(0));
  return first != kNoState;
}

// All guards are read before any transition is taken, and each at most once.
void Behaviour::choose_in_regions(std::span<const StateId> innermost, EventId event, bool is_next) {
  const fsm::Table& table = program_.table();
  std::vector<Step>& steps = worker_.steps;
  steps.clear();
  worker_.states.clear();
  bool is_answered = false;
  for (const StateId state : innermost) {
    const TransitionId first = is_next ? table.state(state).first_next : table.answer(state, event);
    if (first == kNoTransition) continue;
    is_answered = true;
    const TransitionId picked = pick(first, event, &worker_.states, state);
    if (picked != kNoTransition) add_step(picked);
  }
  if (!is_answered && !is_next) note_unanswered(event);
  if (!steps.empty()) take_steps();
}

// Of two that would leave the same state, one declared inside the other's state wins, and otherwise the earlier.
void Behaviour::add_step(TransitionId transition) {
  const fsm::Table& table = program_.table();
  const fsm::TransitionRow& row = table.transition(transition);
  const auto conflicts = [&](const Step& earlier) {
    return std::max(earlier.left.first, row.left.first) < std::min(earlier.left.end, row.left.end);
  };
  const auto prevails = [&](const Step& earlier) {
    return conflicts(earlier) && (earlier.source == row.source || !table.holds(earlier.source, row.source));
  };
  if (std::ranges::any_of(worker_.steps, prevails)) return;
  std::erase_if(worker_.steps, conflicts);
  worker_.steps.push_back({transition, row.source, row.target, row.left});
}

void Behaviour::take_alone(const Step& step) {
  worker_.steps.assign(1, step);
  take_steps();
}

template <void (Behaviour::*kVisit)(StateId)>
void Behaviour::visit_active(fsm::StateRange left) {
  const fsm::Table& table = program_.table();
  const auto [first, end] = regions_of(left);
  for (std::uint32_t region = end; region-- > first;) {
    for (StateId state = innermost_in(region); left.has(state) && table.state(state).region == region;
         state = table.state(state).parent) {
      (this->*kVisit)(state);
    }
  }
}

// Every exit, then every action, then every entry. Steps leave different regions, and come in written order.
void Behaviour::take_steps() {
  const fsm::Table& table = program_.table();
  std::vector<Step>& steps = worker_.steps;
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    step->from = innermost_in(table.state(step->source).region);
    if (step->target != kNoState) visit_active<&Behaviour::leave>(step->left);
  }
  for (const Step& step : steps) {
    if (step.transition == kNoTransition) continue;
    worker_.taken.add(step.transition);
    run(step.source, program_.transitions[step.transition].action);
    if (step.target == kNoState && engine_.options.log_transitions)
      worker_.log.actions.push_back({id(), step.transition});
  }
  worker_.states.clear();
  for (const Step& step : steps) {
    if (step.target == kNoState) continue;
    if (npcs_.has_claims) visit_active<&Behaviour::end_claim>(step.left);
    occupy(step.left, step.target);
  }
  for (const StateId state : worker_.states) enter(state);
  if (!worker_.states.empty()) find_next_timer();
  for (const Step& step : steps) {
    if (step.target != kNoState)
      note_transition(step.from, innermost_in(table.state(step.target).region), step.transition);
  }
}

// The regions that the active states among `states` may occupy: from the first up to the second.
std::pair<std::uint32_t, std::uint32_t> Behaviour::regions_of(fsm::StateRange states) const {
  const fsm::StateRow& first = program_.table().state(states.first);
  const fsm::StateRow& whole = first.end == states.end ? first : program_.table().state(first.parent);
  return {whole.region, whole.region + whole.regions};
}

// Puts the NPC in the innermost states that `target` leads to, and lists all that it is to enter.
void Behaviour::occupy(fsm::StateRange left, StateId target) {
  const fsm::Table& table = program_.table();
  const program::MachineCode& code = machine();
  const auto [first, end] = regions_of(left);
  for (std::uint32_t region = std::max(first, 1U); region < end; ++region) {
    actor_.write(code.state_column(region), kNoState);
    actor_.write(code.entered_column(region), 0);
  }
  const auto child_of = [&](StateId state) {
    const StateId toward = table.child_toward(state, target);
    return toward != kNoState ? toward : child_to_enter(state);
  };
  const auto visit = [&](StateId state) {
    worker_.states.push_back(state);
    const fsm::StateRow& row = table.state(state);
    if (row.initial != kNoState) return;
    if (row.region == 0) npcs_.state[slot_] = state;
    if (row.region != 0) actor_.write(code.state_column(row.region), state);
    actor_.write(code.entered_column(row.region), actor_.time());
  };
  for (StateId top = left.first; top < left.end; top = table.state(top).end) {
    const StateId parent = table.state(top).parent;
    if (table.holds(top, target) || table.state(parent).parallel) table.walk_down(top, child_of, visit);
  }
  if (npcs_.state[slot_] != npcs_.seen_state[slot_]) actor_.note_change();
}

}  // namespace npcsim::sim
