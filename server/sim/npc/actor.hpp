// One NPC while its code runs, with the whole vocabulary. Code blocks and scripts both act through it.
// It reads others as they were when the tick began, writes only itself, and queues all else.
// A misuse, such as a nil NPC's place or a change made by an observer, throws InputError.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/value.hpp"
#include "lang/tree.hpp"
#include "nav/view.hpp"
#include "program/program.hpp"
#include "sim/npc/selection.hpp"
#include "sim/store/claim_book.hpp"
#include "sim/store/slot.hpp"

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
  StateId state_of(Slot npc) const;
  // Value::bits of a column that its machine has; see lang::kSpeedColumn and Symbols::vars.
  std::int64_t read(Slot npc, std::uint32_t column) const;
  void write(std::uint32_t column, std::int64_t bits);
  // By its row of lang::kStoredFields.
  std::int64_t read_optional(Slot npc, std::uint32_t field) const;
  void write_optional(std::uint32_t field, std::int64_t bits);
  std::int64_t read_world(std::uint32_t variable) const;
  void set_world(std::uint32_t variable, std::int64_t bits);
  void add_to_world(std::uint32_t variable, std::int64_t amount);

  // The rows of lang/builtin_list.hpp name the methods from here to `unblock`. An amount is Value::bits;
  // lang::kNoRadius is no limit; lang::kNowhere is a nil NPC's place.
  Fixed id_number(Slot npc) const { return to_fixed(id_of(existing(npc))); }
  Fixed x_of(Slot npc) const { return place_of(npc).x; }
  Fixed y_of(Slot npc) const { return place_of(npc).y; }
  Point place_of(Slot npc) const;
  Point velocity(Slot npc) const;
  Micros time_in_state(Slot npc, const Selection& asking) const;
  Slot claimed(Slot npc, const Selection& asking) const;
  bool controlled(Slot npc) const;

  Slot nearest(const Selection& selection, Fixed radius);
  Slot nearest_visible(const Selection& selection, Fixed radius);
  Fixed count(const Selection& selection, Fixed radius);
  Fixed entered(const Selection& selection) const;
  std::int64_t sum(const Selection& selection, Fixed radius);
  std::int64_t mean(const Selection& selection, Fixed radius);
  std::int64_t lowest(const Selection& selection, Fixed radius);
  std::int64_t highest(const Selection& selection, Fixed radius);
  Slot least(const Selection& selection, Fixed radius);
  Slot most(const Selection& selection, Fixed radius);
  Slot pick(const Selection& selection, Fixed radius);
  bool free(Slot npc) const;
  Fixed claims(Slot npc) const;
  Fixed place_in_line() const;
  bool is(Slot npc, const Selection& selection);
  bool inside(std::int64_t area, Point place) const;
  Point place(std::int64_t area) const;
  std::int64_t area(std::int64_t named) const { return named; }
  Point waypoint(std::int64_t line, Fixed number) const;
  Fixed waypoints(std::int64_t line) const;
  std::int64_t terrain(Point place) const;
  bool reachable(Point place) const;
  Fixed route_cost(Point place) const;
  Slot nearest_by_route(const Selection& selection, Fixed limit);
  Fixed walls_between(Point place) const;
  Fixed distance(Point place) const;
  bool sees(Point place) const;
  bool moving() const;
  bool arrived() const;
  bool stuck() const;

  std::int64_t random(std::int64_t low, std::int64_t high);
  bool chance(Fixed probability) { return random(0, kOne) < probability; }

  bool go_to(Point place);
  bool flee(Point threat);
  bool go_near(Point place);
  bool wander(Fixed radius, Point centre);
  bool wander_in(std::int64_t area);
  void stop();
  void face(Point place);
  bool teleport(Point place);
  bool attach(Slot carrier, Point offset);
  void detach();

  // kNoEvent stands for any event that Program::usage does not know, which nothing answers.
  void raise(EventId event, Fixed value) { send(self_, event, value); }
  void send(Slot receiver, EventId event, Fixed value);
  void broadcast(const Selection& selection, Fixed radius, EventId event, Fixed value);

  void emit(std::size_t name, Fixed value) { emit_text(program().usage.emitted[name].name, value); }

  void spawn(const Selection& machine, Point place, Fixed value);
  void despawn();
  void block();
  void set_terrain(Point place, std::int64_t kind);
  void unblock();

  // The move that is called next makes for that NPC, which may be nil.
  void aim_at(Slot npc) { quarry_ = npc; }

  // For the engine: like `detach`, for an NPC that is known to be carried.
  void drop_carrier();
  // Sets the place that `face` keeps it turning toward, if its machine has one.
  void gaze_at(Point place);

  // For scripts.
  StateId running_state() const { return running_state_; }
  void emit_text(std::string name, Fixed value);
  std::uint64_t random_bits();
  Slot nearest_to(Slot npc);  // of any machine, the asker included
  // In no order.
  void for_each(const Selection& selection, Fixed radius, FunctionRef<void(Slot)> visit);
  // A transition to a state of that NPC's own machine: for oneself when this think ends, if it is a think, and
  // otherwise in Deliver.
  void change_state(Slot npc, StateId target);
  // Counts towards a World::WorkLimit, if there is one.
  void spend(std::int64_t steps) const;
  bool is_metered() const;
  void print(std::string text);
  // Its code is about to fail after using up a whole budget. A crowd would take minutes to do the same, one by one,
  // so the run stops with this phase.
  void note_runaway();

 private:
  friend class Interpreter;
  friend class Behaviour;
  friend class Query;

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
  void write_optional_column(std::uint32_t column, std::int64_t bits);
  bool begin_move();
  bool refuse_move(std::string_view function, std::string_view parameter, Value argument);
  bool may_send(EventId event);
  void queue(Slot receiver, EventId event, StateId target, Fixed value);
  const nav::View& view() const;
  bool is_in_view(Point place) const;
  bool may_be_in_view(Point low, Point high) const;
  bool flee_safely(Point threat);
  std::optional<std::uint32_t> claim_in(Slot npc, StateId state, program::ClaimPart part) const;
  std::int64_t read_claim(Slot npc, std::uint32_t claim, program::ClaimPart part) const;
  Ticket ticket_for(std::uint32_t claim) const;
  // Asking for nil ends the claim.
  void ask_for(std::uint32_t claim, Slot target);
  void remark_on_wait(StateId state, std::uint32_t claim);

  Engine& engine_;
  Worker& worker_;
  Slot self_;
  Slot quarry_ = kNil;
  NpcId sender_ = kNoNpc;
  Fixed event_value_ = 0;
  bool observing_ = false;
  bool thinking_ = false;
  StateId running_state_ = kNoState;  // whose code this is; none for an observer
  StateId chosen_state_ = kNoState;
};

}  // namespace npcsim::sim
