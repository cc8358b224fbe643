// All living NPCs, one array a field, without gaps. No result may depend on their order.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/geometry.hpp"
#include "core/ids.hpp"
#include "core/worker_pool.hpp"
#include "program/program.hpp"
#include "sim/store/columns.hpp"
#include "sim/store/id_map.hpp"

namespace npcsim::sim {

// The bits of NpcStore::flags, which only the NPC's own worker touches.
inline constexpr std::uint8_t kRouted = 1;
inline constexpr std::uint8_t kArrived = 2;
inline constexpr std::uint8_t kChanged = 4;  // in something that others read
inline constexpr std::uint8_t kHalted = 8;   // despawning, or its code failed
// The last move asked for found no way, so reaching the end of the older route does not count as arriving.
inline constexpr std::uint8_t kRefused = 16;
inline constexpr std::uint8_t kCarried = 32;  // its field `carrier` is not nil
inline constexpr std::uint8_t kStirred = 64;  // its body must be refreshed

struct NpcStore {
  NpcStore() = default;
  NpcStore(const program::Program& program, bool keeps_velocities);

  Slot size() const { return static_cast<Slot>(id.size()); }
  Point position(Slot slot) const { return {x[slot], y[slot]}; }
  bool has(Slot slot, std::uint8_t flag) const { return (flags[slot] & flag) != 0; }
  // In anything that others read.
  bool differs_from_seen(Slot slot) const { return has(slot, kChanged) || state[slot] != seen_state[slot]; }
  void clear(Slot slot, std::uint8_t flag) { flags[slot] &= static_cast<std::uint8_t>(~flag); }

  // Makes room at the end, and gives the first new slot; each is then filled by `place`.
  Slot grow(std::size_t count);
  void place(Slot slot, NpcId npc, StateId innermost, Point where, const program::MachineCode& machine);
  // The last NPCs take these slots, which come highest first.
  void remove(std::span<const Slot> gaps);
  // Slot n gets the NPC that is now in order[n].
  void reorder(std::span<const Slot> order, WorkerPool& pool);
  // Lets others see this NPC's variables as they now are.
  void publish_values(Slot slot);

  IdMap slots;
  Column<NpcId> id;
  Column<StateId> state;
  Column<StateId> seen_state;  // as others see it: from when the tick began
  Column<std::int32_t> x;
  Column<std::int32_t> y;
  Column<Tick> next_think;
  Column<Tick> pause;  // think_every, in ticks
  Column<std::uint8_t> flags;

  // The leg being walked: position = floor(from + span × progress / 2^31), which is exactly on its line.
  Column<std::int32_t> from_x;
  Column<std::int32_t> from_y;
  Column<std::int32_t> span_x;
  Column<std::int32_t> span_y;
  Column<std::uint32_t> progress;
  Column<std::uint32_t> pace;  // progress a tick; 0 at rest
  Column<const Point*> tail;   // the rest of the route; see WaypointPool

  Column<std::uint32_t> draws;
  Column<std::uint8_t> controlled;
  Column<std::uint8_t> rounds;  // in which it has received, this tick

  ColumnSet<std::int64_t> values;
  ColumnSet<std::int64_t> seen_values;  // of the columns that others read
  std::vector<std::uint8_t> shared;     // by column: whether others read it
  ColumnSet<Tick> timers;
  Column<Tick> next_timer;  // empty without timers
  ColumnSet<StateId> histories;
  bool has_claims = false;
  Column<std::uint32_t> claimants;  // who hold it or wait for it; empty without claims
  bool has_bodies = false;
  Column<std::int32_t> body;  // its index in the Crowd, or 0; these two are empty without bodies
  Column<NpcId> quarry;
  bool tracks_movement = false;
  Column<std::int32_t> last_x;  // before the last Move phase; empty unless movement is tracked
  Column<std::int32_t> last_y;

 private:
  // Calls visit(column, value of a new element).
  template <class Visitor>
  void for_each_column(Visitor visit);
  void for_each_set(auto visit);

  std::vector<std::uint32_t> shared_columns_;
};

}  // namespace npcsim::sim
