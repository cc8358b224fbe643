// Where the NPCs were at two ticks, so that frames between them can show smooth movement.
#pragma once

#include <npcsim.h>

#include <cstddef>
#include <vector>

#include "variant.hpp"

namespace npcsim::godot {

class Poses {
 public:
  // After each step: the newer tick becomes the older. NPCs that are new, or have jumped, start where they are.
  void track(npcsim_world* world, bool has_facing);
  void forget();

  // By index in npcsim_npcs. `weight` is 0 for the older tick and 1 for the newer; the origin is in cells.
  Transform2D between(std::size_t index, float weight) const;

 private:
  struct Pose {
    float x, y, degrees;
  };

  std::vector<npcsim_id> ids_;
  std::vector<Pose> older_;
  std::vector<Pose> newer_;
  std::vector<Pose> spare_;
  std::vector<double> facings_;
};

}  // namespace npcsim::godot
