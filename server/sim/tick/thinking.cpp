// The Think phase: a vector scan finds who is due, and only they run.
#include <algorithm>

#include "sim/npc/behaviour.hpp"
#include "sim/store/kernels.hpp"
#include "sim/store/prefetch.hpp"
#include "sim/tick/phases.hpp"

namespace npcsim::sim {
namespace {

constexpr std::size_t kJobsInCache = 2;

// The walls that these NPCs are about to look at. Whole rows are quicker to fetch than a spot for each NPC.
void prefetch_walls(const Engine& engine, std::span<const Slot> due) {
  constexpr std::int32_t kCellsPerCacheLine = 512;
  constexpr std::int32_t kMostLinesPerNpc = 3;
  const nav::Grid& cells = engine.landscape.open_cells();
  CellBox box{{cells.width(), cells.height()}, {}};
  for (const Slot slot : due) {
    const Cell cell = cell_of(engine.npcs.position(slot));
    box = {{std::min(box.first.x, cell.x), std::min(box.first.y, cell.y)},
           {std::max(box.last.x, cell.x), std::max(box.last.y, cell.y)}};
  }
  const std::int32_t lines = ((box.last.x - box.first.x) / kCellsPerCacheLine + 2) * (box.last.y - box.first.y + 1);
  if (lines > kMostLinesPerNpc * std::ssize(due)) {
    for (const Slot slot : due) {
      const Cell cell = cell_of(engine.npcs.position(slot));
      prefetch(cells.bits(cell.x, cell.y) ^ cells.bits(cell.x, cell.y + 1));
    }
    return;
  }
  for (std::int32_t y = box.first.y; y <= box.last.y; ++y) {
    for (std::int32_t x = box.first.x; x < box.last.x; x += kCellsPerCacheLine) prefetch(cells.bits(x, y));
    prefetch(cells.bits(box.last.x, y));
  }
}

}  // namespace

void think(Engine& engine) {
  NpcStore& npcs = engine.npcs;
  const Tick now = engine.tick;
  const bool has_timers = !npcs.timers.empty();
  const bool worth_prefetching =
      npcs.id.size() > kJobsInCache * engine.options.job_size && !engine.indexes->all().empty();
  engine.drop_sieve_trees();
  pack_busy_indexes(engine);
  if (worth_prefetching) engine.indexes->find_busy();
  engine.for_slots(0, [&](Worker& worker, Slot begin, Slot end) {
    Slot* const room = worker.room_for_slots(static_cast<std::size_t>(end - begin) + kKernelSlack);
    const std::span<const Slot> due(room, find_due(npcs, begin, end, now, room));
    if (worth_prefetching && !due.empty()) {
      engine.indexes->prefetch_neighbours(begin, end);
      prefetch_walls(engine, due);
    }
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
  NpcStore& npcs = engine.npcs;
  const auto postpone = [now = engine.tick](Tick& due) { due += due == now ? 1 : 0; };
  std::ranges::for_each(npcs.next_think, postpone);
  std::ranges::for_each(npcs.next_timer, postpone);
  for (Slot slot = 0; slot < npcs.size(); ++slot) {
    for (std::size_t timer = 0; timer < npcs.timers.width(slot); ++timer) postpone(npcs.timers.at(slot, timer));
  }
}

}  // namespace npcsim::sim
