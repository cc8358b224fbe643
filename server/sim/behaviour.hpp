// One NPC's state machine at work: thinking, answering events, timers and transitions.
#pragma once

#include "sim/actor.hpp"
#include "sim/engine.hpp"

namespace npcsim::sim {

// After this many failures in one phase the run stops there, rather than finish the tick for everyone.
inline constexpr std::uint32_t kFailuresEndingAPhase = 1000;

class Behaviour {
 public:
  Behaviour(Engine& engine, Worker& worker, Slot slot)
      : engine_(engine),
        program_(*engine.program),
        npcs_(engine.npcs),
        worker_(worker),
        slot_(slot),
        actor_(engine, worker, slot) {}

  // Runs `step` unless the NPC is halted. An error in its code halts it, and is kept by the worker.
  template <class Step>
  void attempt(Step step) {
    if (npcs_.has(slot_, kHalted)) return;
    if (worker_.failure_count > kFailuresEndingAPhase && worker_.failure && id() > worker_.failure->npc) return;
    try {
      step(*this);
    } catch (const InputError& error) {
      fail(error.diagnostics().front());
    }
  }

  void set_starting_value(std::uint32_t column, NpcId parent);
  // Enters its machine, on the way down to `target`, and schedules its first think.
  void start(StateId target, const lang::Code& action, NpcId parent);
  // Whichever of its timers and its think are due.
  void wake();
  void receive(const Event& event);
  void start_timer(StateId state, std::size_t number);
  void find_next_timer();

 private:
  NpcId id() const { return npcs_.id[slot_]; }
  bool watched() const { return engine_.watches(id()); }
  bool halted() const { return npcs_.has(slot_, kHalted); }
  Tick& timer(StateId state, std::size_t number) {
    return npcs_.timers[program_.states[state].first_timer + number][slot_];
  }
  void run(const lang::Code& code);
  void fail(Diagnostic cause);

  void think();
  void call_think_function(const program::StateCode& state);
  bool fire_a_timer();
  void choose(TransitionId first, EventId event);
  bool allows(TransitionId transition, EventId event);
  void take(TransitionId transition);
  void change_state(StateId kept, StateId target, TransitionId transition);
  void leave(StateId kept);
  void descend(std::size_t depth, StateId target);
  void enter(StateId state);

  Engine& engine_;
  const program::Program& program_;
  NpcStore& npcs_;
  Worker& worker_;
  Slot slot_;
  Actor actor_;
};

}  // namespace npcsim::sim
