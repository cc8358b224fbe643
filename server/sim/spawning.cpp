// New NPCs. All of a batch are placed, then all get their starting values, then all enter their machines.
#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "sim/behaviour.hpp"
#include "sim/cell_picker.hpp"
#include "sim/phases.hpp"

namespace npcsim::sim {
namespace {

struct Origin {
  StateId state = kNoState;
  const lang::Code* action = nullptr;
  NpcId parent = kNoNpc;
};

void place_next(Engine& engine, Slot slot, StateId state, Point place) {
  const StateId innermost = engine.table().innermost(state);
  engine.npcs.place(slot, engine.next_id++, innermost, place);
  engine.npcs.values[lang::kEnteredColumn][slot] = engine.tick * engine.program->tick_length;
  engine.count_in(innermost, 1);
}

void start_all(Engine& engine, Slot first, FunctionRef<Origin(NpcId)> origin_of) {
  NpcStore& npcs = engine.npcs;
  const auto for_each_newcomer = [&](FunctionRef<void(Behaviour&, Slot, const Origin&)> step) {
    engine.for_slots(first, [&](Worker& worker, Slot begin, Slot end) {
      for (Slot slot = begin; slot < end; ++slot) {
        Behaviour(engine, worker, slot).attempt([&](Behaviour& npc) { step(npc, slot, origin_of(npcs.id[slot])); });
      }
    });
    merge_workers(engine);
  };
  for_each_newcomer([&](Behaviour& npc, Slot slot, const Origin& origin) {
    const std::uint32_t columns = engine.machine_of(npcs.state[slot]).columns;
    for (std::uint32_t column = 0; column < columns; ++column) npc.set_starting_value(column, origin.parent);
  });
  for (Slot slot = first; slot < npcs.size(); ++slot) npcs.publish_values(slot);
  for_each_newcomer([](Behaviour& npc, Slot /*slot*/, const Origin& origin) {
    npc.start(origin.state, *origin.action, origin.parent);
  });
}

}  // namespace

std::optional<std::string> lack_of_room(const Engine& engine) {
  if (engine.npcs.id.size() + engine.births.size() >= program::kMaxNpcs) {
    return fmt::format("a world may hold at most {} NPCs", program::kMaxNpcs);
  }
  if (engine.next_id + engine.births.size() >= kNoNpc)
    return fmt::format("a run may spawn at most {} NPCs in all", kNoNpc);
  return std::nullopt;
}

void spawn_first_npcs(Engine& engine) {
  const std::vector<program::SpawnRule>& rules = engine.program->spawns;
  const nav::Grid& walls = engine.terrain.walls();
  std::vector<NpcId> ends;
  ends.reserve(rules.size());
  for (const program::SpawnRule& rule : rules) ends.push_back((ends.empty() ? 0 : ends.back()) + rule.count);
  if (ends.empty()) return;

  Slot slot = engine.npcs.grow(ends.back());
  std::optional<CellPicker> anywhere;
  for (const program::SpawnRule& rule : rules) {
    if (rule.count == 0) continue;
    std::optional<CellPicker> in_area;
    const CellPicker* picker = rule.area ? &in_area.emplace(walls, *rule.area) : anywhere ? &*anywhere : nullptr;
    if (picker == nullptr) {
      picker = &anywhere.emplace(engine.terrain.navigator().largest_region(),
                                 CellBox{{}, {walls.width() - 1, walls.height() - 1}});
    }
    for (std::uint32_t spawned = 0; spawned < rule.count; ++spawned) {
      const Cell cell = picker->pick(draw_bits(engine.options.seed, Stream::SpawnCell, engine.next_id, 0, 0));
      place_next(engine, slot++, rule.state, centre_of(cell));
    }
  }
  sort_storage(engine);
  start_all(engine, 0, [&](NpcId id) {
    const program::SpawnRule& rule = rules[static_cast<std::size_t>(std::ranges::upper_bound(ends, id) - ends.begin())];
    return Origin{rule.state, &rule.action};
  });
}

void admit(Engine& engine, std::span<const Birth> births) {
  if (births.empty()) return;
  const NpcId first_id = engine.next_id;
  const Slot first = engine.npcs.grow(births.size());
  Slot next = first;
  for (const Birth& birth : births) place_next(engine, next++, birth.state, birth.place);
  for (const auto& index : engine.indexes->all()) {
    index->fit_store();
    for (Slot slot = first; slot < next; ++slot) index->update(slot);
    index->prepare_for_queries();
  }
  engine.disorder += kDisorderOfALife * births.size();
  const lang::Code no_action;
  start_all(engine, first,
            [&](NpcId id) { return Origin{births[id - first_id].state, &no_action, births[id - first_id].parent}; });
}

}  // namespace npcsim::sim
