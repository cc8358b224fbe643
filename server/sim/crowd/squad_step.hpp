// One pass of one squad: each member steers, gives way, and takes the step that touches nobody.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/crowd/crowd.hpp"
#include "sim/crowd/near_walls.hpp"

namespace npcsim::sim {

// What a member met in the pass, for its route to act on.
inline constexpr std::int32_t kTouchedWall = 1;
inline constexpr std::int32_t kMetSettledMate = 2;  // in its way
inline constexpr std::int32_t kPushedByMate = 4;
inline constexpr std::int32_t kAimIsCovered = 8;  // by a body that it touches and cannot push

struct Pass {
  // Whether a body that takes so many passes a tick steers in this one.
  bool steers(std::int32_t passes) const {
    return (static_cast<std::int32_t>(tick % kPassesPerSteering) * passes + number) % kPassesPerSteering == 0;
  }

  Tick tick = 0;
  std::int32_t number = 0;  // within the tick
  std::int32_t ticks_per_second = 0;
};

// One thread's working memory.
struct SquadWork {
  // Given by the caller.
  std::uint32_t moving = 0;  // these two have a bit for each member
  std::uint32_t steering = 0;
  std::vector<NearWall> walls;  // one member's after the other's
  Squad::Row wall_counts{};

  // Given back.
  Squad::Row signs{};
  std::vector<std::int32_t> woken;  // appended to

  // A line that each member's step, and its wish, must stay behind.
  struct Limits {
    Squad::Row normal;  // a pair
    Squad::Row step;    // these two times kUnit
    Squad::Row wish;
    Squad::Row gap;
  };
  std::vector<Limits> limits;
  std::vector<Squad::Row> in_reach;
  std::vector<Squad::Row> in_sight;
  std::array<std::vector<std::int32_t>, Squad::kSize> near;
  std::array<std::vector<std::int32_t>, Squad::kSize> far;
};

// Fills `squad.contacts` if they are out of date, and `work.in_sight` for the members that steer.
void list_neighbours(const Crowd& crowd, Squad& squad, SquadWork& work);
// Writes what the moving members show next, and their own memory.
void step_squad(Crowd& crowd, const Squad& squad, const Pass& pass, SquadWork& work);

}  // namespace npcsim::sim
