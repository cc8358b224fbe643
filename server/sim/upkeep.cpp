// The end of a tick: others get to see what changed, the dead go, and storage is kept in shape.
#include <algorithm>

#include "core/hash.hpp"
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

void update_indexes(Engine& engine) {
  const auto indexes = engine.indexes->all();
  const auto update = [&](std::size_t number, unsigned /*worker*/) {
    for (const Worker& worker : engine.workers) {
      for (const Slot slot : worker.changed) indexes[number]->update(slot);
      for (const Slot slot : worker.crossed) indexes[number]->update_if_member(slot);
    }
  };
  if (engine.npcs.id.size() > engine.options.job_size) {
    engine.pool.run(indexes.size(), update);
  } else {
    for (std::size_t number = 0; number < indexes.size(); ++number) update(number, 0);
  }
  for (Worker& worker : engine.workers) {
    engine.disorder += worker.crossed.size();
    worker.changed.clear();
    worker.crossed.clear();
  }
}

void remove_leavers(Engine& engine) {
  NpcStore& npcs = engine.npcs;
  for (const NpcId npc : engine.leaving) {
    const Slot slot = npcs.slots.find(npc);
    engine.count_in(npcs.state[slot], -1);
    for (const auto& index : engine.indexes->all()) {
      index->remove(slot);
      index->remove(npcs.size() - 1);
    }
    npcs.remove(slot);
    for (const auto& index : engine.indexes->all()) {
      index->fit_store();
      if (slot < npcs.size()) index->update(slot);
    }
  }
  engine.disorder += kDisorderOfALife * engine.leaving.size();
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

// A world that fits in the processor's cache gains nothing from order.
bool worth_sorting(const Engine& engine) {
  return engine.options.shuffle_storage || engine.npcs.id.size() > engine.options.job_size;
}

}  // namespace

void publish(Engine& engine) {
  constexpr std::uint64_t kCrossingsAnNpcBetweenSorts = 8;
  for (Worker& worker : engine.workers) publish_changes(engine, worker);
  update_indexes(engine);
  remove_leavers(engine);
  for (const auto& index : engine.indexes->all()) index->settle();
  collect_waypoints(engine);
  if (engine.options.shuffle_storage || engine.disorder > kCrossingsAnNpcBetweenSorts * engine.npcs.id.size())
    sort_storage(engine);
}

// In strips across the map, so that neighbours, and the walls round them, share cache lines.
void sort_storage(Engine& engine) {
  constexpr int kStripBits = 4;
  engine.disorder = 0;
  if (!worth_sorting(engine)) return;
  NpcStore& npcs = engine.npcs;
  std::vector<std::uint64_t> keys(npcs.id.size());
  for (Slot slot = 0; slot < npcs.size(); ++slot) {
    const Cell cell = cell_of(npcs.position(slot));
    const std::uint32_t rank = engine.options.shuffle_storage
                                   ? static_cast<std::uint32_t>(combine(engine.tick, npcs.id[slot]))
                                   : reading_rank({cell.x, cell.y >> kStripBits});
    keys[static_cast<std::size_t>(slot)] = pair_words(rank, static_cast<std::uint32_t>(slot));
  }
  std::ranges::sort(keys);
  std::vector<Slot> order(keys.size());
  std::ranges::transform(keys, order.begin(), [](std::uint64_t key) { return static_cast<Slot>(key); });
  npcs.reorder(order);
  engine.drop_indexes();
}

}  // namespace npcsim::sim
