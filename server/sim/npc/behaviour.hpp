// One NPC's state machine at work: thinking, answering events, timers and transitions.
#pragma once

#include <array>
#include <span>

#include "sim/engine/engine.hpp"
#include "sim/npc/actor.hpp"

namespace npcsim::sim {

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
    if (npcs_.has(slot_, kHalted) || (engine_.may_have_halted && npcs_.next_think[slot_] == kNever)) return;
    if (worker_.failure_count > kFailuresEndingAPhase && worker_.failure && id() > worker_.failure->npc) return;
    try {
      step(*this);
    } catch (const InputError& error) {
      fail(error.diagnostics().front());
    }
  }

  // Who spawned it, and with what value, for its starting values and its first blocks.
  void set_origin(NpcId parent, Fixed value) {
    actor_.sender_ = parent;
    actor_.event_value_ = value;
  }
  void set_starting_value(std::uint32_t column);
  void set_value(std::uint32_t column, std::int64_t bits);
  // Enters its machine, on the way down to `target`, and schedules its first think.
  void start(StateId target, const lang::Code& action);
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
    return npcs_.timers.at(slot_, program_.states[state].first_timer + number);
  }
  const program::MachineCode& machine() const { return engine_.machine_of(npcs_.state[slot_]); }
  bool has_regions() const { return engine_.plans[npcs_.state[slot_]].has_regions; }
  // `state` is the one whose code it is.
  std::int64_t evaluate(StateId state, const lang::Code& code, std::vector<NamedValue>* seen = nullptr);
  void run(StateId state, const lang::Code& code) {
    if (!code.empty()) evaluate(state, code);
  }
  void fail(Diagnostic cause);
  void halt_for_good(const Diagnostic& cause);

  void think();
  // Whether `next` is still to be tried.
  bool end_think();
  void run_thinkers(StateId innermost);
  void call_think_function(StateId state);
  void claim(StateId state);
  bool fire_a_timer();
  std::optional<std::size_t> due_timer(StateId state);
  void fire(StateId state, std::size_t number);
  void go_to_state(StateId target);
  void note_unanswered(EventId event);
  // The transition to take, of those from `first` on. States in `asked` are not asked again, and others join it,
  // except for `innermost`, which no other region shares.
  TransitionId pick(TransitionId first, EventId event, std::vector<StateId>* asked = nullptr,
                    StateId innermost = kNoState);
  TransitionId pick_by_score(TransitionId& next, EventId event);
  bool allows(TransitionId transition, EventId event);
  void take(TransitionId transition);
  void change_state(StateId kept, StateId target, TransitionId transition);
  void note_transition(StateId from, StateId to, TransitionId transition);
  void leave(StateId state);
  void end_claim(StateId state);
  StateId child_to_enter(StateId state) const;
  void descend(std::size_t depth, StateId target);
  void enter(StateId state);

  // behaviour_regions.cpp
  StateId innermost_in(std::uint32_t region) const;
  // For a remark on a transition of `source`.
  StateId shown_state(StateId source) const { return innermost_in(program_.table().state(source).region); }
  bool is_active(StateId state) const;
  // The innermost state of each active region, in written order. It lies in `room`.
  using RegionRoom = std::array<StateId, program::kMaxRegions>;
  std::span<const StateId> list_innermost(RegionRoom& room) const;
  void think_in_regions();
  void answer_in_regions(EventId event);
  bool fire_a_timer_in_regions();
  void choose_in_regions(std::span<const StateId> innermost, EventId event, bool is_next);
  void add_step(TransitionId transition);
  void take_alone(const Step& step);
  void take_steps();
  std::pair<std::uint32_t, std::uint32_t> regions_of(fsm::StateRange states) const;
  // Calls it for the active states among `left`, in the order in which they are left.
  template <void (Behaviour::*kVisit)(StateId)>
  void visit_active(fsm::StateRange left);
  void occupy(fsm::StateRange left, StateId target);

  Engine& engine_;
  const program::Program& program_;
  NpcStore& npcs_;
  Worker& worker_;
  Slot slot_;
  Actor actor_;
};

}  // namespace npcsim::sim
