// One NPC's route: planning it, and the scalar part of walking it.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "sim/engine/engine.hpp"

namespace npcsim::sim {

class Walker {
 public:
  Walker(Engine& engine, Worker& worker, Slot slot)
      : engine_(engine), npcs_(engine.npcs), worker_(worker), slot_(slot) {}

  // Both give false, and keep the old route, if there is no way. Only `go_to` stops beside a held cell.
  bool go_to(Point goal);
  bool go_exactly_to(Point goal);
  // These two take only a route of at most that length, and do a bounded amount of work. The first leaves it in the
  // worker's `waypoints`.
  bool find_short_way(Point goal, Fixed length);
  bool go_a_short_way(Point goal, Fixed length);
  // Ends a new route that leads nowhere, so that code which keeps asking for its goal can see that it arrived.
  // A body that is sent again to where it has gathered counts as there too, until it finds room to go on.
  void arrive_if_there();
  void arrive();
  void stop();
  // Before a move is asked for: even a refused one is the last.
  void forget_arrival();
  // To the same goal from where it is now, or else it stops.
  void replan();

  // These four are for a body that has a route. A quarry may be nil.
  void make_for(Slot quarry);
  std::int32_t party() const;
  bool repeats_arrival() const;
  void next_leg();

  // Walks from `start`, which is `progress` behind, through the waypoints.
  void follow(Point start, std::uint32_t progress, std::span<const Point> waypoints, Point goal);
  // After a change of speed.
  void set_pace();
  // Uses this tick's stride to pass the end of the leg, and as many more as it reaches.
  void finish_leg();

 private:
  bool go_beside(Point goal);
  bool find_way(Point from, Point to);
  const nav::View& view() const { return engine_.view_of(slot_); }
  std::int64_t stride() const;
  std::int64_t leg_length() const;
  void start_leg(Point from, Point to);

  Engine& engine_;
  NpcStore& npcs_;
  Worker& worker_;
  Slot slot_;
};

inline constexpr std::array<Cell, 4> kSidesInReadingOrder{{{0, -1}, {-1, 0}, {1, 0}, {0, 1}}};

// Whether only a holder keeps the view's walkers out of the cell.
inline bool is_only_held(const Engine& engine, const nav::View& view, Cell cell) {
  return view.open_cells().contains(cell) && !view.open_cells().open(cell) &&
         view.traits()[engine.landscape.ground().terrain(cell)].walk;
}

// The cells of the girth's routing view in which `go_to` a goal could end: its own, or those beside it if it is held.
void for_each_approach(const Engine& engine, const nav::Girth& girth, Cell from, Point place,
                       FunctionRef<void(Cell)> visit);

std::int64_t length_of(Point start, std::span<const Point> waypoints);

// These four are for an NPC that has a route.
inline Point leg_start(const NpcStore& npcs, Slot slot) { return {npcs.from_x[slot], npcs.from_y[slot]}; }
inline Point leg_end(const NpcStore& npcs, Slot slot) {
  return {npcs.from_x[slot] + npcs.span_x[slot], npcs.from_y[slot] + npcs.span_y[slot]};
}
Point route_end(const NpcStore& npcs, Slot slot);
Point goal_of(const NpcStore& npcs, Slot slot);

}  // namespace npcsim::sim
