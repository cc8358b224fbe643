// The rules of docs/determinism.md as plainly as they can be run: no index, batching, cache, bytecode or thread.
// The engine must agree with it at every tick. It runs no scripts.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "nav/navigator.hpp"
#include "sim/world.hpp"

namespace npcsim::sim::test {

struct PlainRoute {
  Point leg_start;
  std::vector<Point> waypoints;
  Point goal;
  std::int64_t progress = 0;
};

struct PlainNpc {
  NpcId id = kNoNpc;
  StateId state = kNoState;
  Point position;
  std::vector<std::int64_t> values;
  Tick next_think = 0;
  std::uint32_t draws = 0;
  std::map<TransitionId, Tick> timers;
  std::map<StateId, StateId> last_child;
  std::optional<PlainRoute> route;
  std::optional<Cell> held;
  bool arrived = false;
  bool refused = false;
  bool controlled = false;
  bool despawned = false;
  bool failed = false;
  std::vector<std::function<void()>> world_writes;
};

class PlainWorld {
 public:
  PlainWorld(const program::Program& program, std::uint64_t seed);
  PlainWorld(const PlainWorld&) = delete;
  PlainWorld& operator=(const PlainWorld&) = delete;

  void step(std::span<const Command> commands);
  WorldState save() const;
  std::uint64_t hash() const;
  const std::vector<TransitionRecord>& transitions() const { return transitions_; }
  // The lowest id whose code has failed. The rest means nothing once there is one.
  std::optional<NpcId> culprit() const;

 private:
  struct Event {
    NpcId receiver = kNoNpc;
    NpcId sender = kNoNpc;
    EventId event = kNoEvent;
    Fixed value = 0;
  };

  // One NPC at work. In code, an NPC is its id and nil is kNilBits.
  struct Turn {
    PlainNpc& npc;
    NpcId sender = kNoNpc;
    Fixed value = 0;
    std::map<std::int64_t, std::int64_t> locals;
  };

  struct Newcomer {
    Birth birth;
    const lang::Code* action = nullptr;
  };

  // world.cpp
  Point first_place(const program::SpawnRule& rule, NpcId id) const;
  void admit(const std::vector<Newcomer>& newcomers);
  void apply(const Command& command);
  void queue_for(const lang::Selector& selector, EventId event, Fixed value);
  void deliver();
  void rebuild_terrain();
  void end_tick();
  PlainNpc* find(NpcId id);
  static void attempt(PlainNpc& npc, const std::function<void()>& work);
  Tick ticks_in(Micros duration) const;

  // machines.cpp
  std::vector<StateId> path_to(StateId state) const;
  bool is_within(StateId state, StateId selector) const;
  StateId innermost(const PlainNpc& npc, StateId state) const;
  std::vector<TransitionId> transitions_in_reach(StateId state) const;
  void think(PlainNpc& npc);
  bool fire_a_timer(Turn& turn);
  void choose(Turn& turn, fsm::Trigger trigger, EventId event);
  bool take_if_allowed(Turn& turn, TransitionId id);
  void leave(Turn& turn, StateId state);
  void enter(Turn& turn, StateId target, std::size_t depth);
  void start_timer(Turn& turn, TransitionId id);

  // code.cpp
  std::int64_t run(Turn& turn, const lang::Code& code);
  std::int64_t evaluate(Turn& turn, const lang::Node& node);
  std::optional<std::int64_t> read(Turn& turn, const lang::Node& node, std::span<const std::int64_t> in);
  std::optional<std::int64_t> sense(Turn& turn, const lang::Node& node, std::span<const std::int64_t> in);
  std::int64_t act(Turn& turn, const lang::Node& node, std::span<const std::int64_t> in);
  const PlainNpc& seen(const Turn& turn, std::int64_t npc) const;
  std::vector<const PlainNpc*> within(const Turn& turn, const lang::Node& query, Fixed radius) const;
  bool passes(Turn& turn, const lang::Node& query, NpcId candidate);
  std::uint64_t draw(PlainNpc& npc) const;

  // moves.cpp
  static bool ask_to_move(PlainNpc& npc, const std::function<bool()>& plan);
  bool ask_to_go_to(PlainNpc& npc, Point goal);
  static void stop(PlainNpc& npc);
  std::optional<std::vector<Point>> way(Point from, Point to);
  bool go_exactly_to(PlainNpc& npc, Point goal);
  bool go_to(PlainNpc& npc, Point goal);
  bool flee(PlainNpc& npc, Point threat);
  bool wander(PlainNpc& npc, Fixed radius);
  bool route_is_cut(const PlainNpc& npc) const;
  void advance(PlainNpc& npc) const;

  // saving.cpp
  std::vector<Tick> timers_of(const PlainNpc& npc) const;
  std::vector<StateId> histories_of(const PlainNpc& npc) const;
  std::vector<Cell> flipped_walls() const;
  std::uint64_t hash_of(const PlainNpc& npc) const;

  const program::Program& program_;
  const fsm::Table& table_;
  WorldState shared_;  // all but the NPCs and walls
  std::vector<PlainNpc> npcs_;
  std::vector<PlainNpc> as_tick_began_;
  std::vector<Event> queue_;
  std::vector<TransitionRecord> transitions_;
  nav::Grid walls_;
  nav::Navigator navigator_;
  nav::Scratch scratch_;
  std::vector<Cell> closed_this_tick_;
};

std::vector<Cell> cells_in(CellBox box);
CellBox bounds_of(const nav::Grid& grid);

}  // namespace npcsim::sim::test
