// The Think phase: a vector scan finds who is due, and only they run.
#include <algorithm>

#include "sim/behaviour.hpp"
#include "sim/kernels.hpp"
#include "sim/phases.hpp"
#include "sim/warming.hpp"

namespace npcsim::sim {
namespace {

constexpr std::size_t kJobsInCache = 2;

// The neighbours and walls that these NPCs are about to look at.
void warm_surroundings(const Engine& engine, Slot begin, Slot end, std::span<const Slot> due) {
  engine.indexes->warm_round(begin, end);
  const nav::Grid& cells = engine.terrain.open_cells();
  for (const Slot slot : due) {
    const Cell cell = cell_of(engine.npcs.position(slot));
    warm(cells.bits(cell.x, cell.y) ^ cells.bits(cell.x, cell.y + 1));
  }
}

}  // namespace

void think(Engine& engine) {
  NpcStore& npcs = engine.npcs;
  const Tick now = engine.tick;
  const bool has_timers = !npcs.timers.empty();
  const bool worth_warming = npcs.id.size() > kJobsInCache * engine.options.job_size && !engine.indexes->all().empty();
  if (worth_warming) engine.indexes->find_busy();
  engine.for_slots(0, [&](Worker& worker, Slot begin, Slot end) {
    Slot* const room = worker.room_for_slots(static_cast<std::size_t>(end - begin) + kKernelSlack);
    const std::span<const Slot> due(room, find_due(npcs, begin, end, now, room));
    if (worth_warming && !due.empty()) warm_surroundings(engine, begin, end, due);
    for (const Slot slot : due) {
      if (engine.plans[npcs.state[slot]].idle && (!has_timers || npcs.next_timer[slot] != now)) {
        npcs.next_think[slot] = now + npcs.pause[slot];
      } else {
        Behaviour(engine, worker, slot).attempt([](Behaviour& npc) { npc.wake(); });
      }
    }
  });
  merge_workers(engine);
}

void postpone_due(Engine& engine) {
  const auto postpone = [&](Column<Tick>& column) { std::ranges::replace(column, engine.tick, engine.tick + 1); };
  postpone(engine.npcs.next_think);
  postpone(engine.npcs.next_timer);
  for (Column<Tick>& timers : engine.npcs.timers) postpone(timers);
}

}  // namespace npcsim::sim
