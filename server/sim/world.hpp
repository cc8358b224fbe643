// A running simulation. One thread at a time may use a world; two worlds share nothing that changes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/function_ref.hpp"
#include "nav/grid.hpp"
#include "program/program.hpp"
#include "sim/command.hpp"
#include "sim/observations.hpp"
#include "sim/world_options.hpp"
#include "sim/world_state.hpp"

namespace npcsim::sim {

struct Engine;
class NativeTap;

// A scenario's mistake throws RunError. The world can then still be read, but not stepped.
class World {
 public:
  // Runs tick 0.
  World(std::shared_ptr<const program::Program> program, const WorldOptions& options);
  // Continues a saved run, with its seed. Throws InputError if the state does not fit the program.
  World(std::shared_ptr<const program::Program> program, const WorldState& state, const WorldOptions& options);
  World(World&&) noexcept;
  World& operator=(World&&) noexcept;
  ~World();

  // Runs the next tick. Commands apply in order; one that `refusal` objects to at its turn is skipped.
  void step(std::span<const Command> commands = {}, FunctionRef<void(Phase)> phase_ended = {});
  std::optional<std::string> refusal(const Command& command) const;
  // A tick in which this event and those it causes are delivered, and nobody thinks or moves.
  void feed(NpcId npc, std::string_view event);
  // New rules from the next tick on, for the NPCs as they are. If it throws InputError, the old ones stay.
  void reload(std::shared_ptr<const program::Program> program);
  WorldState save() const;
  // Goes back or ahead to a saved state, without preparing the map again.
  void restore(std::shared_ptr<const program::Program> program, const WorldState& state);

  const std::shared_ptr<const program::Program>& program() const;
  const WorldOptions& options() const;
  std::uint64_t seed() const;
  bool has_failed() const;
  Tick tick() const;
  // Costs a pass over all NPCs.
  std::uint64_t hash() const;
  // The id that the next SpawnNpc command gives.
  NpcId next_id() const;
  NpcColumns npcs() const;
  // Where that NPC is in `npcs()`.
  std::optional<std::size_t> find(NpcId npc) const;
  // The innermost state of each active region of the NPC at that place in `npcs()`, in written order.
  void for_each_innermost(std::size_t index, FunctionRef<void(StateId)> visit) const;
  struct Shape {
    Fixed radius = 0;
    std::optional<Fixed> facing;
    Fixed fov = 0;
  };
  // Whether any machine has a radius or a facing.
  bool has_shapes() const;
  // These two are also by place in `npcs()`. A velocity is in cells a second, and needs bodies, code that reads one, or
  // WorldOptions::keeps_velocities.
  Shape shape(std::size_t index) const;
  std::optional<Point> velocity(std::size_t index) const;
  // A variable, a stored field, "time_in_state", "position" or "velocity".
  std::optional<Value> read_value(std::size_t index, std::string_view name) const;
  // The same of all NPCs, as the library's `World::read_column` gives it. Throws InputError if no machine has it.
  std::size_t read_column(std::string_view name, std::span<double> buffer) const;
  std::optional<NpcReport> report(NpcId npc) const;
  std::vector<NamedValue> world_variables() const;

  struct ClaimLine {
    NpcId target = kNoNpc;
    std::vector<NpcId> holders;
    std::vector<NpcId> waiting;  // the next to be served first
    std::size_t holder_count = 0;
    std::size_t waiting_count = 0;
  };
  // The line for that NPC, if there is one, then each that it is in. Each list is cut to `most`.
  std::vector<ClaimLine> claim_lines(NpcId npc, std::size_t most) const;
  const nav::Ground& ground() const;
  const nav::Grid& walls() const;
  const nav::Grid& open_cells() const;  // `walls`, less the cells that NPCs hold

  std::span<const std::uint32_t> population() const;  // by StateId, those in its children included
  std::span<const std::uint64_t> entered() const;     // by StateId
  std::span<const std::uint64_t> taken() const;       // by TransitionId
  std::uint64_t transition_count() const;             // of those with a target, and of scripts'

  // As `subject`, if the code was compiled for one. A RunError from these leaves the world sound.
  Value evaluate(const lang::Code& code, NpcId subject = kNoNpc, std::vector<NamedValue>* seen = nullptr) const;
  std::vector<NpcId> select(const lang::Selector& selector) const;  // in id order

  // While it lives, those two together may do this many steps of about 20 ns, and then throw a RunError. They count
  // code run, candidates tried and scripts' work. Only one may live at a time, and the world must not change meanwhile.
  class WorkLimit {
   public:
    WorkLimit(const World& world, std::uint64_t steps);
    WorkLimit(const WorkLimit&) = delete;
    WorkLimit& operator=(const WorkLimit&) = delete;
    ~WorkLimit();

    std::uint64_t spent() const;

   private:
    Engine& engine_;
  };

  // Since the start, or the last reload or restore. Empty without WorldOptions::profile_clock.
  Profile profile() const;

  // Of the last tick alone.
  std::span<const TransitionRecord> transitions() const;  // in the order taken, while they are logged
  std::span<const ActionRecord> actions() const;          // in no order, while transitions are logged
  std::span<const Remark> remarks() const;                // on watched NPCs
  std::span<const Message> messages() const;
  std::span<const Emission> emissions() const;  // phase by phase, in id order
  std::span<const NpcId> leaps() const;         // who was teleported or picked up, in no order
  std::span<const Cell> changed_cells() const;  // in `ground`; read it anew after a reload or restore
  struct Newborns {
    NpcId first = 0;
    std::uint32_t count = 0;
  };
  Newborns born() const;
  std::span<const NpcId> died() const;      // in id order
  std::span<const Message> halted() const;  // with their errors

  // Null for none.
  void tap_natives(NativeTap* tap);
  void log_transitions(bool wanted);
  void watch(std::vector<NpcId> npcs);

 private:
  std::unique_ptr<Engine> engine_;
};

// "tagged", "next", "after" or "script".
std::string_view cause_of(const program::Program& program, const TransitionRecord& record);

}  // namespace npcsim::sim
