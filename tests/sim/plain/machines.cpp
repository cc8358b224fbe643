// The reference's states and transitions. It takes only their shape from the table, and none of its answers.
#include <algorithm>

#include "sim/plain/world.hpp"

namespace npcsim::sim::test {

// From the machine down.
std::vector<StateId> PlainWorld::path_to(StateId state) const {
  std::vector<StateId> path;
  for (; state != kNoState; state = table_.state(state).parent) path.insert(path.begin(), state);
  return path;
}

bool PlainWorld::is_within(StateId state, StateId selector) const {
  while (state != kNoState && state != selector) state = table_.state(state).parent;
  return state != kNoState || selector == lang::kAnyState;
}

StateId PlainWorld::innermost(const PlainNpc& npc, StateId state) const {
  if (table_.state(state).initial == kNoState) return state;
  const auto last = npc.last_child.find(state);
  const bool resumes = program_.states[state].history && last != npc.last_child.end();
  return innermost(npc, resumes ? last->second : table_.state(state).initial);
}

// The state's own as written, then its parents'.
std::vector<TransitionId> PlainWorld::transitions_in_reach(StateId state) const {
  std::vector<TransitionId> found;
  for (; state != kNoState; state = table_.state(state).parent) {
    for (TransitionId id = 0; id < program_.transitions.size(); ++id) {
      if (table_.transition(id).source == state) found.push_back(id);
    }
  }
  return found;
}

void PlainWorld::think(PlainNpc& npc) {
  Turn turn{npc};
  while (fire_a_timer(turn)) {
    if (npc.despawned) return;
  }
  if (npc.next_think != shared_.tick) return;
  for (const StateId state : path_to(npc.state)) {
    run(turn, program_.states[state].think);
    if (npc.despawned) return;
  }
  choose(turn, fsm::Trigger::Next, kNoEvent);
  npc.next_think = shared_.tick + ticks_in(npc.values[lang::kThinkEveryColumn]);
}

bool PlainWorld::fire_a_timer(Turn& turn) {
  std::map<TransitionId, Tick>& timers = turn.npc.timers;
  if (timers.empty()) return false;
  for (const TransitionId id : transitions_in_reach(turn.npc.state)) {
    if (!timers.contains(id) || timers[id] != shared_.tick) continue;
    timers.erase(id);
    if (table_.transition(id).trigger == fsm::Trigger::Every) start_timer(turn, id);
    take_if_allowed(turn, id);
    return true;
  }
  return false;
}

void PlainWorld::choose(Turn& turn, fsm::Trigger trigger, EventId event) {
  for (const TransitionId id : transitions_in_reach(turn.npc.state)) {
    const fsm::TransitionRow& row = table_.transition(id);
    if (row.trigger == trigger && row.event == event && take_if_allowed(turn, id)) return;
  }
}

bool PlainWorld::take_if_allowed(Turn& turn, TransitionId id) {
  const program::TransitionCode& code = program_.transitions[id];
  const fsm::TransitionRow& row = table_.transition(id);
  if (!code.guard.empty() && run(turn, code.guard) == 0) return false;
  ++shared_.taken[id];
  if (row.target == kNoState) {
    run(turn, code.action);
    return true;
  }
  const StateId from = turn.npc.state;
  std::vector<StateId> active = path_to(from);
  const auto stays = [&](StateId state) {
    return state != row.target && is_within(row.source, state) && is_within(row.target, state);
  };
  for (; !stays(active.back()); active.pop_back()) leave(turn, active.back());
  run(turn, code.action);
  enter(turn, row.target, active.size());
  ++shared_.transition_count;
  transitions_.push_back({turn.npc.id, turn.sender, from, turn.npc.state, id});
  return true;
}

void PlainWorld::leave(Turn& turn, StateId state) {
  run(turn, program_.states[state].exit);
  for (const TransitionId timer : table_.state(state).timers) turn.npc.timers.erase(timer);
  turn.npc.last_child[table_.state(state).parent] = state;
}

// The first `depth` states on the way to `target` are active already.
void PlainWorld::enter(Turn& turn, StateId target, std::size_t depth) {
  turn.npc.state = innermost(turn.npc, target);
  turn.npc.values[lang::kEnteredColumn] = shared_.tick * program_.tick_length;
  const std::vector<StateId> path = path_to(turn.npc.state);
  for (const StateId state : std::span(path).subspan(depth)) {
    ++shared_.entered[state];
    run(turn, program_.states[state].enter);
    for (const TransitionId timer : table_.state(state).timers) start_timer(turn, timer);
  }
}

void PlainWorld::start_timer(Turn& turn, TransitionId id) {
  const Tick delay = ticks_in(run(turn, program_.transitions[id].delay));
  turn.npc.timers[id] = shared_.tick + delay;
}

}  // namespace npcsim::sim::test
