// The NPCs, the map, and what happened in the last tick.
#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>

#include "values.hpp"
#include "world.hpp"

namespace npcsim::godot {
namespace {

template <class Element, class Source>
Variant packed_copy(Type type, const Source* first, std::size_t count) {
  Variant copy = Variant::packed(type, count);
  std::copy_n(first, count, copy.elements<Element>().data());
  return copy;
}

template <class Item, class Convert>
Variant array_of(const Item* first, std::size_t count, Convert convert) {
  Variant array = Variant::make(kArray);
  for (const Item& item : std::span(first, count)) array.call("append", {convert(item)});
  return array;
}

// The library's calls that fill a buffer say first how long it must be.
template <class Read>
std::size_t needed_by(Read read) {
  std::size_t count = 0;
  if (const npcsim_status status = read(nullptr, 0, &count); status != NPCSIM_ERROR_BUFFER) check(status);
  return count;
}

template <class Element, class Read>
std::vector<Element> read_list(World& world, const Variant& npc, Read read) {
  const auto into = [&](Element* buffer, std::size_t capacity, std::size_t* count) {
    return read(world.handle(), to_id(npc), buffer, capacity, count);
  };
  std::size_t count = needed_by(into);
  std::vector<Element> list(count);
  check(into(list.data(), count, &count));
  return list;
}

Variant get_tick(World& world, Method::Arguments /*given*/) {
  std::uint32_t tick = 0;
  check(npcsim_world_tick(world.handle(), &tick));
  return std::int64_t{tick};
}

Variant get_hash(World& world, Method::Arguments /*given*/) {
  std::uint64_t hash = 0;
  check(npcsim_world_hash(world.handle(), &hash));
  std::array<char, 17> digits{};
  static_cast<void>(std::snprintf(digits.data(), digits.size(), "%016" PRIx64, hash));
  return digits.data();
}

Variant find(World& world, Method::Arguments given) {
  std::int64_t index = -1;
  check(npcsim_world_find(world.handle(), to_id(given[0]), &index));
  return index;
}

Variant get_ids(World& world, Method::Arguments /*given*/) {
  const npcsim_npcs& npcs = world.npcs();
  return packed_copy<std::int64_t>(kInt64s, npcs.ids, npcs.count);
}

Variant get_states(World& world, Method::Arguments /*given*/) {
  const npcsim_npcs& npcs = world.npcs();
  return packed_copy<std::int32_t>(kInt32s, npcs.states, npcs.count);
}

Variant get_positions(World& world, Method::Arguments /*given*/) {
  const npcsim_npcs npcs = world.npcs();
  Variant positions = Variant::packed(kVector2s, npcs.count);
  const std::span points = positions.elements<Vector2>();
  constexpr float kCells = 1.0F / NPCSIM_UNITS_IN_CELL;
  for (std::size_t index = 0; index < points.size(); ++index)
    points[index] = {static_cast<float>(npcs.x[index]) * kCells, static_cast<float>(npcs.y[index]) * kCells};
  return positions;
}

Variant get_column(World& world, Method::Arguments given) {
  const std::string name = given[0].text();
  std::size_t count = world.npcs().count;
  Variant column;
  const auto read = [&] {
    column = Variant::packed(kFloat64s, count);
    return npcsim_world_read_column(world.handle(), name.c_str(), column.elements<double>().data(), count, &count);
  };
  const npcsim_status status = read();
  check(status == NPCSIM_ERROR_BUFFER ? read() : status);  // a point takes two
  return column;
}

Variant get_value(World& world, Method::Arguments given) {
  npcsim_value value{};
  check(npcsim_world_get(world.handle(), to_id(given[0]), given[1].text().c_str(), &value));
  return from_value(value);
}

Variant evaluate(World& world, Method::Arguments given) {
  npcsim_value value{};
  check(npcsim_world_evaluate(world.handle(), to_id(given[1]), given[0].text().c_str(), &value));
  return from_value(value);
}

Variant get_route(World& world, Method::Arguments given) {
  const auto points = read_list<npcsim_point>(world, given[0], npcsim_world_read_route);
  Variant route = Variant::packed(kVector2s, points.size());
  std::ranges::transform(points, route.elements<Vector2>().data(), from_point);
  return route;
}

Variant get_active_states(World& world, Method::Arguments given) {
  Variant names = Variant::make(kStrings);
  for (const npcsim_state_id state : read_list<npcsim_state_id>(world, given[0], npcsim_world_read_states))
    names.call("append", {world.description().states[state].name});
  return names;
}

Variant get_terrain(World& world, Method::Arguments /*given*/) {
  const npcsim_description& rules = world.description();
  std::size_t count = static_cast<std::size_t>(rules.width) * static_cast<std::size_t>(rules.height);
  Variant cells = Variant::packed(kBytes, count);
  check(npcsim_world_read_terrain(world.handle(), cells.elements<std::uint8_t>().data(), count, &count));
  return cells;
}

Variant get_emitted(World& world, Method::Arguments /*given*/) {
  const npcsim_events& events = world.events();
  return array_of(events.emitted, events.emitted_count, [](const npcsim_emit& it) {
    return Variant::dictionary({{"npc", from_id(it.npc)}, {"name", it.name}, {"value", it.value}});
  });
}

Variant get_transitions(World& world, Method::Arguments /*given*/) {
  const npcsim_state* states = world.description().states;
  const npcsim_events& events = world.events();
  return array_of(events.transitions, events.transition_count, [&](const npcsim_transition& it) {
    return Variant::dictionary({{"npc", from_id(it.npc)},
                                {"from", states[it.from].name},
                                {"to", states[it.to].name},
                                {"cause", it.cause},
                                {"sender", from_id(it.sender)}});
  });
}

Variant get_born(World& world, Method::Arguments /*given*/) {
  const npcsim_events& events = world.events();
  return packed_copy<std::int64_t>(kInt64s, events.born, events.born_count);
}

Variant get_died(World& world, Method::Arguments /*given*/) {
  const npcsim_events& events = world.events();
  return packed_copy<std::int64_t>(kInt64s, events.died, events.died_count);
}

Variant from_message(const npcsim_message& it) {
  return Variant::dictionary({{"npc", from_id(it.npc)}, {"text", it.text}});
}

Variant get_halted(World& world, Method::Arguments /*given*/) {
  const npcsim_events& events = world.events();
  return array_of(events.halted, events.halted_count, from_message);
}

Variant get_printed(World& world, Method::Arguments /*given*/) {
  const npcsim_events& events = world.events();
  return array_of(events.printed, events.printed_count, from_message);
}

Variant get_changed_cells(World& world, Method::Arguments /*given*/) {
  const npcsim_events& events = world.events();
  return array_of(events.changed_cells, events.changed_cell_count, [](npcsim_cell it) { return Vector2i{it.x, it.y}; });
}

}  // namespace

void add_reading_methods(std::vector<Method>& methods) {
  const Parameter npc{"npc", kInt};
  methods.insert(methods.end(),
                 {
                     {"describe",
                      kDictionary,
                      {},
                      [](World& world, Method::Arguments) { return from_description(world.description()); }},
                     {"get_tick", kInt, {}, get_tick},
                     {"get_hash", kString, {}, get_hash},
                     {"find", kInt, {npc}, find},
                     {"get_ids", kInt64s, {}, get_ids},
                     {"get_states", kInt32s, {}, get_states},
                     {"get_positions", kVector2s, {}, get_positions},
                     {"get_column", kFloat64s, {{"name", kString}}, get_column},
                     {"get_value", kAny, {npc, {"name", kString}}, get_value},
                     {"evaluate", kAny, {{"expression", kString}, {"npc", kInt, std::int64_t{-1}}}, evaluate},
                     {"get_route", kVector2s, {npc}, get_route},
                     {"get_active_states", kStrings, {npc}, get_active_states},
                     {"get_terrain", kBytes, {}, get_terrain},
                     {"get_emitted", kArray, {}, get_emitted},
                     {"get_transitions", kArray, {}, get_transitions},
                     {"get_born", kInt64s, {}, get_born},
                     {"get_died", kInt64s, {}, get_died},
                     {"get_halted", kArray, {}, get_halted},
                     {"get_printed", kArray, {}, get_printed},
                     {"get_changed_cells", kArray, {}, get_changed_cells},
                 });
}

}  // namespace npcsim::godot
