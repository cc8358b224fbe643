// The Move phase of NPCs with bodies. In each pass every body reads the others as the last pass left them.
#include <algorithm>
#include <atomic>
#include <bit>

#include "sim/npc/guide.hpp"
#include "sim/store/kernels.hpp"
#include "sim/tick/phases.hpp"

namespace npcsim::sim {
namespace {

void merge_crowd_changes(Engine& engine) {
  for (Worker& worker : engine.workers) {
    for (const PartyChange change : worker.party_changes) engine.crowd.apply(change);
    for (const std::int32_t index : worker.squad_work.woken) engine.crowd.wake(index);
    if (std::exchange(worker.outdates_grid, false)) engine.crowd.outdate_grid();
    worker.party_changes.clear();
    worker.squad_work.woken.clear();
  }
}

// Gives or takes a body as the NPC's radius says, and gives its index.
std::int32_t settle_membership(Engine& engine, Slot slot) {
  NpcStore& npcs = engine.npcs;
  npcs.clear(slot, kStirred);
  if (engine.radius_of(slot) > 0) {
    if (npcs.body[slot] == kNoBody) npcs.body[slot] = engine.crowd.add(slot);
  } else {
    if (npcs.body[slot] != kNoBody) engine.crowd.remove(std::exchange(npcs.body[slot], kNoBody));
    npcs.quarry[slot] = kNoNpc;
  }
  return npcs.body[slot];
}

std::uint32_t members_by_walls(const Engine& engine, const Squad& squad) {
  std::uint32_t bits = 0;
  for (std::size_t lane = 0; lane < Squad::kSize; ++lane) {
    const std::int32_t index = squad.members[lane];
    const Shown& shown = engine.crowd.shown(index);
    const std::int32_t reach = shown.radius() + BodyGrid::kLifetime * engine.crowd.longest_step(index);
    const nav::Grid& open = engine.landscape.ground().view(engine.crowd[index].view).open_cells();
    bits |= (shown.radius() > 0 && may_be_near_walls(open, shown.position(), reach) ? 1U : 0U) << lane;
  }
  return bits;
}

// Gives the most passes that a member takes in this tick.
std::int32_t prepare_squad(Engine& engine, const Pass& pass, const Squad& squad, SquadWork& work) {
  Crowd& crowd = engine.crowd;
  const nav::Ground& ground = engine.landscape.ground();
  std::int32_t most_passes = 0;
  std::uint32_t moving = 0;
  std::uint32_t steering = 0;
  work.walls.clear();
  work.wall_counts.fill(0);
  for (std::size_t lane = 0; lane < Squad::kSize; ++lane) {
    const std::int32_t index = squad.members[lane];
    const Body& body = crowd[index];
    const Shown& shown = crowd.shown(index);
    if (shown.is(kAsleep) || body.passes <= pass.number) {
      if (index != kNoBody) crowd.next(index) = shown;
      continue;
    }
    most_passes = std::max(most_passes, body.passes);
    moving |= 1U << lane;
    steering |= (body.stage >= Stage::Home && pass.steers(body.passes) ? 1U : 0U) << lane;
    if ((squad.by_walls >> lane & 1) == 0) continue;
    const nav::Grid& open = ground.view(body.view).open_cells();
    if (body.step == 0 || !may_be_near_walls(open, shown.position(), shown.radius() + body.step)) continue;
    const std::size_t before = work.walls.size();
    find_near_walls(open, engine.program->scenario.map->walls, shown.position(),
                    static_cast<std::int32_t>(nav::wall_radius(shown.radius())), body.step, work.walls);
    work.wall_counts[lane] = static_cast<std::int32_t>(work.walls.size() - before);
  }
  work.moving = moving;
  work.steering = steering;
  return most_passes;
}

// Nobody reads an NPC's own position during a pass, so that can change at once.
std::int32_t move_squad(Engine& engine, Worker& worker, const Pass& pass, Squad& squad, int shift) {
  Crowd& crowd = engine.crowd;
  SquadWork& work = worker.squad_work;
  if (squad.listed != crowd.grid_number()) squad.by_walls = members_by_walls(engine, squad);
  const std::int32_t most_passes = prepare_squad(engine, pass, squad, work);
  if (work.moving == 0) return 0;
  list_neighbours(crowd, squad, work);
  step_squad(crowd, squad, pass, work);
  for (std::uint32_t lanes = work.moving; lanes != 0; lanes &= lanes - 1) {
    const auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
    const std::int32_t index = squad.members[lane];
    const Body& body = crowd[index];
    Shown& next = crowd.next(index);
    engine.npcs.x[body.slot] = next.x;
    engine.npcs.y[body.slot] = next.y;
    if (crosses(crowd.shown(index).position(), next.position(), shift)) {
      worker.crossed.push_back(body.slot);
      if (engine.has_slow_ground) engine.stir(worker, body.slot);
    }
    if (Guide::is_needed(engine, body, next, work.signs[lane]))
      Guide(engine, worker, index, next).follow_step(work.signs[lane], pass.steers(body.passes));
  }
  return most_passes;
}

// The NPCs' columns are in another order than the bodies.
void prefetch_positions(const Engine& engine, const Squad& squad) {
  for (const std::int32_t index : squad.members) {
    const Slot slot = std::max(engine.crowd[index].slot, 0);
    __builtin_prefetch(engine.npcs.x.data() + slot);
    __builtin_prefetch(engine.npcs.y.data() + slot);
  }
  for (const Squad::Row& row : squad.contacts) __builtin_prefetch(&row);
}

}  // namespace

void share_out(Engine& engine, std::size_t count, std::size_t bodies_each,
               FunctionRef<void(Worker&, std::size_t begin, std::size_t end)> work) {
  const std::size_t size = std::max<std::size_t>(engine.options.job_size / 16 / bodies_each, 1);
  engine.share((count + size - 1) / size,
               [&](Worker& worker, std::size_t job) { work(worker, job * size, std::min(count, (job + 1) * size)); });
}

void stir_bodies_by_changed_cells(Engine& engine) {
  if (!engine.npcs.has_bodies) return;
  engine.crowd.outdate_grid();
  const nav::Ground& ground = engine.landscape.ground();
  share_out(
      engine, static_cast<std::size_t>(engine.crowd.size()), 1,
      [&](Worker& worker, std::size_t begin, std::size_t end) {
        for (auto index = static_cast<std::int32_t>(begin); index < static_cast<std::int32_t>(end); ++index) {
          const Shown& shown = engine.crowd.shown(index);
          if (shown.radius() == 0) continue;
          const Body& body = engine.crowd[index];
          const std::uint32_t cell = reading_rank(cell_of(shown.position()));
          if ((engine.has_slow_ground && std::ranges::binary_search(ground.changed_cells(), cell, {}, reading_rank)) ||
              (shown.is(kAsleep) &&
               may_be_near_walls(ground.view(body.view).open_cells(), shown.position(), shown.radius())))
            engine.stir(worker, body.slot);
        }
      });
}

void refresh_bodies(Engine& engine) {
  if (!engine.npcs.has_bodies) return;
  std::vector<std::int32_t> stirred;
  for (Worker& worker : engine.workers) {
    for (const NpcId npc : worker.stirred) {
      const Slot slot = engine.npcs.slots.find(npc);
      if (slot != kNil && settle_membership(engine, slot) != kNoBody) stirred.push_back(engine.npcs.body[slot]);
    }
    worker.stirred.clear();
  }
  share_out(engine, stirred.size(), 1, [&](Worker& worker, std::size_t begin, std::size_t end) {
    for (const std::int32_t index : std::span(stirred).subspan(begin, end - begin)) {
      if (Guide(engine, worker, index, engine.crowd.shown(index)).refresh()) worker.squad_work.woken.push_back(index);
      engine.crowd.next(index) = engine.crowd.shown(index);
    }
  });
  merge_crowd_changes(engine);
}

void move_bodies(Engine& engine) {
  constexpr Tick kTicksBetweenSpreads = 16;
  if (engine.tick % kTicksBetweenSpreads == 1) spread_parties(engine);
  Crowd& crowd = engine.crowd;
  const Cell map_size{engine.landscape.walls().width(), engine.landscape.walls().height()};
  const int shift = engine.has_slow_ground ? kFractionBits : engine.indexes->finest_shift();
  std::atomic<bool> goes_on = true;
  for (Pass pass{engine.tick, 0, engine.ticks_per_second}; goes_on.exchange(false); ++pass.number) {
    crowd.begin_pass(engine.npcs, map_size, pass.number == 0 && pass.steers(1), engine.pool);
    const std::span<Squad> squads = crowd.squads();
    share_out(engine, squads.size(), Squad::kSize, [&](Worker& worker, std::size_t begin, std::size_t end) {
      std::int32_t most_passes = 0;
      for (std::size_t at = begin; at < end; ++at) {
        if (at + 1 < end) prefetch_positions(engine, squads[at + 1]);
        most_passes = std::max(most_passes, move_squad(engine, worker, pass, squads[at], shift));
      }
      if (most_passes > pass.number + 1) goes_on = true;
    });

    crowd.end_pass();
    merge_crowd_changes(engine);
  }
}

}  // namespace npcsim::sim
