// The end of a tick: others get to see what changed, the dead go, and storage is kept in shape.
#include <algorithm>
#include <functional>

#include "sim/phases.hpp"
#include "sim/walker.hpp"

namespace npcsim::sim {
namespace {

void publish_changes(Engine& engine, Worker& worker) {
  NpcStore& npcs = engine.npcs;
  std::size_t restated = 0;
  for (const Slot slot : worker.changed) {
    npcs.clear(slot, kChanged);
    npcs.publish_values(slot);
    if (npcs.seen_state[slot] == npcs.state[slot]) continue;
    engine.count_in(npcs.seen_state[slot], -1);
    engine.count_in(npcs.state[slot], 1);
    npcs.seen_state[slot] = npcs.state[slot];
    worker.changed[restated++] = slot;
  }
  worker.changed.resize(restated);
  worker.entered.move_into(engine.entered);
  worker.taken.move_into(engine.taken);
  engine.transition_count += std::exchange(worker.transition_count, 0);
}

void for_each_index(Engine& engine, FunctionRef<void(SpatialIndex&)> job) {
  const auto indexes = engine.indexes->all();
  if (engine.npcs.id.size() > engine.options.job_size) {
    engine.pool.run(indexes.size(), [&](std::size_t number, unsigned /*worker*/) { job(*indexes[number]); });
  } else {
    for (const auto& index : indexes) job(*index);
  }
}

void update_indexes(Engine& engine) {
  for_each_index(engine, [&](SpatialIndex& index) {
    for (const Worker& worker : engine.workers) {
      for (const Slot slot : worker.changed) index.update(slot);
      for (const Slot slot : worker.crossed) index.update_if_member(slot);
    }
    if (engine.leaving.empty()) index.prepare_for_queries();
  });
  for (Worker& worker : engine.workers) {
    engine.disorder += worker.crossed.size();
    worker.changed.clear();
    worker.crossed.clear();
  }
}

// In many short passes, whose misses of the cache can overlap.
void remove_leavers(Engine& engine) {
  NpcStore& npcs = engine.npcs;
  std::vector<Slot> gaps(engine.leaving.size());
  std::ranges::transform(engine.leaving, gaps.begin(), [&](NpcId npc) { return npcs.slots.find(npc); });
  std::ranges::sort(gaps, std::greater());
  for (const Slot slot : gaps) engine.count_in(npcs.state[slot], -1);
  const Slot size_before = npcs.size();
  npcs.remove(gaps);
  for_each_index(engine, [&](SpatialIndex& index) {
    index.follow_removal(gaps, size_before);
    index.prepare_for_queries();
  });
  engine.disorder += kDisorderOfALife * gaps.size();
  engine.leaving.clear();
}

void collect_waypoints(Engine& engine) {
  constexpr std::size_t kSlack = 4096;
  NpcStore& npcs = engine.npcs;
  std::size_t stored = 0;
  for (const Worker& worker : engine.workers) stored += worker.waypoint_pool.size();
  if (stored < 4 * engine.live_waypoints + npcs.id.size() + kSlack && !engine.options.shuffle_storage) return;
  WaypointPool live;
  for (Slot slot = 0; slot < npcs.size(); ++slot) {
    if (npcs.tail[slot] != nullptr) npcs.tail[slot] = live.add(waypoints_of(npcs.tail[slot]), goal_of(npcs, slot));
  }
  engine.live_waypoints = live.size();
  for (Worker& worker : engine.workers) worker.waypoint_pool = {};
  engine.workers[0].waypoint_pool = std::move(live);
}

}  // namespace

void publish(Engine& engine) {
  constexpr std::uint64_t kCrossingsAnNpcBetweenSorts = 8;
  for (Worker& worker : engine.workers) publish_changes(engine, worker);
  update_indexes(engine);
  if (!engine.leaving.empty()) remove_leavers(engine);
  collect_waypoints(engine);
  // Tick 0 has set everyone's rhythm.
  if (engine.tick == 0 || engine.options.shuffle_storage ||
      engine.disorder > kCrossingsAnNpcBetweenSorts * engine.npcs.id.size()) {
    sort_storage(engine);
  }
}

}  // namespace npcsim::sim
