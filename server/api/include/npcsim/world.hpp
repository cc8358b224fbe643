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
  std::span<const StateId> states;  // innermost; with regions, of the first
  std::span<const std::int32_t> x;  // in units of 1/65,536 of a cell
  std::span<const std::int32_t> y;

  std::size_t size() const { return ids.size(); }
  Vec2 position(std::size_t index) const { return {x[index] / kUnitsInCell, y[index] / kUnitsInCell}; }
};

// A call of `emit`.
struct Emitted {
  NpcId npc = 0;
  std::string name;
  double value = 0;
  friend bool operator==(const Emitted&, const Emitted&) = default;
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
  // The innermost state of each of its active regions, in written order.
  std::vector<StateId> states(NpcId npc) const;
  // The NPC that it holds by a claim; of several, that of the innermost state of the last region.
  std::optional<NpcId> claimed(NpcId npc) const;
  // One of its machine's `vars`, or `speed`, `think_every` or `time_in_state`.
  Datum get(NpcId npc, std::string_view variable) const;
  // An expression such as a metric has: "count(wolf)", "world.alarm".
  Datum evaluate(std::string_view expression) const;
  // The same, as that NPC would ask it: "place_in_line()", "claims(self)", "is(self, guard.alert)".
  Datum evaluate_for(NpcId npc, std::string_view expression) const;
  // `get` and `evaluate` for the value of an enum, which a Datum cannot hold.
  std::string get_name(NpcId npc, std::string_view variable) const;
  std::string evaluate_name(std::string_view expression) const;
  // The name of the terrain of the cell that holds the place.
  std::string terrain(Vec2 place) const;
  // In the last tick.
  std::vector<Emitted> emitted() const;
  // What scripts printed in the last tick.
  std::vector<std::string> printed() const;

  // These are checked at once, and applied in order when the next step begins.
  // `state` is a machine or one of its states. The id serves for `send`, `set` and `remove` at once.
  NpcId spawn(std::string_view state, Vec2 place);
  void remove(NpcId npc);
  void send(NpcId npc, std::string_view event, double value = 0);
  // `selector` is a machine, one of its states, or "any".
  void send_all(std::string_view selector, std::string_view event, double value = 0);
  void set(NpcId npc, std::string_view variable, const Datum& value);
  void set_world(std::string_view variable, const Datum& value);
  // The same two, for the value of an enum.
  void set_name(NpcId npc, std::string_view variable, std::string_view name);
  void set_world_name(std::string_view variable, std::string_view name);
  // Of the cell that holds the place. "ground" and "wall" always exist.
  void set_terrain(Vec2 place, std::string_view name);

 private:
  struct Parts;
  Parts& parts() const;
  std::unique_ptr<Parts> parts_;
};

}  // namespace npcsim
