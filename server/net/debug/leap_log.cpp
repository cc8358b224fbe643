#include "net/debug/leap_log.hpp"

#include <algorithm>

namespace npcsim::net {

void LeapLog::add_tick(Tick tick, std::span<const NpcId> npcs) {
  constexpr std::size_t kMostKept = 65'536;
  while (!latest_.empty() && latest_.back().tick >= tick) latest_.pop_back();
  for (const NpcId npc : npcs.last(std::min(npcs.size(), kMostKept))) {
    if (latest_.size() == kMostKept) latest_.pop_front();
    latest_.push_back({tick, npc});
  }
}

std::vector<NpcId> LeapLog::between(Tick first, Tick last) const {
  std::vector<NpcId> npcs;
  for (auto leap = latest_.rbegin(); leap != latest_.rend() && leap->tick >= first; ++leap) {
    if (leap->tick <= last) npcs.push_back(leap->npc);
  }
  std::ranges::sort(npcs);
  npcs.erase(std::unique(npcs.begin(), npcs.end()), npcs.end());
  return npcs;
}

}  // namespace npcsim::net
