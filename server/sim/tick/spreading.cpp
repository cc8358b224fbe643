// A party that all made for one point would arrive as a long tail. So while it comes as a close group, each member aims
// beside the goal as it stands beside the group's middle, until that middle is on the goal.
#include <bit>
#include <unordered_map>

#include "core/angles.hpp"
#include "sim/npc/guide.hpp"
#include "sim/tick/phases.hpp"

namespace npcsim::sim {
namespace {

constexpr std::int64_t kSmallestGroup = 16;

// Of those on their last leg who make headway. Places are from the goal, in Body::spread's units.
struct Marchers {
  std::int64_t count = 0;
  std::int64_t weight = 0;
  WidePoint sum;
  std::int64_t squares = 0;
};

WidePoint place_from_goal(const NpcStore& npcs, Slot slot) {
  const Point goal = leg_end(npcs, slot);
  return {(npcs.x[slot] - goal.x) >> kSpreadShift, (npcs.y[slot] - goal.y) >> kSpreadShift};
}

Point spread_of(const Engine& engine, Slot slot, const Marchers& group) {
  if (group.count < kSmallestGroup) return {};
  const std::int64_t room = std::min<std::int64_t>(root_down(2 * group.weight) >> kSpreadShift, INT16_MAX);
  const WidePoint middle{group.sum.x / group.count, group.sum.y / group.count};
  const std::int64_t away = middle.x * middle.x + middle.y * middle.y;
  const bool is_close_group = group.squares / group.count - away <= 3 * room * room;
  if (!is_close_group || away * 36 <= room * room || away > 25 * room * room) return {};
  const WidePoint place = place_from_goal(engine.npcs, slot);
  const WidePoint wanted{(place.x - middle.x) * 3 / 4, (place.y - middle.y) * 3 / 4};
  const std::int64_t length = std::max(root_up(wanted.x * wanted.x + wanted.y * wanted.y), room + 1);
  const Point spread{static_cast<std::int32_t>(wanted.x * room / length),
                     static_cast<std::int32_t>(wanted.y * room / length)};
  const Point aim = spread_aim(leg_end(engine.npcs, slot), spread);
  const nav::Girth girth = engine.girth_of(slot);
  const bool is_clear = girth.plain().open_cells().open(cell_of(aim)) &&
                        girth.has_clear_way(engine.npcs.position(slot), aim) &&
                        girth.sees(aim, leg_end(engine.npcs, slot));
  return is_clear ? spread : Point{};
}

}  // namespace

void spread_parties(Engine& engine) {
  Crowd& crowd = engine.crowd;
  // Most parties are of one, and counting by a few bits of their number rules those out without a table.
  std::vector<std::uint8_t> rough_counts(std::bit_ceil(crowd.squads().size() * Squad::kSize + 1));
  const auto rough_count = [&](std::int32_t party) -> std::uint8_t& {
    return rough_counts[static_cast<std::size_t>(party >> 1) & (rough_counts.size() - 1)];
  };
  std::vector<std::int32_t> marching;
  for (const Squad& squad : crowd.squads()) {
    for (const std::int32_t index : squad.members) {
      const Body& body = crowd[index];
      const std::int32_t party = crowd.shown(index).party;
      if (body.spread != 0) Guide(engine, engine.workers[0], index, crowd.shown(index)).spread_out({});
      if (body.stage != Stage::Walking || body.beyond != 0 || party < 0 ||
          body.stalled_ticks >= engine.ticks_per_second)
        continue;
      marching.push_back(index);
      if (rough_count(party) < kSmallestGroup) ++rough_count(party);
    }
  }
  std::erase_if(marching, [&](std::int32_t index) {
    const std::int32_t party = crowd.shown(index).party;
    return rough_count(party) < kSmallestGroup || crowd.weight_of(party) > 0;
  });

  std::unordered_map<std::int32_t, Marchers> groups;
  for (const std::int32_t index : marching) {
    const Shown& shown = crowd.shown(index);
    const WidePoint place = place_from_goal(engine.npcs, crowd[index].slot);
    Marchers& group = groups[shown.party];
    ++group.count;
    group.weight += std::int64_t{shown.radius()} * shown.radius();
    group.sum = {group.sum.x + place.x, group.sum.y + place.y};
    group.squares += place.x * place.x + place.y * place.y;
  }
  share_out(engine, marching.size(), 1, [&](Worker& worker, std::size_t begin, std::size_t end) {
    for (const std::int32_t index : std::span(marching).subspan(begin, end - begin)) {
      Shown& shown = crowd.shown(index);
      Guide(engine, worker, index, shown).spread_out(spread_of(engine, crowd[index].slot, groups.at(shown.party)));
    }
  });
}

}  // namespace npcsim::sim
