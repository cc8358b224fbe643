// A running simulation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <npcsim/scenario.hpp>
#include <npcsim/types.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace npcsim {

struct WorldOptions {
  std::uint64_t seed = 1;
  unsigned threads = 1;  // changes the speed, never a result
};

// The world's own arrays, with one entry for each living NPC. They last until the next step, which may reorder them.
struct Npcs {
  static constexpr double kUnitsInCell = 65'536;

  std::span<const NpcId> ids;
  std::span<const StateId> states;  // innermost
  std::span<const std::int32_t> x;  // in units of 1/65,536 of a cell
  std::span<const std::int32_t> y;

  std::size_t size() const { return ids.size(); }
  Vec2 position(std::size_t index) const { return {x[index] / kUnitsInCell, y[index] / kUnitsInCell}; }
};

// One thread at a time may use a world, and a native function may not use the world that calls it.
// A refused call throws Error and changes nothing.
class World {
 public:
  // Runs tick 0, which spawns the scenario's NPCs.
  explicit World(const Scenario& scenario, const WorldOptions& options = {});
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  // Runs one tick. After a scenario's mistake has thrown, the world can still be read, but not stepped.
  void step();
  Tick tick() const;
  // Of the whole state, as `npcsim run` prints it. Costs a pass over all NPCs.
  std::uint64_t hash() const;

  Npcs npcs() const;
  // The NPC's index in `npcs()`, if it is alive.
  std::optional<std::size_t> find(NpcId npc) const;
  // One of its machine's `vars`, or `speed`, `think_every` or `time_in_state`.
  Datum get(NpcId npc, std::string_view variable) const;
  // An expression such as a metric has: "count(wolf)", "world.alarm".
  Datum evaluate(std::string_view expression) const;
  // What scripts printed in the last tick.
  std::vector<std::string> printed() const;

  // These are checked at once, and applied in order when the next step begins.
  // `state` is a machine or one of its states. The id serves for `send` and `remove` at once, and for all else later.
  NpcId spawn(std::string_view state, Vec2 place);
  void remove(NpcId npc);
  void send(NpcId npc, std::string_view event, double value = 0);
  // `selector` is a machine, one of its states, or "any".
  void send_all(std::string_view selector, std::string_view event, double value = 0);
  void set(NpcId npc, std::string_view variable, const Datum& value);
  void set_world(std::string_view variable, const Datum& value);

 private:
  struct Parts;
  Parts& parts() const;
  std::unique_ptr<Parts> parts_;
};

}  // namespace npcsim
