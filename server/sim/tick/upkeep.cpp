// The end of a tick: others get to see what changed, the dead go, and storage is kept in shape.
#include <algorithm>
#include <functional>

#include "sim/npc/walker.hpp"
#include "sim/tick/phases.hpp"

namespace npcsim::sim {
namespace {

// Gives whether any has changed.
bool recount_later_regions(Engine& engine, Slot slot) {
  const NpcStore& npcs = engine.npcs;
  const program::MachineCode& machine = engine.machine_of(npcs.state[slot]);
  bool changed = false;
  for (std::uint32_t region = 1; region < machine.regions; ++region) {
    const auto before = static_cast<StateId>(npcs.seen_values.at(slot, machine.state_column(region)));
    const auto now = static_cast<StateId>(npcs.values.at(slot, machine.state_column(region)));
    if (before == now) continue;
    if (before != kNoState) engine.count_in(before, -1);
    if (now != kNoState) engine.count_in(now, 1);
    changed = true;
  }
  return changed;
}

void publish_changes(Engine& engine, Worker& worker) {
  NpcStore& npcs = engine.npcs;
  std::size_t restated = 0;
  for (const Slot slot : worker.changed) {
    npcs.clear(slot, kChanged);
    const bool changed_region = engine.plans[npcs.state[slot]].has_regions && recount_later_regions(engine, slot);
    npcs.publish_values(slot);
    if (npcs.seen_state[slot] == npcs.state[slot] && !changed_region) continue;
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

void for_each_layer(Engine& engine, FunctionRef<void(IndexLayer&)> job) {
  const auto layers = engine.indexes->layers();
  if (engine.npcs.id.size() > engine.options.job_size) {
    engine.pool.run(layers.size(), [&](std::size_t number, unsigned /*worker*/) { job(*layers[number]); });
  } else {
    for (const auto& layer : layers) job(*layer);
  }
}

void pack_layer(IndexLayer& layer) {
  for (const auto& index : layer.indexes()) {
    if (index->awaits_packing()) index->pack();
  }
}

// Packing here overlaps with the upkeep of other layers, but newcomers would undo it.
void prepare_layer(const Engine& engine, IndexLayer& layer) {
  for (const auto& index : layer.indexes()) index->prepare_for_queries();
  if (engine.births.empty()) pack_layer(layer);
}

void update_indexes(Engine& engine) {
  for_each_layer(engine, [&](IndexLayer& layer) {
    for (const Worker& worker : engine.workers) layer.follow_states(worker.changed);
    for (const Worker& worker : engine.workers) layer.follow_moves(worker.crossed);
    if (engine.leaving.empty()) prepare_layer(engine, layer);
  });
  for (Worker& worker : engine.workers) {
    // A bucket is about four cells wide.
    engine.disorder += worker.crossed.size() / (engine.has_slow_ground ? 4 : 1);
    worker.changed.clear();
    worker.crossed.clear();
  }
}

// Many short passes are used, so that their cache misses overlap.
void remove_leavers(Engine& engine) {
  NpcStore& npcs = engine.npcs;
  std::vector<Slot> gaps(engine.leaving.size());
  std::ranges::transform(engine.leaving, gaps.begin(), [&](NpcId npc) { return npcs.slots.find(npc); });
  std::ranges::sort(gaps, std::greater());
  for (const Slot slot : gaps) {
    engine.count_in(npcs.state[slot], -1);
    engine.for_later_regions(slot, npcs.values, [&](StateId state) { engine.count_in(state, -1); });
  }
  const Slot size_before = npcs.size();
  for (const Slot slot : gaps) {
    if (npcs.has_bodies && npcs.body[slot] != kNoBody) engine.crowd.remove(npcs.body[slot]);
  }
  npcs.remove(gaps);
  for (const Slot slot : gaps) {
    if (npcs.has_bodies && slot < npcs.size()) engine.crowd.note_slot(npcs, slot);
  }
  for_each_layer(engine, [&](IndexLayer& layer) {
    layer.follow_removal(gaps, size_before);
    prepare_layer(engine, layer);
  });
  engine.disorder += kDisorderPerBirthOrDeath * gaps.size();
  engine.log.deaths.swap(engine.leaving);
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

void pack_busy_indexes(Engine& engine) {
  if (std::ranges::any_of(engine.indexes->all(), &SpatialIndex::awaits_packing)) {
    for_each_layer(engine, [](IndexLayer& layer) { pack_layer(layer); });
  }
}

void publish(Engine& engine) {
  constexpr std::uint64_t kCrossingsPerNpcBetweenSorts = 8;
  for (Worker& worker : engine.workers) publish_changes(engine, worker);
  engine.drop_sieve_trees();
  update_indexes(engine);
  if (!engine.leaving.empty()) remove_leavers(engine);
  collect_waypoints(engine);
  // First thinks were spread at tick 0, so storage can now be sorted by think tick.
  if (engine.tick == 0 || engine.options.shuffle_storage ||
      engine.disorder > kCrossingsPerNpcBetweenSorts * engine.npcs.id.size()) {
    sort_storage(engine);
  }
}

}  // namespace npcsim::sim
