// Who was lately teleported or picked up, so that a client does not draw them gliding there.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "core/ids.hpp"

namespace npcsim::net {

class LeapLog {
 public:
  // It forgets this tick and later ones, if they were run before.
  void add_tick(Tick tick, std::span<const NpcId> npcs);
  // In those ticks, by rising id.
  std::vector<NpcId> between(Tick first, Tick last) const;

 private:
  struct Leap {
    Tick tick = 0;
    NpcId npc = kNoNpc;
  };

  std::deque<Leap> latest_;
};

}  // namespace npcsim::net
