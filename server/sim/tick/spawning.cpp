// New NPCs. All of a batch are placed, then all get their starting values, then all enter their machines.
#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "sim/npc/behaviour.hpp"
#include "sim/tick/first_places.hpp"
#include "sim/tick/phases.hpp"

namespace npcsim::sim {
namespace {

struct Origin {
  StateId state = kNoState;
  const lang::Code* action = nullptr;
  NpcId parent = kNoNpc;
  Fixed value = 0;
  std::span<const program::Preset> presets = {};
};

void place_next(Engine& engine, Slot slot, StateId state, Point place) {
  const fsm::Table& table = engine.table();
  const program::MachineCode& machine = engine.machine_of(state);
  NpcStore& npcs = engine.npcs;
  const auto occupy = [&](StateId innermost) {
    const fsm::StateRow& row = table.state(innermost);
    if (row.initial != kNoState) return;
    if (row.region == 0) {
      npcs.place(slot, engine.next_id++, innermost, place, machine);
    } else {
      npcs.values.at(slot, machine.state_column(row.region)) = innermost;
      npcs.seen_values.at(slot, machine.state_column(row.region)) = innermost;
    }
    const std::uint32_t entered = machine.entered_column(row.region);
    npcs.values.at(slot, entered) = engine.tick * engine.program->tick_length;
    if (npcs.shared[entered] != 0 && row.region != 0)
      npcs.seen_values.at(slot, entered) = npcs.values.at(slot, entered);
    engine.count_in(innermost, 1);
  };
  const auto child_of = [&](StateId outer) {
    const StateId toward = table.child_toward(outer, state);
    return toward != kNoState ? toward : table.state(outer).initial;
  };
  table.walk_down(machine.regions > 1 ? table.root(table.state(state).machine) : state, child_of, occupy);
}

void start_all(Engine& engine, Slot first, FunctionRef<Origin(NpcId)> origin_of) {
  NpcStore& npcs = engine.npcs;
  engine.log.births += static_cast<std::uint32_t>(npcs.size() - first);
  const auto for_each_newcomer = [&](FunctionRef<void(Behaviour&, Slot, const Origin&)> step) {
    engine.drop_sieve_trees();
    engine.for_slots(first, [&](Worker& worker, Slot begin, Slot end) {
      for (Slot slot = begin; slot < end; ++slot) {
        Behaviour(engine, worker, slot).attempt([&](Behaviour& npc) {
          const Origin origin = origin_of(npcs.id[slot]);
          npc.set_origin(origin.parent, origin.value);
          step(npc, slot, origin);
        });
      }
    });
    merge_workers(engine);
  };
  for_each_newcomer([&](Behaviour& npc, Slot slot, const Origin& origin) {
    const std::size_t columns = engine.machine_of(npcs.state[slot]).columns.size();
    for (std::uint32_t column = 0; column < columns; ++column) {
      const auto preset = std::find_if(origin.presets.rbegin(), origin.presets.rend(),
                                       [&](const program::Preset& one) { return one.number == column; });
      preset == origin.presets.rend() ? npc.set_starting_value(column) : npc.set_value(column, preset->bits);
    }
  });
  for (Slot slot = first; slot < npcs.size(); ++slot) npcs.publish_values(slot);
  for_each_newcomer(
      [](Behaviour& npc, Slot /*slot*/, const Origin& origin) { npc.start(origin.state, *origin.action); });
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
  std::vector<NpcId> ends;
  ends.reserve(rules.size());
  for (const program::SpawnRule& rule : rules) ends.push_back((ends.empty() ? 0 : ends.back()) + rule.count);
  if (ends.empty()) return;

  Slot slot = engine.npcs.grow(ends.back());
  FirstPlaces places(engine);
  for (const program::SpawnRule& rule : rules) {
    places.begin_rule(rule);
    for (std::uint32_t spawned = 0; spawned < rule.count; ++spawned)
      place_next(engine, slot++, rule.state, places.next());
  }
  sort_storage(engine);
  start_all(engine, 0, [&](NpcId id) {
    const program::SpawnRule& rule = rules[static_cast<std::size_t>(std::ranges::upper_bound(ends, id) - ends.begin())];
    return Origin{.state = rule.state, .action = rule.action.get(), .presets = rule.presets};
  });
}

void admit(Engine& engine, std::span<const Birth> births) {
  if (births.empty()) return;
  const NpcId first_id = engine.next_id;
  const Slot first = engine.npcs.grow(births.size());
  Slot next = first;
  for (const Birth& birth : births) place_next(engine, next++, birth.state, birth.place);
  for (const auto& layer : engine.indexes->layers()) layer->follow_births(first);
  engine.disorder += kDisorderPerBirthOrDeath * births.size();
  const lang::Code no_action;
  start_all(engine, first, [&](NpcId id) {
    const Birth& birth = births[id - first_id];
    return Origin{birth.state, &no_action, birth.parent, birth.value};
  });
}

}  // namespace npcsim::sim
