// The reference's states and transitions, after SCXML's algorithm, on a plain set of active states. It takes only their
// shape from the table, and none of its answers.
#include <algorithm>

#include "sim/plain/world.hpp"

namespace npcsim::sim::test {

bool PlainWorld::is_within(StateId state, StateId outer) const {
  while (state != kNoState && state != outer) state = table_.state(state).parent;
  return state != kNoState;
}

std::vector<StateId> PlainWorld::children_of(StateId state) const {
  std::vector<StateId> children;
  for (StateId other = state; other < table_.state(state).end; ++other) {
    if (table_.state(other).parent == state) children.push_back(other);
  }
  return children;
}

// The selector's state, or its namesake in a machine that extends the selector's, if the NPC is in it.
std::optional<StateId> PlainWorld::selected_state(const PlainNpc& npc, StateId selector) const {
  if (selector == lang::kAnyState) return *npc.active.begin();
  std::size_t machine = table_.state(*npc.active.begin()).machine;
  while (machine != table_.state(selector).machine) {
    const auto base = table_.find_state(program_.scenario.settings[machine].extends.text);
    if (!base) return std::nullopt;
    machine = table_.state(*base).machine;
  }
  for (const StateId state : npc.active) {
    if (table_.state(state).path == table_.state(selector).path) return state;
  }
  return std::nullopt;
}

// In written order.
std::vector<StateId> PlainWorld::innermost_states(const PlainNpc& npc, StateId outer) const {
  std::vector<StateId> found;
  for (const StateId state : npc.active) {
    if (table_.state(state).initial == kNoState && (outer == kNoState || is_within(state, outer)))
      found.push_back(state);
  }
  return found;
}

// Children before their parents.
std::vector<StateId> PlainWorld::inside_out(const PlainNpc& npc, StateId state) const {
  std::vector<StateId> order;
  if (!npc.active.contains(state)) return order;
  for (const StateId child : children_of(state)) {
    for (const StateId inner : inside_out(npc, child)) order.push_back(inner);
  }
  order.push_back(state);
  return order;
}

// Adds `state`, and what it leads to on the way to `target`.
void PlainWorld::add_entered(const PlainNpc& npc, StateId state, StateId target, std::set<StateId>& entered) const {
  entered.insert(state);
  const std::vector<StateId> children = children_of(state);
  StateId chosen = table_.state(state).initial;
  if (program_.states[state].history && npc.last_child.contains(state)) chosen = npc.last_child.at(state);
  for (const StateId child : children) {
    if (is_within(target, child)) chosen = child;
  }
  for (const StateId child : children) {
    if (child == chosen || table_.state(state).parallel) add_entered(npc, child, target, entered);
  }
}

void PlainWorld::activate(PlainNpc& npc, const std::set<StateId>& entered) const {
  for (const StateId state : entered) {
    npc.active.insert(state);
    npc.entered_at[state] = shared_.tick * program_.tick_length;
  }
  npc.state = innermost_states(npc)[0];
}

void PlainWorld::think(PlainNpc& npc) {
  Turn turn{npc};
  while (fire_a_timer(turn)) {
    if (npc.despawned) return;
  }
  if (npc.next_think != shared_.tick) return;
  for (const StateId state : npc.active) {
    ask_for_claim(turn, state);
    run(turn, state, program_.states[state].think);
    if (npc.despawned) return;
  }
  choose(turn, fsm::Trigger::Next, kNoEvent);
  npc.next_think = shared_.tick + ticks_in(npc.values[lang::kThinkEveryColumn]);
}

bool PlainWorld::fire_a_timer(Turn& turn) {
  std::map<TransitionId, Tick>& timers = turn.npc.timers;
  if (std::ranges::count(timers, shared_.tick, &std::pair<const TransitionId, Tick>::second) == 0) return false;
  for (const StateId state : inside_out(turn.npc, *turn.npc.active.begin())) {
    for (const TransitionId id : table_.state(state).timers) {
      if (!timers.contains(id) || timers[id] != shared_.tick) continue;
      timers.erase(id);
      if (table_.transition(id).trigger == fsm::Trigger::Every) start_timer(turn, id);
      if (is_allowed(turn, id)) take(turn, {id});
      return true;
    }
  }
  return false;
}

bool PlainWorld::is_allowed(Turn& turn, TransitionId id) {
  const lang::Code& guard = program_.transitions[id].guard;
  return guard.empty() || run(turn, table_.transition(id).source, guard) != 0;
}

// Of one state's own list.
std::optional<TransitionId> PlainWorld::answer_of(Turn& turn, StateId state, fsm::Trigger trigger, EventId event) {
  std::vector<TransitionId> list;
  for (TransitionId id = 0; id < program_.transitions.size(); ++id) {
    const fsm::TransitionRow& row = table_.transition(id);
    if (row.source == state && row.trigger == trigger && row.event == event) list.push_back(id);
  }
  const bool is_scored =
      std::ranges::any_of(list, [&](TransitionId id) { return !program_.transitions[id].score.empty(); });
  std::optional<TransitionId> best;
  Fixed best_score = 0;
  for (const TransitionId id : list) {
    if (!is_allowed(turn, id)) continue;
    if (!is_scored) return id;
    const Fixed score = run(turn, state, program_.transitions[id].score);
    if (best && score <= best_score) continue;
    best = id;
    best_score = score;
  }
  return best;
}

void PlainWorld::choose(Turn& turn, fsm::Trigger trigger, EventId event) {
  std::map<StateId, std::optional<TransitionId>> answers;
  std::vector<TransitionId> picked;
  for (StateId state : innermost_states(turn.npc)) {
    for (; state != kNoState; state = table_.state(state).parent) {
      if (!answers.contains(state)) answers[state] = answer_of(turn, state, trigger, event);
      if (answers[state]) break;
    }
    if (state != kNoState && std::ranges::count(picked, answers[state]) == 0)
      picked.push_back(answers[state].value_or(0));
  }

  std::vector<TransitionId> kept;
  for (const TransitionId later : picked) {
    const std::set<StateId> leaves = states_left(turn.npc, later);
    std::vector<TransitionId> survivors;
    bool is_preempted = false;
    for (const TransitionId earlier : kept) {
      if (std::ranges::none_of(states_left(turn.npc, earlier), [&](StateId state) { return leaves.contains(state); })) {
        survivors.push_back(earlier);
      } else if (!is_within(table_.transition(later).source, table_.transition(earlier).source)) {
        is_preempted = true;
      }
    }
    survivors.push_back(later);
    if (!is_preempted) kept = survivors;
  }
  take(turn, kept);
}

// The outermost states that it leaves and enters afresh are those of these that are, or become, active.
std::vector<StateId> PlainWorld::domain_of(TransitionId id) const {
  const fsm::TransitionRow& row = table_.transition(id);
  if (row.target == kNoState) return {};
  StateId below = row.target;
  while (!is_within(row.source, table_.state(below).parent)) below = table_.state(below).parent;
  const StateId common = table_.state(below).parent;
  return table_.state(common).parallel && is_within(row.source, below) ? std::vector{below} : children_of(common);
}

std::set<StateId> PlainWorld::states_left(const PlainNpc& npc, TransitionId id) const {
  std::set<StateId> left;
  for (const StateId top : domain_of(id)) {
    for (const StateId state : inside_out(npc, top)) left.insert(state);
  }
  return left;
}

void PlainWorld::take(Turn& turn, const std::vector<TransitionId>& transitions) {
  PlainNpc& npc = turn.npc;
  std::set<StateId> left;
  std::map<TransitionId, StateId> from;
  for (const TransitionId id : transitions) {
    left.merge(states_left(npc, id));
    from[id] = innermost_states(npc, table_.transition(id).source)[0];
  }
  for (auto state = left.rbegin(); state != left.rend(); ++state) leave(turn, *state);
  for (const TransitionId id : transitions) {
    ++shared_.taken[id];
    run(turn, table_.transition(id).source, program_.transitions[id].action);
  }
  for (const StateId state : left) npc.claims.erase(state);

  std::set<StateId> entered;
  for (const TransitionId id : transitions) {
    const StateId target = table_.transition(id).target;
    for (const StateId top : domain_of(id)) {
      if (is_within(target, top) || table_.state(table_.state(top).parent).parallel)
        add_entered(npc, top, target, entered);
    }
  }
  std::erase_if(npc.active, [&](StateId state) { return left.contains(state); });
  activate(npc, entered);
  enter(turn, entered);
  for (const TransitionId id : transitions) {
    const StateId target = table_.transition(id).target;
    if (target == kNoState) continue;
    ++shared_.transition_count;
    transitions_.push_back({npc.id, turn.sender, from[id], innermost_states(npc, target)[0], id});
  }
}

void PlainWorld::leave(Turn& turn, StateId state) {
  run(turn, state, program_.states[state].exit);
  for (const TransitionId timer : table_.state(state).timers) turn.npc.timers.erase(timer);
  turn.npc.last_child[table_.state(state).parent] = state;
}

// They are active already.
void PlainWorld::enter(Turn& turn, const std::set<StateId>& states) {
  for (const StateId state : states) {
    ++shared_.entered[state];
    run(turn, state, program_.states[state].enter);
    ask_for_claim(turn, state);
    for (const TransitionId timer : table_.state(state).timers) start_timer(turn, timer);
  }
}

void PlainWorld::start_timer(Turn& turn, TransitionId id) {
  const Tick delay = ticks_in(run(turn, table_.transition(id).source, program_.transitions[id].delay));
  turn.npc.timers[id] = shared_.tick + delay;
}

}  // namespace npcsim::sim::test
