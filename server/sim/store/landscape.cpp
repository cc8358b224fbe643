#include "sim/store/landscape.hpp"

namespace npcsim::sim {

std::optional<Cell> Landscape::held_by(NpcId npc) const {
  const auto found = holds_.find(npc);
  return found == holds_.end() ? std::nullopt : std::optional(found->second);
}

void Landscape::hold(NpcId npc, std::optional<Cell> cell) {
  if (const auto before = holds_.extract(npc)) ground_.release(before.mapped());
  if (!cell) return;
  holds_.emplace(npc, *cell);
  ground_.hold(*cell);
}

void Landscape::reset() {
  ground_.reset_terrain();
  while (!holds_.empty()) hold(holds_.begin()->first, std::nullopt);
}

}  // namespace npcsim::sim
