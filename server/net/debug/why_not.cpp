// Counting repeated remarks.
#include "net/debug/why_not.hpp"

#include <algorithm>

namespace npcsim::net {

void WhyNotLog::watch(std::span<const NpcId> npcs) {
  std::erase_if(entries_, [&](const auto& kept) { return std::count(npcs.begin(), npcs.end(), kept.first) == 0; });
}

void WhyNotLog::add_tick(Tick tick, std::span<const sim::Remark> remarks) {
  for (const sim::Remark& remark : remarks) {
    std::vector<Entry>& entries = entries_[remark.npc];
    const auto repeated = std::find_if(entries.begin(), entries.end(), [&](const Entry& entry) {
      return entry.last.state == remark.state && entry.last.event == remark.event &&
             entry.last.transition == remark.transition && entry.last.refused_move == remark.refused_move &&
             entry.last.is_outscored == remark.is_outscored && entry.last.is_claim == remark.is_claim;
    });
    const std::uint32_t earlier_times = repeated == entries.end() ? 0 : repeated->times;
    if (repeated != entries.end()) entries.erase(repeated);
    if (entries.size() == kLength) entries.erase(entries.begin());
    entries.push_back({remark, tick, earlier_times + 1});
  }
}

void WhyNotLog::clear() { entries_.clear(); }

std::span<const WhyNotLog::Entry> WhyNotLog::of(NpcId npc) const {
  const auto found = entries_.find(npc);
  return found == entries_.end() ? std::span<const Entry>() : found->second;
}

}  // namespace npcsim::net
