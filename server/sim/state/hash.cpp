#include "sim/state/hash.hpp"

#include <bit>

#include "core/hash.hpp"
#include "sim/npc/walker.hpp"
#include "sim/state/body_records.hpp"
#include "sim/state/checkpoint.hpp"

namespace npcsim::sim {
namespace {

std::uint64_t hash_point(std::uint64_t hash, Point point) {
  return combine(hash, static_cast<std::uint64_t>(pack_point(point)));
}

std::uint64_t hash_route(std::uint64_t hash, const NpcStore& npcs, Slot slot) {
  hash = hash_point(hash_point(combine(hash, npcs.progress[slot]), leg_start(npcs, slot)), leg_end(npcs, slot));
  for (const Point waypoint : waypoints_of(npcs.tail[slot])) hash = hash_point(hash, waypoint);
  return hash_point(hash, goal_of(npcs, slot));
}

// The fields and their order are released: docs/determinism.md lists them.
std::uint64_t hash_npc(const Engine& engine, Slot slot) {
  const NpcStore& npcs = engine.npcs;
  const program::MachineCode& machine = engine.machine_of(npcs.state[slot]);
  const std::uint32_t marks = (npcs.has(slot, kArrived) ? 1U : 0U) | (npcs.controlled[slot] != 0 ? 2U : 0U) |
                              (npcs.has(slot, kRefused) ? 4U : 0U);
  std::uint64_t hash = combine(engine.plans[npcs.state[slot]].name_hash, pair_words(npcs.id[slot], marks));
  hash = hash_point(hash, npcs.position(slot));
  hash = combine(hash, pair_words(npcs.next_think[slot], npcs.draws[slot]));
  for (std::size_t column = 0; column < machine.required_columns; ++column)
    hash = combine(hash, static_cast<std::uint64_t>(npcs.values.at(slot, column)));
  for (std::size_t timer = 0; timer < machine.timers; ++timer) hash = combine(hash, npcs.timers.at(slot, timer));
  for (std::size_t history = 0; history < machine.histories; ++history) {
    const StateId child = npcs.histories.at(slot, history);
    hash = combine(hash, child == kNoState ? 0 : engine.plans[child].name_hash);
  }
  if (npcs.has(slot, kRouted)) hash = hash_route(hash, npcs, slot);
  for (std::size_t column = machine.required_columns; column < machine.columns.size(); ++column) {
    const program::ValueColumn& about = machine.columns[column];
    const std::int64_t bits = npcs.values.at(slot, column);
    if (bits == about.fallback || !about.is_hashed) continue;
    const bool is_state = about.role == program::ColumnRole::RegionState;
    hash = combine(combine(hash, about.name_hash),
                   is_state ? engine.plans[static_cast<StateId>(bits)].name_hash : static_cast<std::uint64_t>(bits));
  }
  if (!npcs.has_bodies || npcs.body[slot] == kNoBody) return hash;
  const auto words = std::bit_cast<BodyWords>(record_of_body(engine, slot));
  for (std::size_t at = 0; at < words.size(); at += 2)
    hash = combine(hash, pair_words(static_cast<std::uint32_t>(words[at]), static_cast<std::uint32_t>(words[at + 1])));
  return hash;
}

std::uint64_t hash_surroundings(const Engine& engine) {
  std::uint64_t hash = combine(0, pair_words(engine.tick, engine.next_id));
  for (const std::int64_t bits : engine.world) hash = combine(hash, static_cast<std::uint64_t>(bits));
  for (const Birth& birth : engine.births) {
    hash = hash_point(combine(combine(hash, engine.plans[birth.state].name_hash), birth.parent), birth.place);
    if (birth.value != 0) hash = combine(hash, static_cast<std::uint64_t>(birth.value));
  }
  for (const auto& [npc, cell] : engine.landscape.holds()) hash = hash_point(combine(hash, npc), centre_of(cell));
  WorldState ground;
  save_ground(engine, ground);
  for (const Cell cell : ground.flipped_walls) hash = hash_point(hash, centre_of(cell));
  for (const auto& [cell, terrain] : ground.changed_terrain) {
    hash = combine(hash_point(hash, centre_of(cell)),
                   static_cast<std::uint64_t>(engine.program->symbols.terrain_bits[terrain]));
  }
  return hash;
}

}  // namespace

std::uint64_t hash_world(Engine& engine) {
  std::atomic<std::uint64_t> sum = hash_surroundings(engine);
  engine.for_slots(0, [&](Worker& /*worker*/, Slot begin, Slot end) {
    std::uint64_t part = 0;
    for (Slot slot = begin; slot < end; ++slot) part += hash_npc(engine, slot);
    sum += part;
  });
  return sum;
}

}  // namespace npcsim::sim
