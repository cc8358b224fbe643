#include "sim/state/body_records.hpp"

#include "sim/state/state_reader.hpp"

namespace npcsim::sim {

BodyRecord record_of_body(const Engine& engine, Slot slot) {
  const Body& body = engine.crowd[engine.npcs.body[slot]];
  const Shown& shown = engine.crowd.shown(engine.npcs.body[slot]);
  return {.npc = engine.npcs.id[slot],
          .quarry = engine.npcs.quarry[slot],
          .radius = shown.radius(),
          .stage = body.stage,
          .asleep = shown.is(kAsleep) ? 1 : 0,
          .party = shown.party,
          .rank = shown.rank,
          .level = shown.shape >> kLevelShift & 15,
          .slow = unpack_pair(body.slow_and_veer).x,
          .veer = unpack_pair(body.slow_and_veer).y,
          .attempt = shown.shape >> kAttemptShift,
          .defers = shown.is(kDefers) ? 1 : 0,
          .headway = body.headway,
          .stalled_ticks = body.stalled_ticks,
          .spread = unpack_pair(body.spread),
          .aim = body.aim,
          .wish = unpack_pair(shown.wish),
          .velocity = unpack_pair(shown.velocity),
          .heading = unpack_pair(shown.heading),
          .steer = unpack_pair(body.steer)};
}

void check_bodies(const program::Program& program, const WorldState& state) {
  const auto is_within = [](Point pair, std::int32_t most) {
    return std::max(pair.x, pair.y) <= most && std::min(pair.x, pair.y) >= -most;
  };
  require_fit(state.movements.empty() || state.movements.size() == state.npcs.size(),
              "it has too few or many movements");
  for (const Point movement : state.movements)
    require_fit(is_within(movement, kMaxMapSide * kCell - 1), "a movement is longer than any map");
  auto npc = state.npcs.begin();
  for (const BodyRecord& body : state.bodies) {
    npc = std::ranges::lower_bound(npc, state.npcs.end(), body.npc, {}, &NpcRecord::id);
    require_fit(npc != state.npcs.end() && npc->id == body.npc &&
                    program.machine_of(npc->state).field_columns[lang::kRadiusField] != lang::kNoColumn,
                "a body has no NPC");
    ++npc;
    const bool has_sound_numbers =
        body.radius > 0 && body.radius <= lang::kLargestRadius && body.stage >= Stage::Idle &&
        body.stage <= Stage::Walking && (body.asleep == 0 || body.asleep == 1) &&
        (body.defers == 0 || body.defers == 1) && is_within(body.spread, INT16_MAX) && body.rank >= 0 &&
        body.rank <= kIdleRank && body.level >= 0 && body.level <= kTopLevel && body.slow >= 0 && body.slow <= kUnit &&
        body.veer >= 0 && body.veer <= 2 * kUnit && body.attempt >= 0 && body.attempt <= kLastAttempt &&
        is_within({body.headway, 0}, 2 * kCell) && body.stalled_ticks >= 0 && body.stalled_ticks <= kLongestStall;
    require_fit(has_sound_numbers && program.scenario.map->walls.contains(cell_of(body.aim)) &&
                    is_within(body.wish, kLongestStep) && is_within(body.velocity, kLongestStep) &&
                    is_within(body.heading, kUnit) && is_within(body.steer, 2 * kLongestStep),
                "a body is malformed");
  }
}

// What follows from an NPC's fields and route is worked out when it is next refreshed.
void restore_bodies(Engine& engine, const WorldState& state) {
  NpcStore& npcs = engine.npcs;
  for (std::size_t at = 0; at < state.movements.size() && npcs.tracks_movement; ++at) {
    const Slot slot = npcs.slots.find(state.npcs[at].id);
    npcs.last_x[slot] -= state.movements[at].x;
    npcs.last_y[slot] -= state.movements[at].y;
  }
  for (const BodyRecord& record : state.bodies) {
    const Slot slot = npcs.slots.find(record.npc);
    npcs.quarry[slot] = record.quarry;
    npcs.body[slot] = engine.crowd.add(slot);
    Body& body = engine.crowd[npcs.body[slot]];
    Shown& shown = engine.crowd.shown(npcs.body[slot]);
    shown = {.x = npcs.x[slot],
             .y = npcs.y[slot],
             .shape = record.radius | (is_settled(record.stage) ? kSettled : 0) | kAsleep |
                      record.level << kLevelShift | record.attempt << kAttemptShift,
             .rank = record.rank,
             .wish = pack_pair(record.wish),
             .party = record.party,
             .velocity = pack_pair(record.velocity),
             .heading = pack_pair(record.heading)};
    body.steer = pack_pair(record.steer);
    body.slow_and_veer = pack_pair({record.slow, record.veer});
    body.spread = pack_pair(record.spread);
    shown.set(kDefers, record.defers != 0);
    engine.crowd.next(npcs.body[slot]) = shown;
    body.headway = record.headway;
    body.stalled_ticks = record.stalled_ticks;
    body.aim = record.aim;
    body.stage = record.stage;
    engine.crowd.apply(weight_in_party(shown, 1));
    if (record.asleep == 0) engine.crowd.wake(npcs.body[slot]);
  }
  for (Slot slot = 0; npcs.has_bodies && slot < npcs.size(); ++slot) engine.stir(engine.workers[0], slot);
}

}  // namespace npcsim::sim
