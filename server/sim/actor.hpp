// One NPC while its code runs, with the whole vocabulary. Code blocks and scripts both act through it.
// It reads others as they were when the tick began, writes only itself, and queues all else.
// A misuse, such as a nil NPC's place or a change made by an observer, throws InputError.
#pragma once

#include <cstdint>
#include <string>

#include "core/function_ref.hpp"
#include "core/value.hpp"
#include "lang/tree.hpp"
#include "program/program.hpp"

namespace npcsim::sim {

struct Engine;
struct Worker;

// Where an NPC is stored; good for one call only. Ids last.
using Slot = std::int32_t;
inline constexpr Slot kNil = -1;

// Decides on a candidate. It must change nothing, since how often and in what order it runs is not defined.
using Filter = FunctionRef<bool(Slot)>;

class Actor {
 public:
  // `self` is nil for an observer that speaks of the whole world.
  Actor(Engine& engine, Worker& worker, Slot self) : engine_(engine), worker_(worker), self_(self) {}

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
  Slot nearest_visible(StateId selector, Fixed radius, Filter filter = {});
  std::uint32_t count(StateId selector, Fixed radius, Filter filter = {});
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

 private:
  friend class Interpreter;
  friend class Behaviour;

  Slot own() const;
  Slot own_to_change() const;
  bool passes(Filter filter, Slot candidate);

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
