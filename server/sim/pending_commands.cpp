#include "sim/pending_commands.hpp"

#include <fmt/core.h>

#include <utility>

#include "sim/tick/command_check.hpp"

namespace npcsim::sim {

using nav::reading_rank;

std::optional<std::string> PendingCommands::add(const World& world, Command command) {
  if (world.program() != program_) review(world);
  if (auto reason = refusal(world, command)) return reason;
  foresee(world, command);
  commands_.push_back(std::move(command));
  return std::nullopt;
}

std::vector<Command> PendingCommands::take() { return std::exchange(*this, {}).commands_; }

std::optional<std::string> PendingCommands::refusal(const World& world, const Command& command) const {
  const auto suits = [&](StateId state, nav::TerrainId terrain) {
    return program_->machine_of(state).terrain[terrain].walk;
  };
  const auto can_or_will_stand = [&](StateId state, Cell cell) {
    return world.walls().contains(cell) &&
           (suits(state, world.ground().terrain(cell)) || suits(state, coming_terrain(world, cell)));
  };
  const auto state_of = [&](NpcId npc) {
    if (const auto index = world.find(npc)) return world.npcs().state[*index];
    return npc >= world.next_id() && npc - world.next_id() < newborns_.size() ? newborns_[npc - world.next_id()]
                                                                              : kNoState;
  };
  if (auto reason = objection_to(command, {*program_, world.walls(), state_of, can_or_will_stand})) return reason;

  const auto* spawn = std::get_if<SpawnNpc>(&command);
  if (spawn == nullptr) return std::nullopt;
  if (const Cell cell = cell_of(spawn->place);
      !suits(program_->table().find_state(spawn->state).value_or(0), coming_terrain(world, cell))) {
    return fmt::format("cell ({}, {}) is about to become a wall", cell.x, cell.y);
  }
  if (world.npcs().id.size() + newborns_.size() >= program::kMaxNpcs) {
    return fmt::format("a world may hold at most {} NPCs", program::kMaxNpcs);
  }
  if (world.next_id() + newborns_.size() >= kNoNpc)
    return fmt::format("a run may spawn at most {} NPCs in all", kNoNpc);
  return std::nullopt;
}

void PendingCommands::foresee(const World& world, const Command& command) {
  if (const auto* spawn = std::get_if<SpawnNpc>(&command)) {
    newborns_.push_back(program_->table().find_state(spawn->state).value_or(kNoState));
  } else if (const auto* wall = std::get_if<SetWall>(&command)) {
    // As nav::Ground::set_wall does.
    const program::Map& map = *program_->scenario.map;
    const auto is_open = [&](nav::TerrainId terrain) { return map.terrains[terrain].traits.walk; };
    if (!wall->wall && is_open(coming_terrain(world, wall->cell))) return;
    const nav::TerrainId opened = is_open(map.terrain_at(wall->cell)) ? map.terrain_at(wall->cell) : nav::kGround;
    terrain_[reading_rank(wall->cell)] = wall->wall ? nav::kWall : opened;
  } else if (const auto* change = std::get_if<SetTerrain>(&command)) {
    terrain_[reading_rank(change->cell)] = program_->scenario.map->find_terrain(change->terrain).value_or(0);
  }
}

nav::TerrainId PendingCommands::coming_terrain(const World& world, Cell cell) const {
  const auto changed = terrain_.find(reading_rank(cell));
  return changed == terrain_.end() ? world.ground().terrain(cell) : changed->second;
}

// New rules may lack a state that a waiting spawn names. The tick will pass over it, and later spawns get lower ids.
void PendingCommands::review(const World& world) {
  program_ = world.program();
  newborns_.clear();
  terrain_.clear();
  for (const Command& command : commands_) {
    if (!refusal(world, command)) foresee(world, command);
  }
}

}  // namespace npcsim::sim
