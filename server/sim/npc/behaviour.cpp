#include "sim/npc/behaviour.hpp"

#include <algorithm>

#include "core/hash.hpp"
#include "sim/npc/interpreter.hpp"

namespace npcsim::sim {

void Behaviour::set_starting_value(std::uint32_t column) {
  const program::ValueColumn& about = engine_.machine_of(npcs_.state[slot_]).columns[column];
  const lang::Code& code = about.starting_value;
  if (code.empty()) return;
  std::int64_t bits = evaluate(program_.table().root(program_.table().state(npcs_.state[slot_]).machine), code);
  if (about.type == Type::Npc) bits = npc_bits(actor_.id_of(static_cast<Slot>(bits)));
  if (!about.admits(bits)) throw InputError(code.source.where, "this " + about.why_not(bits));
  set_value(column, bits);
}

void Behaviour::set_value(std::uint32_t column, std::int64_t bits) {
  actor_.write(column, bits);
  if (column == lang::kThinkEveryColumn) npcs_.pause[slot_] = program_.ticks_in(bits);
}

void Behaviour::start(StateId target, const lang::Code& action) {
  run(target, action);
  if (has_regions()) {
    const StateId root = program_.table().root(program_.table().state(target).machine);
    worker_.states.clear();
    occupy({root, program_.table().state(root).end}, target);
    for (const StateId state : worker_.states) enter(state);
    find_next_timer();
  } else {
    descend(0, target);
  }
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
  actor_.thinking_ = true;
  if (has_regions()) {
    think_in_regions();
    return;
  }
  const StateId state = npcs_.state[slot_];
  run_thinkers(state);
  if (!end_think()) return;
  if (const TransitionId first = program_.table().state(state).first_next; first != kNoTransition) {
    take(pick(first, kNoEvent));
  }
}

bool Behaviour::end_think() {
  actor_.thinking_ = false;
  if (halted()) return false;
  if (actor_.chosen_state_ == kNoState) return true;
  receive({.sender = kNoNpc, .target = actor_.chosen_state_});
  return false;
}

void Behaviour::run_thinkers(StateId innermost) {
  for (const StateId state : engine_.plans[innermost].thinkers) {
    if (halted()) return;
    const program::StateCode& code = program_.states[state];
    if (!code.claim.empty()) claim(state);
    run(state, code.think);
    if (code.think_function) call_think_function(state);
  }
}

void Behaviour::call_think_function(StateId state) {
  actor_.running_state_ = state;
  try {
    Interpreter::call(actor_, program_.states[state].think_function.value_or(0), {});
  } catch (const InputError& error) {
    const Diagnostic& cause = error.diagnostics().front();
    throw InputError(cause.where.file ? cause.where : program_.states[state].where, cause.message);
  }
}

// Asks again, unless it holds one already.
void Behaviour::claim(StateId state) {
  const std::uint32_t number = program_.states[state].enclosing_claim.value_or(0);
  if (actor_.read_claim(slot_, number, program::ClaimPart::Held) != kNilBits) return;
  actor_.ask_for(number, static_cast<Slot>(evaluate(state, program_.states[state].claim)));
  if (actor_.thinking_ && watched()) actor_.remark_on_wait(state, number);
}

void Behaviour::receive(const Event& event) {
  actor_.sender_ = event.sender;
  actor_.event_value_ = event.value;
  if (event.target != kNoState) {
    go_to_state(event.target);
  } else if (has_regions()) {
    answer_in_regions(event.event);
  } else if (const TransitionId first = program_.table().answer(npcs_.state[slot_], event.event);
             first != kNoTransition) {
    take(pick(first, event.event));
  } else {
    note_unanswered(event.event);
  }
}

// A script's change of state leaves as little as it can.
void Behaviour::go_to_state(StateId target) {
  const fsm::Table& table = program_.table();
  StateId kept = table.state(target).parent;
  while (!is_active(kept)) kept = table.state(kept).parent;
  if (has_regions()) {
    const StateId source = table.state(kept).parallel ? target : kept;
    take_alone({kNoTransition, source, target, table.left_by(source, kept, target)});
  } else {
    change_state(kept, target, kNoTransition);
  }
}

void Behaviour::note_unanswered(EventId event) {
  if (watched()) worker_.log.remarks.push_back({id(), npcs_.state[slot_], event, actor_.sender_});
}

// The innermost state's timers come first, each state's as written.
bool Behaviour::fire_a_timer() {
  if (has_regions()) return fire_a_timer_in_regions();
  for (StateId state = npcs_.state[slot_]; state != kNoState; state = program_.table().state(state).parent) {
    if (const std::optional<std::size_t> number = due_timer(state)) {
      fire(state, *number);
      return true;
    }
  }
  return false;
}

std::optional<std::size_t> Behaviour::due_timer(StateId state) {
  for (std::size_t number = 0; number < program_.table().state(state).timers.size(); ++number) {
    if (timer(state, number) == engine_.tick) return number;
  }
  return std::nullopt;
}

void Behaviour::fire(StateId state, std::size_t number) {
  const TransitionId transition = program_.table().state(state).timers[number];
  const fsm::TransitionRow& row = program_.table().transition(transition);
  timer(state, number) = kNever;
  if (row.trigger == fsm::Trigger::Every) start_timer(state, number);
  if (!allows(transition, kNoEvent)) return;
  has_regions() ? take_alone({transition, state, row.target, row.left}) : take(transition);
}

void Behaviour::start_timer(StateId state, std::size_t number) {
  const lang::Code& delay = program_.transitions[program_.table().state(state).timers[number]].delay;
  timer(state, number) = engine_.tick + program_.ticks_in(evaluate(state, delay));
}

void Behaviour::find_next_timer() {
  if (npcs_.timers.empty()) return;
  Tick next = kNever;
  for (std::size_t timer = 0; timer < npcs_.timers.width(slot_); ++timer) {
    next = std::min(next, npcs_.timers.at(slot_, timer));
  }
  npcs_.next_timer[slot_] = next;
}

TransitionId Behaviour::pick(TransitionId first, EventId event, std::vector<StateId>* asked, StateId innermost) {
  StateId asking = innermost;
  for (TransitionId each = first; each != kNoTransition;) {
    const fsm::TransitionRow& row = program_.table().transition(each);
    if (asked != nullptr && std::exchange(asking, row.source) != row.source) {
      if (std::ranges::count(*asked, row.source) > 0) break;
      asked->push_back(row.source);
    }
    if (program_.transitions[each].is_scored) {
      if (const TransitionId best = pick_by_score(each, event); best != kNoTransition) return best;
    } else if (allows(each, event)) {
      return each;
    } else {
      each = row.otherwise;
    }
  }
  return kNoTransition;
}

// Goes through one state's list, and leaves `next` at its parents'.
TransitionId Behaviour::pick_by_score(TransitionId& next, EventId event) {
  const fsm::Table& table = program_.table();
  const StateId source = table.transition(next).source;
  TransitionId best = kNoTransition;
  Fixed best_score = 0;
  std::vector<Remark> contenders;
  for (; next != kNoTransition && table.transition(next).source == source; next = table.transition(next).otherwise) {
    if (!allows(next, event)) continue;
    std::vector<NamedValue>* seen = nullptr;
    if (watched()) seen = &contenders.emplace_back(Remark{id(), shown_state(source), event, actor_.sender_, next}).seen;
    const lang::Code& code = program_.transitions[next].score;
    const Fixed score = code.empty() ? 0 : evaluate(source, code, seen);
    if (seen != nullptr) seen->insert(seen->begin(), {"score", Value::number(score)});
    if (best == kNoTransition || score > best_score) std::tie(best, best_score) = std::pair(next, score);
  }
  for (Remark& remark : contenders) {
    if (remark.transition == best) continue;
    remark.is_outscored = true;
    remark.seen.insert(remark.seen.begin() + 1, {"best score", Value::number(best_score)});
    worker_.log.remarks.push_back(std::move(remark));
  }
  return best;
}

bool Behaviour::allows(TransitionId transition, EventId event) {
  const lang::Code& guard = program_.transitions[transition].guard;
  if (guard.empty()) return true;
  const StateId source = program_.table().transition(transition).source;
  if (!watched()) return evaluate(source, guard) != 0;
  Remark remark{id(), shown_state(source), event, actor_.sender_, transition};
  if (evaluate(source, guard, &remark.seen) != 0) return true;
  worker_.log.remarks.push_back(std::move(remark));
  return false;
}

void Behaviour::take(TransitionId transition) {
  if (transition == kNoTransition) return;
  const fsm::TransitionRow& row = program_.table().transition(transition);
  if (row.target == kNoState) {
    worker_.taken.add(transition);
    run(row.source, program_.transitions[transition].action);
    if (engine_.options.log_transitions) worker_.log.actions.push_back({id(), transition});
  } else {
    change_state(row.kept, row.target, transition);
  }
}

void Behaviour::change_state(StateId kept, StateId target, TransitionId transition) {
  const fsm::Table& table = program_.table();
  const StateId from = npcs_.state[slot_];
  for (StateId state = from; state != kept; state = table.state(state).parent) leave(state);
  if (transition != kNoTransition) {
    worker_.taken.add(transition);
    run(table.transition(transition).source, program_.transitions[transition].action);
  }
  if (npcs_.has_claims) {
    for (StateId state = from; state != kept; state = table.state(state).parent) end_claim(state);
  }
  descend(engine_.plans[kept].path.size(), target);
  if (npcs_.state[slot_] != from) actor_.note_change();
  note_transition(from, npcs_.state[slot_], transition);
}

void Behaviour::note_transition(StateId from, StateId to, TransitionId transition) {
  ++worker_.transition_count;
  if (engine_.options.log_transitions) worker_.log.transitions.push_back({id(), actor_.sender_, from, to, transition});
}

void Behaviour::leave(StateId state) {
  const fsm::StateRow& row = program_.table().state(state);
  run(state, program_.states[state].exit);
  for (std::size_t number = 0; number < row.timers.size(); ++number) timer(state, number) = kNever;
  if (const auto& history = program_.states[row.parent].history) npcs_.histories.at(slot_, *history) = state;
}

// After the transition's `do`, which is written in the state and so may read what it has claimed.
void Behaviour::end_claim(StateId state) {
  const program::StateCode& code = program_.states[state];
  if (!code.claim.empty()) actor_.ask_for(code.enclosing_claim.value_or(0), kNil);
}

StateId Behaviour::child_to_enter(StateId state) const {
  const auto& history = program_.states[state].history;
  const StateId remembered = history ? npcs_.histories.at(slot_, *history) : kNoState;
  return remembered != kNoState ? remembered : program_.table().state(state).initial;
}

// Enters the states on the path to `target` from that depth on, and then its children. The NPC is already in the
// innermost of them while their blocks run.
void Behaviour::descend(std::size_t depth, StateId target) {
  while (program_.table().state(target).initial != kNoState) target = child_to_enter(target);
  npcs_.state[slot_] = target;
  actor_.write(lang::kEnteredColumn, actor_.time());
  const std::vector<StateId>& path = engine_.plans[target].path;
  for (; depth < path.size(); ++depth) enter(path[depth]);
  find_next_timer();
}

void Behaviour::enter(StateId state) {
  worker_.entered.add(state);
  run(state, program_.states[state].enter);
  if (!program_.states[state].claim.empty()) claim(state);
  for (std::size_t number = 0; number < program_.table().state(state).timers.size(); ++number)
    start_timer(state, number);
}

std::int64_t Behaviour::evaluate(StateId state, const lang::Code& code, std::vector<NamedValue>* seen) {
  actor_.running_state_ = state;
  return Interpreter::run(actor_, code, seen);
}

// It stays in the states that it has got to, and lets go of its claims so that others are not kept waiting.
void Behaviour::halt_for_good(const Diagnostic& cause) {
  const RunError error(cause.where, cause.message, engine_.tick, id(), engine_.name_states(slot_));
  worker_.log.halted.push_back({id(), error.what()});
  npcs_.next_think[slot_] = kNever;
  npcs_.pause[slot_] = program_.ticks_in(npcs_.values.at(slot_, lang::kThinkEveryColumn));
  for (std::size_t number = 0; number < machine().timers; ++number) npcs_.timers.at(slot_, number) = kNever;
  find_next_timer();
  Actor own(engine_, worker_, slot_);  // a query may have left `actor_` as another NPC
  for (std::uint32_t claim = 0; claim < machine().claims; ++claim) own.ask_for(claim, kNil);
  own.stop();
  own.note_change();
}

void Behaviour::fail(Diagnostic cause) {
  if (engine_.options.halts_failing_npcs) return halt_for_good(cause);
  npcs_.flags[slot_] |= kHalted;
  ++worker_.failure_count;
  if (!worker_.failure || id() < worker_.failure->npc)
    worker_.failure = {id(), engine_.name_states(slot_), std::move(cause)};
}

}  // namespace npcsim::sim
