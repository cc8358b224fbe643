// One NPC while its code runs, with the whole vocabulary. Code blocks and scripts both act through it.
// It reads others as they were when the tick began, writes only itself, and queues all else.
// A misuse, such as a nil NPC's place or a change made by an observer, throws InputError.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "core/value.hpp"
#include "lang/tree.hpp"
#include "program/program.hpp"
#include "sim/slot.hpp"

namespace npcsim::sim {

struct Engine;
struct Worker;

class Actor {
 public:
  Actor(Engine& engine, Worker& worker, Slot self) : engine_(engine), worker_(worker), self_(self) {}
  // It can change nothing. `self` is nil if it speaks of the whole world.
  static Actor observer(Engine& engine, Worker& worker, Slot self) {
    Actor actor(engine, worker, self);
    actor.observing_ = true;
    return actor;
  }

  const program::Program& program() const;
  Slot self() const { return self_; }
  Slot sender() const;
  Fixed event_value() const { return event_value_; }
  Tick tick() const;
  Micros time() const;
  bool observing() const { return observing_; }  // in an expectation, a metric or a filter

  Slot find(NpcId id) const;
  NpcId id_of(Slot npc) const;  // kNoNpc for nil
  Point place_of(Slot npc) const;
  StateId state_of(Slot npc) const;
  bool controlled(Slot npc) const;
  // Value::bits of a column that its machine has; see lang::kSpeedColumn and Symbols::vars.
  std::int64_t read(Slot npc, std::uint32_t column) const;
  void write(std::uint32_t column, std::int64_t bits);
  std::int64_t read_world(std::uint32_t variable) const;
  void set_world(std::uint32_t variable, std::int64_t bits);
  void add_to_world(std::uint32_t variable, std::int64_t amount);

  // Selectors are states or lang::kAnyState; lang::kNoRadius is no limit; lang::kNowhere is a nil NPC's place.
  Slot nearest(StateId selector, Fixed radius, Filter filter = {});
  Slot nearest_to(Slot npc);  // of any machine, the asker included
  Slot nearest_visible(StateId selector, Fixed radius, Filter filter = {});
  std::uint32_t count(StateId selector, Fixed radius, Filter filter = {});
  std::uint32_t total(StateId selector) const;  // the asker included, if there is one
  bool is(Slot npc, StateId selector) const;
  Fixed distance(Point place) const;
  bool sees(Point place) const;
  bool moving() const;
  bool arrived() const;

  std::uint64_t random_bits();
  Fixed random() { return static_cast<Fixed>(random_bits() >> (64 - kFractionBits)); }
  bool chance(Fixed probability) { return random() < probability; }

  bool go_to(Point place);
  bool flee(Point threat);
  bool wander(Fixed radius);
  void stop();

  // kNoEvent stands for any event that Program::usage does not know, which nothing answers.
  void send(Slot receiver, EventId event, Fixed value);
  void broadcast(StateId selector, Fixed radius, EventId event, Fixed value, Filter filter = {});
  // A script's transition, to a state of that NPC's own machine: for oneself when this think ends, if it is a
  // think, and otherwise in Deliver.
  void change_state(Slot npc, StateId target);

  void spawn(StateId state, Point place);
  void despawn();
  void block();
  void unblock();
  void print(std::string text);
  // Its code is about to fail after using up a whole budget. A crowd would take minutes to do the same, one by one,
  // so the run stops with this phase.
  void note_runaway();

 private:
  friend class Interpreter;
  friend class Behaviour;

  class GuardedFilter;

  // While it lives, the actor can change nothing.
  class Observing {
   public:
    explicit Observing(Actor& actor) : actor_(actor), before_(std::exchange(actor.observing_, true)) {}
    Observing(const Observing&) = delete;
    Observing& operator=(const Observing&) = delete;
    ~Observing() { actor_.observing_ = before_; }

   private:
    Actor& actor_;
    bool before_;
  };

  [[noreturn]] static void refuse_nil();
  [[noreturn]] static void refuse(const char* reason);
  static Slot existing(Slot npc) {
    if (npc == kNil) refuse_nil();
    return npc;
  }
  Slot own() const {
    if (self_ == kNil) refuse("this needs an NPC to run as, and there is none here");
    return self_;
  }
  Slot own_to_change() const {
    if (observing_) refuse("an expectation, a metric or a 'where' only observes, and this would change the run");
    return own();
  }

  void note_change();
  bool begin_move();
  bool refuse_move(std::string_view function, std::string_view parameter, Value argument);
  bool may_send(EventId event);
  void queue(Slot receiver, EventId event, StateId target, Fixed value);
  void for_each(StateId selector, Fixed radius, Filter filter, FunctionRef<void(Slot)> visit);

  Engine& engine_;
  Worker& worker_;
  Slot self_;
  NpcId sender_ = kNoNpc;
  Fixed event_value_ = 0;
  bool observing_ = false;
  bool thinking_ = false;
  StateId chosen_state_ = kNoState;
};

}  // namespace npcsim::sim
