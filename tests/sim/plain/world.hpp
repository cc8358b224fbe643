// The rules of docs/determinism.md as plainly as they can be run: no index, batching, cache, bytecode or thread.
// The engine must agree with it at every tick. It runs no scripts.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <vector>

#include <memory>
#include "nav/girth.hpp"
#include "sim/plain/body.hpp"
#include "sim/world.hpp"

namespace npcsim::sim::test {

struct PlainRoute {
  Point leg_start;
  std::vector<Point> waypoints;
  Point goal;
  std::int64_t progress = 0;
  NpcId quarry = kNoNpc;
};

struct PlainClaim {
  NpcId wanted = kNoNpc;
  Tick since = 0;
  bool held = false;
};

struct PlainNpc {
  NpcId id = kNoNpc;
  StateId state = kNoState;  // the first innermost
  std::set<StateId> active;
  std::map<StateId, Micros> entered_at;
  std::map<StateId, PlainClaim> claims;
  Point position;
  std::vector<std::int64_t> values;  // the columns that those three fill are worked out when it is saved
  Tick next_think = 0;
  std::uint32_t draws = 0;
  std::map<TransitionId, Tick> timers;
  std::map<StateId, StateId> last_child;
  std::optional<PlainRoute> route;
  std::optional<PlainBody> body;
  Point movement;
  std::optional<Cell> held;
  bool arrived = false;
  bool refused = false;
  bool controlled = false;
  bool despawned = false;
  bool failed = false;
  bool teleported = false;
  std::vector<std::function<void()>> world_writes;
};

class PlainWorld {
 public:
  PlainWorld(const program::Program& program, std::uint64_t seed, bool halts_failing_npcs = false);
  // The same world under edited rules.
  PlainWorld(const program::Program& program, const PlainWorld& before);
  PlainWorld(const PlainWorld&) = delete;
  PlainWorld& operator=(const PlainWorld&) = delete;

  void step(std::span<const Command> commands);
  WorldState save() const;
  std::uint64_t hash() const;
  const std::vector<TransitionRecord>& transitions() const { return transitions_; }
  const std::vector<Emission>& emissions() const { return emissions_; }
  const std::set<NpcId>& halted() const { return halted_; }  // in the last tick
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
    StateId state = kNoState;  // whose code runs
    NpcId quarry = kNoNpc;     // of the move that is called next
    std::int64_t loop_turns = 0;
  };

  struct Newcomer {
    Birth birth;
    const lang::Code* action = nullptr;
    std::vector<program::Preset> presets;
  };

  // world.cpp
  std::vector<Newcomer> first_npcs() const;
  void admit(const std::vector<Newcomer>& newcomers);
  void apply(const Command& command);
  void queue_for(const lang::Selector& selector, EventId event, Fixed value, NpcId sender = kNoNpc);
  void deliver();
  void move_all(bool walks);
  void end_tick();
  PlainNpc* find(NpcId id);
  void attempt(PlainNpc& npc, const std::function<void()>& work);
  Tick ticks_in(Micros duration) const;

  // ground.cpp
  nav::TerrainId terrain_at(Cell cell) const;
  void set_terrain(Cell cell, nav::TerrainId terrain);
  void set_wall(Cell cell, bool wall);
  bool can_stand(StateId state, Cell cell) const;
  const nav::View& view_of(StateId state) const;
  bool is_open(const PlainNpc& npc, Point place) const { return view_of(npc.state).open_cells().open(cell_of(place)); }
  void rebuild_ground();
  void note_closed(std::size_t machine, const nav::Grid& before, const nav::Grid& after);
  std::optional<Fixed> route_cost(const PlainNpc& npc, Point place);
  std::optional<std::int64_t> sense_ground(Turn& turn, const lang::Node& node, std::span<const std::int64_t> in);

