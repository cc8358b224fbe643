// Reading worlds. Texts point into the engine's own log of the last tick, and so are not copied.
#include <algorithm>

#include "handles.hpp"
#include "values.hpp"
#include "world_parts.hpp"

namespace npcsim::c {
namespace {

static_assert(NPCSIM_NO_NPC == kNoNpc && NPCSIM_NO_STATE == kNoState && NPCSIM_UNITS_IN_CELL == kOne);

template <class Element>
const Element* refill(std::vector<Element>& list, const auto& source, const auto& convert) {
  list.resize(source.size());
  std::ranges::transform(source, list.begin(), convert);
  return list.data();
}

void gather_events(const World& world, HeldEvents& held) {
  const api::Inside::WorldParts& parts = api::Inside::of(world);
  const sim::World& inner = parts.world();
  const program::Program& program = *inner.program();
  const auto transitions = inner.transitions().first(parts.options.log_transitions ? inner.transitions().size() : 0);
  const auto to_emit = [](const sim::Emission& one) {
    return npcsim_emit{one.name.c_str(), to_double(one.value), one.npc};
  };
  // A cause is a whole string, so a zero follows it.
  const auto to_transition = [&](const sim::TransitionRecord& one) {
    return npcsim_transition{sim::cause_of(program, one).data(), one.npc, one.sender, one.from, one.to};
  };
  const auto to_message = [](const sim::Message& one) { return npcsim_message{one.text.c_str(), one.npc}; };
  const auto to_cell = [](Cell cell) { return npcsim_cell{cell.x, cell.y}; };
  held.born = world.born();
  held.whole = {.emitted = refill(held.emitted, inner.emissions(), to_emit),
                .emitted_count = inner.emissions().size(),
                .transitions = refill(held.transitions, transitions, to_transition),
                .transition_count = transitions.size(),
                .born = held.born.data(),
                .born_count = held.born.size(),
                .died = inner.died().data(),
                .died_count = inner.died().size(),
                .halted = refill(held.halted, inner.halted(), to_message),
                .halted_count = inner.halted().size(),
                .printed = refill(held.printed, inner.messages(), to_message),
                .printed_count = inner.messages().size(),
                .changed_cells = refill(held.changed_cells, inner.changed_cells(), to_cell),
                .changed_cell_count = inner.changed_cells().size()};
}

npcsim_value keep_value(HeldWorld& held, Value value) {
  if (value.type != Type::Enum) return value_from(api::to_datum(value));
  held.name = std::move(value.name);
  return name_value(held.name.c_str());
}

template <class Element>
void fill_buffer(const auto& source, Element* buffer, std::size_t capacity, std::size_t* count, const auto& convert) {
  const std::span<Element> room = list_of(buffer, capacity, "buffer");
  require_room(source.size(), capacity, required(count, "count"));
  std::ranges::transform(source, room.begin(), convert);
}

}  // namespace

extern "C" {

npcsim_status npcsim_world_npcs(npcsim_world* world, const npcsim_npcs** npcs) {
  return with_world(world, [&](HeldWorld& held) {
    const Npcs own = held.world.npcs();
    held.npcs = {own.size(), own.ids.data(), own.states.data(), own.x.data(), own.y.data()};
    required(npcs, "npcs") = &held.npcs;
  });
}

npcsim_status npcsim_world_events(npcsim_world* world, const npcsim_events** events) {
  return with_world(world, [&](HeldWorld& held) {
    if (!held.has_events) gather_events(held.world, held.events);
    held.has_events = true;
    required(events, "events") = &held.events.whole;
  });
}

npcsim_status npcsim_world_tick(npcsim_world* world, uint32_t* tick) {
  return with_world(world, [&](HeldWorld& held) { required(tick, "tick") = held.world.tick(); });
}

npcsim_status npcsim_world_hash(npcsim_world* world, uint64_t* hash) {
  return with_world(world, [&](HeldWorld& held) { required(hash, "hash") = held.world.hash(); });
}

npcsim_status npcsim_world_scenario(npcsim_world* world, npcsim_scenario** scenario) {
  return with_world(world, [&](HeldWorld& held) {
    npcsim_scenario*& result = required(scenario, "scenario");
    result = add_scenario(held.world.scenario());
  });
}

npcsim_status npcsim_world_find(npcsim_world* world, npcsim_id npc, int64_t* index) {
  return with_world(world, [&](HeldWorld& held) {
    const std::optional<std::size_t> found = held.world.find(npc);
    required(index, "index") = found ? static_cast<int64_t>(*found) : -1;
  });
}

npcsim_status npcsim_world_get(npcsim_world* world, npcsim_id npc, const char* name, npcsim_value* value) {
  return with_world(world, [&](HeldWorld& held) {
    const auto& parts = api::Inside::of(held.world);
    const std::string_view variable = text_of(name, "name");
    npcsim_value& result = required(value, "value");
    result = keep_value(held, npc == NPCSIM_NO_NPC ? parts.world_variable(variable) : parts.variable_of(npc, variable));
  });
}

npcsim_status npcsim_world_evaluate(npcsim_world* world, npcsim_id npc, const char* expression, npcsim_value* value) {
  return with_world(world, [&](HeldWorld& held) {
    npcsim_value& result = required(value, "value");
    const auto asker = npc == NPCSIM_NO_NPC ? std::nullopt : std::optional(npc);
    result = keep_value(held, api::Inside::of(held.world).ask(text_of(expression, "expression"), asker));
  });
}

npcsim_status npcsim_world_read_column(npcsim_world* world, const char* name, double* buffer, size_t capacity,
                                       size_t* count) {
  return with_world(world, [&](HeldWorld& held) {
    size_t& needed = required(count, "count");
    require_room(held.world.read_column(text_of(name, "name"), list_of(buffer, capacity, "buffer")), capacity, needed);
  });
}

npcsim_status npcsim_world_read_route(npcsim_world* world, npcsim_id npc, npcsim_point* buffer, size_t capacity,
                                      size_t* count) {
  const auto to_point = [](Vec2 point) { return npcsim_point{point.x, point.y}; };
  return with_world(world,
                    [&](HeldWorld& held) { fill_buffer(held.world.route(npc), buffer, capacity, count, to_point); });
}

npcsim_status npcsim_world_read_states(npcsim_world* world, npcsim_id npc, npcsim_state_id* buffer, size_t capacity,
                                       size_t* count) {
  return with_world(
      world, [&](HeldWorld& held) { fill_buffer(held.world.states(npc), buffer, capacity, count, std::identity()); });
}

npcsim_status npcsim_world_read_terrain(npcsim_world* world, uint8_t* buffer, size_t capacity, size_t* count) {
  return with_world(world, [&](HeldWorld& held) {
    fill_buffer(held.world.terrain_cells(), buffer, capacity, count, std::identity());
  });
}

}  // extern "C"
}  // namespace npcsim::c
