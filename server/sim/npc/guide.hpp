// Ties one body to its NPC: hands it the route and the speed, and acts on what it meets.
#pragma once

#include "sim/crowd/squad_step.hpp"
#include "sim/npc/walker.hpp"

namespace npcsim::sim {

class Guide {
 public:
  // `shown` is where its changes go: the body's own, or during a pass the next.
  Guide(Engine& engine, Worker& worker, std::int32_t index, Shown& shown)
      : engine_(engine),
        npcs_(engine.npcs),
        worker_(worker),
        body_(engine.crowd[index]),
        shown_(shown),
        longest_step_(engine.crowd.longest_step(index)),
        slot_(body_.slot) {}

  // Brings the body up to date, and tells whether it has reason to wake. If nothing has changed, it changes nothing.
  bool refresh();

  // For one on its last leg.
  void spread_out(Point spread);

  // Most steps need no guide.
  static bool is_needed(const Engine& engine, const Body& body, const Shown& next, std::int32_t signs) {
    if (body.stage < Stage::Home) return false;
    return signs != 0 || body.beyond != 0 || body.stage != Stage::Walking || next.party < 0 ||
           next.position() == body.aim || body.stalled_ticks >= engine.ticks_per_second;
  }
  // `reviews` is true in the passes in which it steers, and allows the costlier looks at the map.
  void follow_step(std::int32_t signs, bool reviews);

 private:
  Walker walker() const { return {engine_, worker_, slot_}; }
  void set_stride(const nav::View& view);
  void take_up_route();
  void aim_at_leg_end();
  void set_stage(Stage stage, std::int32_t party);
  bool is_in_wall() const;

  bool is_within(std::int64_t distance, Point place) const {
    return squared_distance(shown_.position(), place) <= distance * distance;
  }
  const Shown& quarry() const;
  bool has_gathered(std::int32_t signs) const;
  void settle(Stage stage);
  void pass_waypoints(bool reviews);

  Engine& engine_;
  NpcStore& npcs_;
  Worker& worker_;
  Body& body_;
  Shown& shown_;
  std::int32_t& longest_step_;
  Slot slot_;
};

}  // namespace npcsim::sim
