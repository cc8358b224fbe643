// All living NPCs, one array a field, without gaps. No result may depend on their order.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/geometry.hpp"
#include "core/ids.hpp"
#include "core/worker_pool.hpp"
#include "sim/id_map.hpp"

namespace npcsim::program {
struct Program;
}

namespace npcsim::sim {

template <class Element>
class Column : public std::vector<Element> {
 public:
  Element& operator[](Slot slot) { return this->data()[slot]; }
  const Element& operator[](Slot slot) const { return this->data()[slot]; }
};

// The bits of NpcStore::flags, which only the NPC's own worker touches.
inline constexpr std::uint8_t kRouted = 1;
inline constexpr std::uint8_t kArrived = 2;
inline constexpr std::uint8_t kChanged = 4;  // in something that others read
inline constexpr std::uint8_t kHalted = 8;   // despawning, or its code failed
inline constexpr std::uint8_t kRefused =
    16;  // its route is older than the last move asked for, so its end is no arrival

struct NpcStore {
  NpcStore() = default;
  explicit NpcStore(const program::Program& program);

  Slot size() const { return static_cast<Slot>(id.size()); }
  Point position(Slot slot) const { return {x[slot], y[slot]}; }
  bool has(Slot slot, std::uint8_t flag) const { return (flags[slot] & flag) != 0; }
  void clear(Slot slot, std::uint8_t flag) { flags[slot] &= static_cast<std::uint8_t>(~flag); }

  // Makes room at the end, and gives the first new slot; each is then filled by `place`.
  Slot grow(std::size_t count);
  void place(Slot slot, NpcId npc, StateId innermost, Point where);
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

  std::vector<Column<std::int64_t>> values;
  std::vector<Column<std::int64_t>> seen_values;  // of the columns that others read; the rest stay empty
  std::vector<bool> shared;
  std::vector<Column<Tick>> timers;
  Column<Tick> next_timer;  // empty without timers
  std::vector<Column<StateId>> histories;

 private:
  // Calls visit(column, value of a new element).
  template <class Visitor>
  void for_each_column(Visitor visit);
};

}  // namespace npcsim::sim
