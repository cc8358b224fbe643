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

namespace api {
struct Inside;
}

struct WorldOptions {
  std::uint64_t seed = 1;
  unsigned threads = 1;            // changes the speed, never a result
  bool halt_failing_npcs = false;  // an NPC whose code fails is halted and reported, and the world goes on
  bool list_transitions = true;    // without it, `transitions` is empty and steps are a little quicker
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

// A transition with a target. Both states are innermost.
struct StateChange {
  NpcId npc = 0;
  StateId from = 0;
  StateId to = 0;
  std::string_view cause;  // the event, "next", "after" or "script"; it lasts until the world's rules change
  std::optional<NpcId> sender{};
  friend bool operator==(const StateChange&, const StateChange&) = default;
};

// An NPC whose code has failed, under WorldOptions::halt_failing_npcs.
struct Halted {
  NpcId npc = 0;
  std::string error;
};

// One thread at a time may use a world, and a native function may not use the world that calls it.
// A refused call throws Error and changes nothing.
class World {
 public:
  // Runs tick 0, which spawns the scenario's NPCs.
  explicit World(const Scenario& scenario, const WorldOptions& options = {});
  // Continues a save, with its seed. If the scenario was edited since, the save is carried over as by `reload`.
  static World load(const Scenario& scenario, std::string_view save, const WorldOptions& options = {});
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  // Runs one tick. After a scenario's mistake has thrown, the world can be read and restored, but not stepped or saved.
  void step();
  Tick tick() const;
  // Of the whole state, as `npcsim run` prints it. Costs a pass over all NPCs.
  std::uint64_t hash() const;

  // The rules in force. State ids follow these after a reload.
  Scenario scenario() const;

  Npcs npcs() const;
  // One value for each NPC, in the order of `npcs()`: a variable, a field such as "facing", "position", or "velocity"
  // in cells a second. A point takes two elements. A duration is in seconds, a boolean 0 or 1, an NPC its id, nil -1,
  // and a name its index in its enum. Where a machine lacks the variable, it is NaN.
  std::vector<double> column(std::string_view name) const;
  // The same into a buffer of yours. Gives the size needed, and writes nothing if the buffer is shorter.
  std::size_t read_column(std::string_view name, std::span<double> buffer) const;
  // The NPC's index in `npcs()`, if it is alive.
  std::optional<std::size_t> find(NpcId npc) const;
  // The innermost state of each of its active regions, in written order.
  std::vector<StateId> states(NpcId npc) const;
  // The waypoints that it has still to walk.
  std::vector<Vec2> route(NpcId npc) const;
  // The NPC that it holds by a claim; of several, that of the innermost state of the last region.
  std::optional<NpcId> claimed(NpcId npc) const;
  // One of its machine's `vars`, a field such as `speed` or `facing`, `time_in_state`, `position` or `velocity`.
  Datum get(NpcId npc, std::string_view variable) const;
  Datum get_world(std::string_view variable) const;
  // An expression such as a metric has: "count(wolf)", "world.alarm".
  Datum evaluate(std::string_view expression) const;
  // The same, as that NPC would ask it: "place_in_line()", "claims(self)", "is(self, guard.alert)".
  Datum evaluate_for(NpcId npc, std::string_view expression) const;
  // `get` and `evaluate` for the value of an enum, which a Datum cannot hold.
  std::string get_name(NpcId npc, std::string_view variable) const;
  std::string evaluate_name(std::string_view expression) const;
  // The name of the terrain of the cell that holds the place.
  std::string terrain(Vec2 place) const;
  // Every cell, row by row, as an index into Description::terrains.
  std::vector<std::uint8_t> terrain_cells() const;

  // All that happened in the last tick. A load, restore, reload or set_param empties these.
  std::vector<Emitted> emitted() const;
  std::vector<StateChange> transitions() const;  // in the order taken
  std::vector<NpcId> born() const;               // in id order; one that lived for less than a tick has `died` too
  std::vector<NpcId> died() const;               // in id order
  std::vector<Halted> halted() const;
  std::vector<std::string> printed() const;  // by scripts
  std::vector<Vec2> changed_cells() const;   // the centres of those whose terrain changed

  // These are checked at once, and applied in order when the next step begins.
  // `state` is a machine or one of its states. Every command takes the new id at once.
  NpcId spawn(std::string_view state, Vec2 place);
  void remove(NpcId npc);
  // Puts it there, as `teleport` does. A facing is in degrees, and needs a machine that has one.
  void place(NpcId npc, Vec2 place, std::optional<double> facing = {});
  // While it is controlled, its own calls to move do nothing. Either change stops it.
  void take_over(NpcId npc, bool controlled = true);
  // Sends it along a route to the goal, or without one stops it.
  void steer(NpcId npc, std::optional<Vec2> goal);
  void send(NpcId npc, std::string_view event, double value = 0);
  // `selector` is a machine, one of its states, or "any".
  void send_all(std::string_view selector, std::string_view event, double value = 0);
  // The same two, as if `sender` had sent the event: for what the player does to others.
  void send_as(NpcId sender, NpcId npc, std::string_view event, double value = 0);
  void send_all_as(NpcId sender, std::string_view selector, std::string_view event, double value = 0);
  void set(NpcId npc, std::string_view variable, const Datum& value);
  void set_world(std::string_view variable, const Datum& value);
  // The same two, for the value of an enum.
  void set_name(NpcId npc, std::string_view variable, std::string_view name);
  void set_world_name(std::string_view variable, std::string_view name);
  // Of the cell that holds the place. "ground" and "wall" always exist.
  void set_terrain(Vec2 place, std::string_view name);
  void set_wall(Vec2 place, bool wall = true);

  // New rules, in force at once for the NPCs as they are. States and variables are matched by name.
  void reload(const Scenario& scenario);
  // `value` is an expression, as `--set` takes it. It stays in force through reloads and saves.
  void set_param(std::string_view name, std::string_view value);

  // Bytes that hold all that is needed to go on, with the commands that wait.
  std::string save() const;
  // As `load`, in place and under the present scenario.
  void restore(std::string_view save);

 private:
  friend struct api::Inside;
  struct Parts;
  explicit World(std::unique_ptr<Parts> parts);
  Parts& parts() const;
  std::unique_ptr<Parts> parts_;
};

}  // namespace npcsim
