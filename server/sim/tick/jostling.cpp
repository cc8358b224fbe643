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

// Gives the most passes that a member takes in this tick.
std::int32_t prepare_squad(const Engine& engine, const Pass& pass, Squad& squad, SquadWork& work) {
  const nav::Ground& ground = engine.landscape.ground();
  std::int32_t most_passes = 0;
  std::uint32_t moving = 0;
  work.steering = 0;
  work.walls.clear();
  for (std::size_t lane = 0; lane < Squad::kSize; ++lane) {
    const Body& body = engine.crowd[squad.members[lane]];
    if (!body.shown.is(kAsleep) && body.passes > pass.number) {
      most_passes = std::max(most_passes, body.passes);
      moving |= 1U << lane;
      if (body.stage >= Stage::Home && pass.steers(body.passes)) work.steering |= 1U << lane;
      const nav::Grid& open = ground.view(body.view).open_cells();
      if (body.step > 0 && may_be_near_walls(open, body.shown.position(), body.shown.radius() + body.step)) {
        find_near_walls(open, engine.program->scenario.map->walls, body.shown.position(),
                        static_cast<std::int32_t>(nav::wall_radius(body.shown.radius())), body.step, work.walls);
      }
    }
    work.wall_starts[lane + 1] = static_cast<std::uint32_t>(work.walls.size());
  }
  squad.moving = moving;
  return most_passes;
}

void for_each_mover(const Squad& squad, auto visit) {
  for (std::uint32_t lanes = squad.moving; lanes != 0; lanes &= lanes - 1)
    visit(static_cast<std::size_t>(std::countr_zero(lanes)));
}

std::int32_t plan_steps(Engine& engine, Worker& worker, const Pass& pass, Squad& squad) {
  SquadWork& work = worker.squad_work;
  const std::int32_t most_passes = prepare_squad(engine, pass, squad, work);
  if (squad.moving == 0) return 0;
  list_neighbours(engine.crowd, squad, work);
  step_squad(engine.crowd, squad, pass, work);
  for_each_mover(squad, [&](std::size_t lane) {
    Body& body = engine.crowd[squad.members[lane]];
    if (Guide::is_needed(engine, body, squad.next[lane], work.signs[lane]))
      Guide(engine, worker, body, squad.next[lane]).follow_step(work.signs[lane], pass.steers(body.passes));
  });
  return most_passes;
}

void take_steps(Engine& engine, Worker& worker, const Squad& squad, int shift) {
  for_each_mover(squad, [&](std::size_t lane) {
    Body& body = engine.crowd[squad.members[lane]];
    const Shown& next = squad.next[lane];
    if (crosses(body.shown.position(), next.position(), shift)) {
      worker.crossed.push_back(body.slot);
      if (engine.has_slow_ground) engine.stir(worker, body.slot);
    }
    body.shown = next;
    engine.npcs.x[body.slot] = next.x;
    engine.npcs.y[body.slot] = next.y;
  });
}

void share_out(Engine& engine, std::size_t count, std::size_t each_is_npcs, auto work) {
  const std::size_t size = std::max<std::size_t>(engine.options.job_size / 16 / each_is_npcs, 1);
  engine.share((count + size - 1) / size,
               [&](Worker& worker, std::size_t job) { work(worker, job * size, std::min(count, (job + 1) * size)); });
}

}  // namespace

void stir_bodies_by_changed_cells(Engine& engine) {
  if (!engine.npcs.has_bodies) return;
  const nav::Ground& ground = engine.landscape.ground();
  const std::span<const Body> bodies = engine.crowd.bodies();
  share_out(engine, bodies.size(), 1, [&](Worker& worker, std::size_t begin, std::size_t end) {
    for (const Body& body : bodies.subspan(begin, end - begin)) {
      if (body.slot == kNil) continue;
      const Point place = body.shown.position();
      const bool is_on_one =
          engine.has_slow_ground &&
          std::ranges::binary_search(ground.changed_cells(), reading_rank(cell_of(place)), {}, reading_rank);
      if (is_on_one || (body.shown.is(kAsleep) &&
                        may_be_near_walls(ground.view(body.view).open_cells(), place, body.shown.radius())))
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
      Body& body = engine.crowd[index];
      if (Guide(engine, worker, body, body.shown).refresh()) worker.squad_work.woken.push_back(index);
    }
  });
  merge_crowd_changes(engine);
}

void move_bodies(Engine& engine) {
  Crowd& crowd = engine.crowd;
  const Cell map_size{engine.landscape.walls().width(), engine.landscape.walls().height()};
  const int shift = engine.has_slow_ground ? kFractionBits : engine.indexes->finest_shift();
  std::atomic<bool> goes_on = true;
  for (Pass pass{engine.tick, 0, engine.ticks_per_second}; goes_on.exchange(false); ++pass.number) {
    crowd.begin_pass(engine.npcs, map_size, pass.number == 0 && pass.steers(1), engine.pool);
    const std::span<Squad> squads = crowd.squads();
    share_out(engine, squads.size(), Squad::kSize, [&](Worker& worker, std::size_t begin, std::size_t end) {
      std::int32_t most_passes = 0;
      for (Squad& squad : squads.subspan(begin, end - begin))
        most_passes = std::max(most_passes, plan_steps(engine, worker, pass, squad));
      if (most_passes > pass.number + 1) goes_on = true;
    });
    share_out(engine, squads.size(), Squad::kSize, [&](Worker& worker, std::size_t begin, std::size_t end) {
      for (const Squad& squad : squads.subspan(begin, end - begin)) take_steps(engine, worker, squad, shift);
    });
    crowd.end_pass();
    merge_crowd_changes(engine);
  }
}

}  // namespace npcsim::sim
