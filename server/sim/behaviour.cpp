#include "sim/behaviour.hpp"

#include <algorithm>

#include "core/hash.hpp"
#include "sim/interpreter.hpp"

namespace npcsim::sim {

void Behaviour::set_starting_value(std::uint32_t column, NpcId parent) {
  const lang::Code& code = engine_.machine_of(npcs_.state[slot_]).starting_values[column];
  if (code.empty()) return;
  actor_.sender_ = parent;
  const Value value = Interpreter::value_of(actor_, code.type(), Interpreter::run(actor_, code));
  if (column < lang::kEnteredColumn && value.bits < 0) throw InputError(code.source.where, "this cannot be negative");
  actor_.write(column, value.bits);
  if (column == lang::kThinkEveryColumn) npcs_.pause[slot_] = program_.ticks_in(value.bits);
}

void Behaviour::start(StateId target, const lang::Code& action, NpcId parent) {
  actor_.sender_ = parent;
  run(action);
  descend(0, target);
  const std::uint64_t bits = draw_bits(engine_.options.seed, Stream::FirstThink, id(), engine_.tick, 0);
  npcs_.next_think[slot_] = engine_.tick + 1 + static_cast<Tick>(draw_below(bits, npcs_.pause[slot_]));
}

void Behaviour::wake() {
  if (!npcs_.timers.empty()) {
    while (npcs_.next_timer[slot_] == engine_.tick && !halted() && fire_a_timer()) find_next_timer();
  }
  if (npcs_.next_think[slot_] != engine_.tick) return;
  think();
  npcs_.next_think[slot_] = engine_.tick + npcs_.pause[slot_];
}

void Behaviour::think() {
  const StateId state = npcs_.state[slot_];
  actor_.thinking_ = true;
  for (const program::StateCode* thinker : engine_.plans[state].thinkers) {
    if (halted()) return;
    run(thinker->think);
    if (thinker->think_function) call_think_function(*thinker);
  }
  actor_.thinking_ = false;
  if (halted()) return;
  if (actor_.chosen_state_ != kNoState) {
    receive({.sender = kNoNpc, .target = actor_.chosen_state_});
  } else {
    choose(program_.table().state(state).first_next, kNoEvent);
  }
}

void Behaviour::call_think_function(const program::StateCode& state) {
  try {
    Interpreter::call(actor_, state.think_function.value_or(0), {});
  } catch (const InputError& error) {
    const Diagnostic& cause = error.diagnostics().front();
    throw InputError(cause.where.file ? cause.where : state.where, cause.message);
  }
}

void Behaviour::receive(const Event& event) {
  const fsm::Table& table = program_.table();
  const StateId state = npcs_.state[slot_];
  actor_.sender_ = event.sender;
  actor_.event_value_ = event.value;
  if (event.target != kNoState) {
    StateId kept = table.state(event.target).parent;
    while (!table.holds(kept, state)) kept = table.state(kept).parent;
    change_state(kept, event.target, kNoTransition);
    return;
  }
  const TransitionId first = table.answer(state, event.event);
  if (first == kNoTransition && watched()) worker_.log.remarks.push_back({id(), state, event.event, event.sender});
  choose(first, event.event);
}

// The innermost state's timers come first, each state's as written.
bool Behaviour::fire_a_timer() {
  const fsm::Table& table = program_.table();
  for (StateId state = npcs_.state[slot_]; state != kNoState; state = table.state(state).parent) {
    const std::vector<TransitionId>& timers = table.state(state).timers;
    for (std::size_t number = 0; number < timers.size(); ++number) {
      if (timer(state, number) != engine_.tick) continue;
      timer(state, number) = kNever;
      if (table.transition(timers[number]).trigger == fsm::Trigger::Every) start_timer(state, number);
      if (allows(timers[number], kNoEvent)) take(timers[number]);
      return true;
    }
  }
  return false;
}

void Behaviour::start_timer(StateId state, std::size_t number) {
  const lang::Code& delay = program_.transitions[program_.table().state(state).timers[number]].delay;
  timer(state, number) = engine_.tick + program_.ticks_in(Interpreter::run(actor_, delay));
}

void Behaviour::find_next_timer() {
  if (npcs_.timers.empty()) return;
  Tick next = kNever;
  for (const Column<Tick>& timers : npcs_.timers) next = std::min(next, timers[slot_]);
  npcs_.next_timer[slot_] = next;
}

void Behaviour::choose(TransitionId first, EventId event) {
  for (TransitionId each = first; each != kNoTransition; each = program_.table().transition(each).otherwise) {
    if (allows(each, event)) {
      take(each);
      return;
    }
  }
}

bool Behaviour::allows(TransitionId transition, EventId event) {
  const lang::Code& guard = program_.transitions[transition].guard;
  if (guard.empty()) return true;
  if (!watched()) return Interpreter::run(actor_, guard) != 0;
  Remark remark{id(), npcs_.state[slot_], event, actor_.sender_, transition};
  if (Interpreter::run(actor_, guard, &remark.seen) != 0) return true;
  worker_.log.remarks.push_back(std::move(remark));
  return false;
}

void Behaviour::take(TransitionId transition) {
  const fsm::TransitionRow& row = program_.table().transition(transition);
  worker_.taken.add(transition);
  if (row.target == kNoState) {
    run(program_.transitions[transition].action);
    if (engine_.options.log_transitions) worker_.log.actions.push_back({id(), transition});
  } else {
    change_state(row.kept, row.target, transition);
  }
}

void Behaviour::change_state(StateId kept, StateId target, TransitionId transition) {
  const StateId from = npcs_.state[slot_];
  leave(kept);
  if (transition != kNoTransition) run(program_.transitions[transition].action);
  descend(engine_.plans[kept].path.size(), target);
  if (npcs_.state[slot_] != from) actor_.note_change();
  ++worker_.transition_count;
  if (engine_.options.log_transitions)
    worker_.log.transitions.push_back({id(), actor_.sender_, from, npcs_.state[slot_], transition});
}

void Behaviour::leave(StateId kept) {
  for (StateId state = npcs_.state[slot_]; state != kept;) {
    const fsm::StateRow& row = program_.table().state(state);
    run(program_.states[state].exit);
    for (std::size_t number = 0; number < row.timers.size(); ++number) timer(state, number) = kNever;
    if (const auto& history = program_.states[row.parent].history) npcs_.histories[*history][slot_] = state;
    state = row.parent;
  }
}

// Enters the states on the path to `target` from that depth on, and then its children. The NPC is already in the
// innermost of them while their blocks run.
void Behaviour::descend(std::size_t depth, StateId target) {
  const fsm::Table& table = program_.table();
  while (table.state(target).initial != kNoState) {
    const auto& history = program_.states[target].history;
    const StateId remembered = history ? npcs_.histories[*history][slot_] : kNoState;
    target = remembered != kNoState ? remembered : table.state(target).initial;
  }
  npcs_.state[slot_] = target;
  actor_.write(lang::kEnteredColumn, actor_.time());
  const std::vector<StateId>& path = engine_.plans[target].path;
  for (; depth < path.size(); ++depth) enter(path[depth]);
  find_next_timer();
}

void Behaviour::enter(StateId state) {
  worker_.entered.add(state);
  run(program_.states[state].enter);
  for (std::size_t number = 0; number < program_.table().state(state).timers.size(); ++number)
    start_timer(state, number);
}

void Behaviour::run(const lang::Code& code) {
  if (!code.empty()) Interpreter::run(actor_, code);
}

void Behaviour::fail(Diagnostic cause) {
  npcs_.flags[slot_] |= kHalted;
  ++worker_.failure_count;
  if (!worker_.failure || id() < worker_.failure->npc) worker_.failure = {id(), npcs_.state[slot_], std::move(cause)};
}

}  // namespace npcsim::sim