  // machines.cpp
  bool is_within(StateId state, StateId outer) const;
  std::vector<StateId> children_of(StateId state) const;
  std::optional<StateId> selected_state(const PlainNpc& npc, StateId selector) const;
  std::vector<StateId> innermost_states(const PlainNpc& npc, StateId outer = kNoState) const;
  std::vector<StateId> inside_out(const PlainNpc& npc, StateId state) const;
  void add_entered(const PlainNpc& npc, StateId state, StateId target, std::set<StateId>& entered) const;
  void activate(PlainNpc& npc, const std::set<StateId>& entered) const;
  void think(PlainNpc& npc);
  bool fire_a_timer(Turn& turn);
  bool is_allowed(Turn& turn, TransitionId id);
  std::optional<TransitionId> answer_of(Turn& turn, StateId state, fsm::Trigger trigger, EventId event);
  void choose(Turn& turn, fsm::Trigger trigger, EventId event);
  std::vector<StateId> domain_of(TransitionId id) const;
  std::set<StateId> states_left(const PlainNpc& npc, TransitionId id) const;
  void take(Turn& turn, const std::vector<TransitionId>& transitions);
  void leave(Turn& turn, StateId state);
  void enter(Turn& turn, const std::set<StateId>& states);
  void start_timer(Turn& turn, TransitionId id);

  // ties.cpp
  using Rank = std::tuple<Tick, std::uint64_t, NpcId, StateId>;
  std::int64_t field_of(const PlainNpc& npc, std::uint32_t field) const;
  void ask_for_claim(Turn& turn, StateId state);
  Rank rank_of(NpcId npc, StateId state, const PlainClaim& claim) const;
  std::vector<Rank> line_for(std::int64_t target, const std::vector<PlainNpc>& npcs) const;
  void grant_claims();
  std::optional<StateId> claiming_state(const PlainNpc& npc, StateId asking, bool held) const;
  Fixed place_in_line(const Turn& turn) const;
  bool is_carried(const PlainNpc& npc) const;
  void set_carrier(PlainNpc& npc, std::int64_t carrier, std::int64_t offset) const;
  void carry();

  // code.cpp
  std::int64_t run(Turn& turn, StateId state, const lang::Code& code);
  std::int64_t evaluate(Turn& turn, const lang::Node& node);
  std::optional<std::int64_t> read(Turn& turn, const lang::Node& node, std::span<const std::int64_t> in);
  std::optional<std::int64_t> sense(Turn& turn, const lang::Node& node, std::span<const std::int64_t> in);
  std::optional<std::int64_t> ask_of_claims(Turn& turn, const lang::Node& node, std::span<const std::int64_t> in);
  std::optional<std::int64_t> move(Turn& turn, const lang::Node& node, std::span<const std::int64_t> in);
  std::int64_t act(Turn& turn, const lang::Node& node, std::span<const std::int64_t> in);
  const PlainNpc& seen(const Turn& turn, std::int64_t npc) const;
  std::vector<const PlainNpc*> within(const Turn& turn, const lang::Node& query, Fixed radius) const;
  bool passes(Turn& turn, const lang::Node& query, NpcId candidate);
  std::vector<std::pair<NpcId, std::int64_t>> measured(Turn& turn, const lang::Node& query, Fixed radius);
  std::optional<std::int64_t> total(Turn& turn, const lang::Node& node, std::span<const std::int64_t> in);
  std::uint64_t draw(PlainNpc& npc) const;

  // moves.cpp
  bool ask_to_move(PlainNpc& npc, const std::function<bool()>& plan) const;
  bool ask_to_go_to(PlainNpc& npc, Point goal, bool or_near, NpcId quarry);
  static void stop(PlainNpc& npc);
  std::optional<std::vector<Point>> way(const PlainNpc& npc, Point to);
  std::optional<std::vector<Point>> short_way(const PlainNpc& npc, Point to, Fixed length);
  bool go_exactly_to(PlainNpc& npc, Point goal);
  bool go_to(PlainNpc& npc, Point goal);
  bool flee(PlainNpc& npc, Point threat);
  bool go_near(PlainNpc& npc, Point goal);
  bool wander(PlainNpc& npc, Fixed radius, Point centre);
  bool wander_in(PlainNpc& npc, CellBox area);
  bool wander_between(PlainNpc& npc, std::array<Fixed, 4> corners, std::optional<Fixed> longest,
                      const std::function<bool(Point)>& is_wanted);
  bool route_is_cut(const PlainNpc& npc) const;
  void replan(PlainNpc& npc);
  void replan_if_cut(PlainNpc& npc);
  void advance(PlainNpc& npc) const;

