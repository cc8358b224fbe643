// One column a field, since like values side by side compress well.
#include "save/state_codec.hpp"

#include <algorithm>
#include <bit>

#include "save/fields.hpp"

namespace npcsim::save {
namespace {

constexpr std::uint32_t kArrivedFlag = 1;
constexpr std::uint32_t kControlledFlag = 2;
constexpr std::uint32_t kHoldingFlag = 4;
constexpr std::uint32_t kRefusedFlag = 8;

// The lists that a WorldState holds in another shape. Points and cells are pairs of x and y.
struct Columns {
  std::vector<std::int32_t> flipped_walls, changed_cells, birth_places, positions, held_cells, route_points;
  std::vector<std::int32_t> bodies, movements;
  std::vector<nav::TerrainId> changed_terrains;
  std::vector<StateId> birth_states, states;
  std::vector<std::uint32_t> birth_parents, id_steps, flags, next_thinks, draws, route_sizes, progress;
  std::vector<std::int64_t> birth_values;
};

// The message's fields, for both writing and reading.
void list_fields(auto& state, auto& columns, auto&& codec) {
  codec.scalar(1, state.tick);
  codec.scalar(2, state.next_id);
  codec.scalar(3, state.transition_count);
  codec.zigzags(4, state.world);
  codec.varints(5, state.entered);
  codec.varints(6, state.taken);
  codec.zigzags(7, columns.flipped_walls);
  codec.varints(8, columns.birth_states);
  codec.words(9, columns.birth_places);
  codec.varints(10, columns.birth_parents);
  codec.varints(11, columns.id_steps);
  codec.varints(12, columns.states);
  codec.varints(13, columns.flags);
  codec.words(14, columns.positions);
  codec.varints(15, columns.next_thinks);
  codec.varints(16, columns.draws);
  codec.varints(17, columns.route_sizes);
  codec.words(18, columns.progress);
  codec.zigzags(19, columns.held_cells);
  codec.zigzags(20, state.values);
  codec.varints(21, state.timers);
  codec.varints(22, state.histories);
  codec.words(23, columns.route_points);
  codec.zigzags(24, columns.birth_values);
  codec.zigzags(25, columns.changed_cells);
  codec.varints(26, columns.changed_terrains);
  codec.zigzags(27, columns.bodies);
  codec.zigzags(28, columns.movements);
}

struct ColumnWriter {
  Writer& writer;

  void scalar(std::uint32_t number, std::uint64_t value) const {
    if (value != 0) writer.add_uint64(number, value);
  }
  void varints(std::uint32_t number, const auto& list) const {
    writer.add_packed_uint64(number, list.begin(), list.end());
  }
  void zigzags(std::uint32_t number, const auto& list) const {
    writer.add_packed_sint64(number, list.begin(), list.end());
  }
  template <class Number>
  void words(std::uint32_t number, const std::vector<Number>& list) const {
    writer.add_packed_fixed<Number>(number, list.begin(), list.end());
  }
};

struct ColumnReader {
  const Field& field;

