// Hard scenes for crowds, and their scores. The tests and the benchmark share them.
#pragma once

#include <string>
#include <vector>

#include "sim/world.hpp"

namespace npcsim::sim::test {

// Walkers have a radius of 0.35 and a speed of 5, unless the scene says otherwise. Each is done when it has left, or
// has arrived within its `near` of its `goal`. A scene is over when all are done and nobody moves.
struct Scene {
  std::string name;
  double aim_seconds = 0;
  std::string toml;
};

std::vector<Scene> crowd_scenes();

// What no tick may break. Overlaps are shares of the distance that should be kept.
class Referee {
 public:
  // After each tick.
  void watch(const World& world);

  double worst_overlap = 0;  // of a pair that has been apart, or with a wall that it has been clear of
  double worst_haste = 0;    // the most by which a movement exceeded the speed, in cells
  double overlap_now = 0;    // of anyone
  bool anyone_moved = false;

 private:
  struct Seen {
    Point place;
    bool exists = false;
    bool is_in_wall = true;
    std::vector<NpcId> overlapping;
  };
  std::vector<Seen> seen_;  // by id
};

struct Score {
  double seconds = 0;  // infinite if it is not over in twice its aim
  double overlap = 0;
  double haste = 0;
  double reversals = 0;  // a second, for each body: moves of 0.1 s that go against the last
};

Score play(const Scene& scene, std::uint64_t seed);

}  // namespace npcsim::sim::test