  // shapes.cpp
  Fixed radius_of(const PlainNpc& npc) const;
  nav::Girth girth_of(const PlainNpc& npc) const;
  void set_value(PlainNpc& npc, std::size_t column, std::int64_t bits);
  void gaze_at(PlainNpc& npc, Point place) const;
  void face(PlainNpc& npc, Point place) const;
  bool sees(const PlainNpc& npc, Point place) const;
  std::optional<Fixed> wanted_facing(const PlainNpc& npc) const;
  void turn(PlainNpc& npc) const;
  Fixed expected_radius(const program::SpawnRule& rule) const;
  static Point place_apart(const nav::Grid& open, std::vector<Cell> cells, std::vector<Point> places, Fixed radius,
                           const std::vector<std::pair<Point, Fixed>>& placed);

  // bodies.cpp
  static bool repeats_arrival(const PlainNpc& npc);
  static void take_up_route(PlainNpc& npc, PlainBody& body);
  std::vector<PlainWall> walls_round(const PlainNpc& npc, const PlainBody& body, int step) const;
  void refresh_body(PlainNpc& npc) const;
  std::vector<PlainBody> all_bodies() const;
  void spread_out(PlainNpc& npc, PlainBody& body, const PlainRoute& route, std::span<const PlainBody> all);
  bool has_gathered(const PlainRoute& route, const PlainStep& step, std::span<const PlainBody> all) const;
  bool passes_waypoint(const PlainNpc& npc, const PlainBody& body, Point next, bool reviews) const;
  void follow_step(PlainNpc& npc, const PlainStep& step, bool reviews, std::span<const PlainBody> all);
  void move_bodies();

  // reloading.cpp
  StateId survivor_of(const PlainWorld& before, StateId old) const;
  void carry_states(const PlainWorld& before, const PlainNpc& old, PlainNpc& npc) const;
  void carry_state(const PlainWorld& before, const PlainNpc& old, StateId state, PlainNpc& npc) const;
  bool still_fits(Type type, std::uint32_t enumeration, std::int64_t bits) const;
  void carry_values(const PlainWorld& before, const PlainNpc& old, PlainNpc& npc,
                    std::vector<std::function<void()>>& gaps);

  // saving.cpp
  std::vector<std::int64_t> values_of(const PlainNpc& npc) const;
  std::vector<Tick> timers_of(const PlainNpc& npc) const;
  std::vector<StateId> histories_of(const PlainNpc& npc) const;
  void save_terrain(WorldState& state) const;
  static BodyRecord record_of(const PlainNpc& npc, const PlainBody& body);
  std::uint64_t hash_of(const PlainNpc& npc) const;

  const program::Program& program_;
  const fsm::Table& table_;
  const program::Map& map_;
  WorldState shared_;  // all but the NPCs and terrain
  std::vector<PlainNpc> npcs_;
  std::vector<PlainNpc> as_tick_began_;
  std::vector<std::uint64_t> entered_as_tick_began_;
  std::vector<Event> queue_;
  std::vector<TransitionRecord> transitions_;
  std::vector<Emission> emissions_;
  bool halts_failing_npcs_ = false;
  std::set<NpcId> halted_;
  using Changes = std::map<std::pair<int, int>, nav::TerrainId>;  // by row and column
  Changes changed_terrain_;
  std::pair<Changes, std::vector<Cell>> built_from_;  // with the held cells
  std::vector<nav::TerrainId> cells_;
  std::unique_ptr<nav::Ground> ground_;
  std::vector<nav::ViewId> views_;  // by machine
  nav::Scratch scratch_;
  std::map<std::size_t, std::vector<Cell>> closed_this_tick_;  // by machine
};

std::vector<Cell> cells_in(CellBox box);
CellBox bounds_of(const nav::Grid& grid);

}  // namespace npcsim::sim::test
