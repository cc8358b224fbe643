// The reference's bodies: one at a time, each against all the others. docs/bodies.md states the rules.
#pragma once

#include <span>
#include <vector>

#include "nav/grid.hpp"
#include "sim/world_state.hpp"

namespace npcsim::sim::test {

struct PlainBody : BodyRecord {
  bool is_settled() const { return stage == Stage::Gathered || stage == Stage::Home || stage == Stage::Retrying; }

  Point position;
  int beyond = 0;
  int step = 0;
  int passes = 1;
  int enough_headway = 0;
  bool is_fixed = false;
};

struct PlainWall {
  Point normal;
  int gap = 0;
};

struct PlainPass {
  bool is_first = false;
  bool steers = false;
  int ticks_per_second = 0;
  std::uint32_t salt = 0;  // only in the first pass of each second
};

struct PlainStep {
  PlainBody body;
  bool touched_wall = false;
  bool met_settled_mate = false;
  bool pushed_by_mate = false;
  bool aim_is_covered = false;
  std::vector<NpcId> woken = {};
};

inline constexpr int kPlainIdleRank = (1 << 30) - 128;
inline constexpr int kPlainLongestRanked = (1 << 21) - 4;

inline int plain_yield_gap(int radius) { return std::min(radius + radius / 4, 65'536 * 2 / 5); }
inline int party_of_chasers(NpcId quarry) { return static_cast<int>(quarry) + INT32_MIN; }

std::vector<PlainWall> walls_near(const nav::Grid& open, const nav::Grid& map, Point place, int radius, int step);
PlainStep step_body(const PlainBody& body, std::span<const PlainBody> all, std::span<const PlainWall> walls,
                    const PlainPass& pass);

}  // namespace npcsim::sim::test
