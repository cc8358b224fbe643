// What the watched NPCs lately did not do: the events that they ignored, and the guards, scores and claims that
// stopped them.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "sim/observations.hpp"

namespace npcsim::net {

class WhyNotLog {
 public:
  static constexpr std::size_t kLength = 32;  // for one NPC

  // One state, event and transition.
  struct Entry {
    sim::Remark last;
    Tick tick = 0;
    std::uint32_t times = 0;
  };

  // Forgets all others.
  void watch(std::span<const NpcId> npcs);
  void add_tick(Tick tick, std::span<const sim::Remark> remarks);
  void clear();
  // Oldest first.
  std::span<const Entry> of(NpcId npc) const;

 private:
  std::map<NpcId, std::vector<Entry>> entries_;
};

}  // namespace npcsim::net