  template <class Number>
  void scalar(std::uint32_t number, Number& value) const {
    if (number == field.number()) value = static_cast<Number>(field.uint64());
  }
  void varints(std::uint32_t number, auto& list) const {
    if (number == field.number()) field.append_varints(list);
  }
  void zigzags(std::uint32_t number, auto& list) const {
    if (number == field.number()) field.append_zigzags(list);
  }
  void words(std::uint32_t number, auto& list) const {
    if (number == field.number()) field.append_words(list);
  }
};

void require_matching(bool fits) {
  if (!fits) throw Damage("its columns do not fit together");
}

void add_coordinates(auto pair, std::vector<std::int32_t>& column) {
  column.push_back(pair.x);
  column.push_back(pair.y);
}

template <class Pair>
std::vector<Pair> pairs_in(const std::vector<std::int32_t>& column) {
  require_matching(column.size() % 2 == 0);
  std::vector<Pair> pairs(column.size() / 2);
  for (std::size_t at = 0; at < pairs.size(); ++at) pairs[at] = {column[2 * at], column[2 * at + 1]};
  return pairs;
}

void encode_npcs(const std::vector<sim::NpcRecord>& npcs, Columns& columns) {
  NpcId last_id = 0;
  for (const sim::NpcRecord& npc : npcs) {
    columns.id_steps.push_back(npc.id - last_id);
    last_id = npc.id;
    columns.states.push_back(npc.state);
    columns.flags.push_back((npc.arrived ? kArrivedFlag : 0) | (npc.controlled ? kControlledFlag : 0) |
                            (npc.held ? kHoldingFlag : 0) | (npc.refused ? kRefusedFlag : 0));
    add_coordinates(npc.position, columns.positions);
    columns.next_thinks.push_back(npc.next_think);
    columns.draws.push_back(npc.draws);
    columns.route_sizes.push_back(npc.route_points);
    columns.progress.push_back(npc.progress);
    if (npc.held) add_coordinates(*npc.held, columns.held_cells);
  }
}

std::vector<sim::NpcRecord> decode_npcs(const Columns& columns) {
  const std::size_t count = columns.id_steps.size();
  for (const std::size_t size :
       {columns.states.size(), columns.flags.size(), columns.positions.size() / 2, columns.next_thinks.size(),
        columns.draws.size(), columns.route_sizes.size(), columns.progress.size()}) {
    require_matching(size == count);
  }
  const std::vector<Cell> held_cells = pairs_in<Cell>(columns.held_cells);
  auto held = held_cells.begin();
  std::vector<sim::NpcRecord> npcs;
  npcs.reserve(count);
  for (std::size_t at = 0; at < count; ++at) {
    const std::uint32_t flags = columns.flags[at];
    npcs.push_back({.id = (npcs.empty() ? 0 : npcs.back().id) + columns.id_steps[at],
                    .state = columns.states[at],
                    .arrived = (flags & kArrivedFlag) != 0,
                    .controlled = (flags & kControlledFlag) != 0,
                    .position = {columns.positions[2 * at], columns.positions[2 * at + 1]},
                    .next_think = columns.next_thinks[at],
                    .draws = columns.draws[at],
                    .route_points = columns.route_sizes[at],
                    .progress = columns.progress[at],
                    .refused = (flags & kRefusedFlag) != 0});
    if ((flags & kHoldingFlag) == 0) continue;
    require_matching(held != held_cells.end());
    npcs.back().held = *held++;
  }
  return npcs;
}

void encode_births(const std::vector<sim::Birth>& births, Columns& columns) {
  const bool has_values = std::ranges::any_of(births, [](const sim::Birth& birth) { return birth.value != 0; });
  for (const sim::Birth& birth : births) {
    if (has_values) columns.birth_values.push_back(birth.value);
    columns.birth_states.push_back(birth.state);
    add_coordinates(birth.place, columns.birth_places);
    columns.birth_parents.push_back(birth.parent);
  }
}

std::vector<sim::Birth> decode_births(const Columns& columns) {
  const std::vector<Point> places = pairs_in<Point>(columns.birth_places);
  const bool has_values = !columns.birth_values.empty();
  require_matching(columns.birth_states.size() == places.size() && columns.birth_parents.size() == places.size() &&
                   (!has_values || columns.birth_values.size() == places.size()));
  std::vector<sim::Birth> births(places.size());
  for (std::size_t at = 0; at < births.size(); ++at) {
    births[at] = {columns.birth_states[at], places[at], columns.birth_parents[at],
                  has_values ? columns.birth_values[at] : 0};
  }
  return births;
}

std::vector<sim::BodyRecord> decode_bodies(const std::vector<std::int32_t>& column) {
  sim::BodyWords words{};
  require_matching(column.size() % words.size() == 0);
  std::vector<sim::BodyRecord> bodies;
  for (auto next = column.begin(); next != column.end(); next += std::ssize(words)) {
    std::copy_n(next, words.size(), words.begin());
    bodies.push_back(std::bit_cast<sim::BodyRecord>(words));
  }
  return bodies;
}

}  // namespace

std::string encode_state(const sim::WorldState& state) {
  Columns columns;
  for (const Cell cell : state.flipped_walls) add_coordinates(cell, columns.flipped_walls);
  for (const auto& [cell, terrain] : state.changed_terrain) {
    add_coordinates(cell, columns.changed_cells);
    columns.changed_terrains.push_back(terrain);
  }
  encode_births(state.births, columns);
  encode_npcs(state.npcs, columns);
  columns.route_points.reserve(2 * state.route_points.size());
  for (const Point point : state.route_points) add_coordinates(point, columns.route_points);
  for (const sim::BodyRecord& body : state.bodies) {
    const auto words = std::bit_cast<sim::BodyWords>(body);
    columns.bodies.insert(columns.bodies.end(), words.begin(), words.end());
  }
  for (const Point movement : state.movements) add_coordinates(movement, columns.movements);
  return write_fields([&](Writer& writer) { list_fields(state, columns, ColumnWriter{writer}); });
}

sim::WorldState decode_state(std::string_view bytes, std::uint64_t seed) {
  sim::WorldState state{.seed = seed};
  Columns columns;
  read_fields(bytes, [&](const Field& field) { list_fields(state, columns, ColumnReader{field}); });
  state.flipped_walls = pairs_in<Cell>(columns.flipped_walls);
  const std::vector<Cell> changed = pairs_in<Cell>(columns.changed_cells);
  require_matching(changed.size() == columns.changed_terrains.size());
  for (std::size_t at = 0; at < changed.size(); ++at) {
    state.changed_terrain.push_back({changed[at], columns.changed_terrains[at]});
  }
  state.births = decode_births(columns);
  state.npcs = decode_npcs(columns);
  state.route_points = pairs_in<Point>(columns.route_points);
  state.bodies = decode_bodies(columns.bodies);
  state.movements = pairs_in<Point>(columns.movements);
  return state;
}

}  // namespace npcsim::save
