// The commands that wait for a world's next tick.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "sim/command.hpp"
#include "sim/world.hpp"

namespace npcsim::sim {

// Each command is checked in constant time, and may rely on the NPCs that earlier ones spawn and the walls that they
// open. One that an earlier one makes impossible is accepted, and the tick passes over it. A spawn is the exception:
// it is refused, since its id is promised.
// Until `take`, every call must be given the same world at the same tick. Its rules may change.
class PendingCommands {
 public:
  PendingCommands() = default;
  // Commands that were accepted before, as a recording holds them.
  explicit PendingCommands(std::vector<Command> commands) : commands_(std::move(commands)) {}

  // Queues the command, or says why it is refused.
  std::optional<std::string> add(const World& world, Command command);
  // The id of the NPC that the last spawn will make. Only right after `add` has accepted that spawn.
  NpcId newest_npc(const World& world) const { return world.next_id() + static_cast<NpcId>(newborns_.size()) - 1; }

  std::span<const Command> commands() const { return commands_; }
  // Empties the queue, for `World::step`.
  std::vector<Command> take();

 private:
  std::optional<std::string> refusal(const World& world, const Command& command) const;
  void foresee(const World& world, const Command& command);
  nav::TerrainId coming_terrain(const World& world, Cell cell) const;
  void review(const World& world);

  std::vector<Command> commands_;

  // What those commands will do under `program_`.
  std::shared_ptr<const program::Program> program_;
  std::vector<StateId> newborns_;                              // in id order
  std::unordered_map<std::uint32_t, nav::TerrainId> terrain_;  // by the cell's reading rank
};

}  // namespace npcsim::sim
