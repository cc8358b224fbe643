// One column a field, since like values side by side compress well.
#include "replay/state_codec.hpp"

#include <algorithm>
#include <bit>

#include "replay/frames.hpp"

namespace npcsim::replay {
namespace {

using proto::recording::Checkpoint;
using Coordinates = google::protobuf::RepeatedField<std::int32_t>;

constexpr std::uint32_t kArrivedFlag = 1;
constexpr std::uint32_t kControlledFlag = 2;
constexpr std::uint32_t kHoldingFlag = 4;
constexpr std::uint32_t kRefusedFlag = 8;

void require_fit(bool fits) {
  if (!fits) throw Damage("its columns do not fit together");
}

// A point or a cell.
void add_pair(auto pair, Coordinates& field) {
  field.Add(pair.x);
  field.Add(pair.y);
}

template <class Pair>
std::vector<Pair> pairs_in(const Coordinates& field) {
  require_fit(field.size() % 2 == 0);
  std::vector<Pair> pairs;
  pairs.reserve(static_cast<std::size_t>(field.size() / 2));
  for (int at = 0; at < field.size(); at += 2) pairs.push_back({field[at], field[at + 1]});
  return pairs;
}

StateId state_id(std::uint32_t number) {
  require_fit(number <= kNoState);
  return static_cast<StateId>(number);
}

void encode_npcs(const std::vector<sim::NpcRecord>& npcs, Checkpoint& message) {
  NpcId last_id = 0;
  for (const sim::NpcRecord& npc : npcs) {
    message.add_id_steps(npc.id - last_id);
    last_id = npc.id;
    message.add_states(npc.state);
    message.add_flags((npc.arrived ? kArrivedFlag : 0) | (npc.controlled ? kControlledFlag : 0) |
                      (npc.held ? kHoldingFlag : 0) | (npc.refused ? kRefusedFlag : 0));
    add_pair(npc.position, *message.mutable_positions());
    message.add_next_thinks(npc.next_think);
    message.add_draws(npc.draws);
    message.add_route_sizes(npc.route_points);
    message.add_progress(npc.progress);
    if (npc.held) add_pair(*npc.held, *message.mutable_held_cells());
  }
}

std::vector<sim::NpcRecord> decode_npcs(const Checkpoint& message) {
  const int count = message.id_steps_size();
  for (const int size :
       {message.states_size(), message.flags_size(), message.positions_size() / 2, message.next_thinks_size(),
        message.draws_size(), message.route_sizes_size(), message.progress_size()}) {
    require_fit(size == count);
  }
  const std::vector<Cell> held_cells = pairs_in<Cell>(message.held_cells());
  auto held = held_cells.begin();
  std::vector<sim::NpcRecord> npcs;
  npcs.reserve(static_cast<std::size_t>(count));
  for (int at = 0; at < count; ++at) {
    npcs.push_back({.id = (npcs.empty() ? 0 : npcs.back().id) + message.id_steps(at),
                    .state = state_id(message.states(at)),
                    .arrived = (message.flags(at) & kArrivedFlag) != 0,
                    .controlled = (message.flags(at) & kControlledFlag) != 0,
                    .position = {message.positions(2 * at), message.positions(2 * at + 1)},
                    .next_think = message.next_thinks(at),
                    .draws = message.draws(at),
                    .route_points = message.route_sizes(at),
                    .progress = message.progress(at),
                    .refused = (message.flags(at) & kRefusedFlag) != 0});
    if ((message.flags(at) & kHoldingFlag) == 0) continue;
    require_fit(held != held_cells.end());
    npcs.back().held = *held++;
  }
  return npcs;
}

std::vector<sim::BodyRecord> decode_bodies(const Coordinates& field) {
  sim::BodyWords words{};
  require_fit(field.size() % std::ssize(words) == 0);
  std::vector<sim::BodyRecord> bodies;
  for (auto next = field.begin(); next != field.end(); next += std::ssize(words)) {
    std::copy_n(next, words.size(), words.begin());
    bodies.push_back(std::bit_cast<sim::BodyRecord>(words));
  }
  return bodies;
}

std::vector<sim::Birth> decode_births(const Checkpoint& message) {
  const int count = message.birth_states_size();
  require_fit(message.birth_parents_size() == count && message.birth_places_size() / 2 == count);
  const bool has_values = message.birth_values_size() > 0;
  require_fit(!has_values || message.birth_values_size() == count);
  std::vector<sim::Birth> births;
  births.reserve(static_cast<std::size_t>(count));
  for (int at = 0; at < count; ++at) {
    const Point place{message.birth_places(2 * at), message.birth_places(2 * at + 1)};
    births.push_back({state_id(message.birth_states(at)), place, message.birth_parents(at),
                      has_values ? message.birth_values(at) : 0});
  }
  return births;
}

}  // namespace

void encode(const sim::WorldState& state, Checkpoint& message) {
  message.set_tick(state.tick);
  message.set_next_id(state.next_id);
  message.set_transition_count(state.transition_count);
  message.mutable_world()->Add(state.world.begin(), state.world.end());
  message.mutable_entered()->Add(state.entered.begin(), state.entered.end());
  message.mutable_taken()->Add(state.taken.begin(), state.taken.end());
  for (const Cell cell : state.flipped_walls) add_pair(cell, *message.mutable_flipped_walls());
  for (const auto& [cell, terrain] : state.changed_terrain) {
    add_pair(cell, *message.mutable_changed_cells());
    message.add_changed_terrains(terrain);
  }
  const bool has_values = std::ranges::any_of(state.births, [](const sim::Birth& birth) { return birth.value != 0; });
  for (const sim::Birth& birth : state.births) {
    if (has_values) message.add_birth_values(birth.value);
    message.add_birth_states(birth.state);
    add_pair(birth.place, *message.mutable_birth_places());
    message.add_birth_parents(birth.parent);
  }
  encode_npcs(state.npcs, message);
  message.mutable_values()->Add(state.values.begin(), state.values.end());
  message.mutable_timers()->Add(state.timers.begin(), state.timers.end());
  message.mutable_histories()->Add(state.histories.begin(), state.histories.end());
  for (const Point point : state.route_points) add_pair(point, *message.mutable_route_points());
  for (const sim::BodyRecord& body : state.bodies) {
    for (const std::int32_t word : std::bit_cast<sim::BodyWords>(body)) message.add_bodies(word);
  }
  for (const Point movement : state.movements) add_pair(movement, *message.mutable_movements());
}

sim::WorldState decode(const Checkpoint& message, std::uint64_t seed) {
  sim::WorldState state{.seed = seed,
                        .tick = message.tick(),
                        .next_id = message.next_id(),
                        .transition_count = message.transition_count(),
                        .world = {message.world().begin(), message.world().end()},
                        .entered = {message.entered().begin(), message.entered().end()},
                        .taken = {message.taken().begin(), message.taken().end()},
                        .flipped_walls = pairs_in<Cell>(message.flipped_walls()),
                        .births = decode_births(message),
                        .npcs = decode_npcs(message),
                        .values = {message.values().begin(), message.values().end()},
                        .timers = {message.timers().begin(), message.timers().end()},
                        .route_points = pairs_in<Point>(message.route_points()),
                        .bodies = decode_bodies(message.bodies()),
                        .movements = pairs_in<Point>(message.movements())};
  const std::vector<Cell> changed = pairs_in<Cell>(message.changed_cells());
  require_fit(std::ssize(changed) == message.changed_terrains_size());
  for (const std::uint32_t terrain : message.changed_terrains()) {
    require_fit(terrain < nav::kMaxTerrains);
    state.changed_terrain.push_back({changed[state.changed_terrain.size()], static_cast<nav::TerrainId>(terrain)});
  }
  for (const std::uint32_t history : message.histories()) state.histories.push_back(state_id(history));
  return state;
}

}  // namespace npcsim::replay
