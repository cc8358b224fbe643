// The Think phase: a vector scan finds who is due, and only they run.
#include <algorithm>

#include "sim/behaviour.hpp"
#include "sim/kernels.hpp"
#include "sim/phases.hpp"

namespace npcsim::sim {

void think(Engine& engine) {
  NpcStore& npcs = engine.npcs;
  const Tick now = engine.tick;
  const bool has_timers = !npcs.timers.empty();
  if (npcs.id.size() > engine.options.job_size) engine.indexes->find_busy();
  engine.for_slots(0, [&](Worker& worker, Slot begin, Slot end) {
    Slot* const due = worker.room_for_slots(static_cast<std::size_t>(end - begin) + kKernelSlack);
    const std::size_t due_count = find_due(npcs, begin, end, now, due);
    if (due_count > 0) engine.indexes->prefetch(begin, end);
    for (const Slot slot : std::span(due, due_count)) {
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
