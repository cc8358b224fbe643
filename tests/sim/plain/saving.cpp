// The reference's state in the engine's form, and its hash by the documented list of fields.
#include <bit>

#include "sim/plain/world.hpp"

namespace npcsim::sim::test {
namespace {

std::vector<Point> points_of(const PlainNpc& npc) {
  if (!npc.route) return {};
  std::vector<Point> points = npc.route->waypoints;
  points.insert(points.begin(), npc.route->leg_start);
  points.push_back(npc.route->goal);
  return points;
}

template <class Element>
void extend(std::vector<Element>& all, const std::vector<Element>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

struct Hasher {
  std::uint64_t hash = 0;

  template <class Integer>
  void add(Integer word) {
    hash = combine(hash, static_cast<std::uint64_t>(word));
  }
  void add(Point point) { add(pack_point(point)); }
};

}  // namespace

std::vector<std::int64_t> PlainWorld::values_of(const PlainNpc& npc) const {
  const program::MachineCode& machine = program_.machine_of(npc.state);
  std::vector<std::int64_t> values = npc.values;
  for (const StateId state : innermost_states(npc)) {
    const std::uint32_t region = table_.state(state).region;
    if (region > 0) values[machine.state_column(region)] = state;
    values[machine.entered_column(region)] = npc.entered_at.at(state);
  }
  for (const auto& [state, claim] : npc.claims) {
    const std::uint32_t number = program_.states[state].enclosing_claim.value_or(0);
    values[machine.claim_column(number, program::ClaimPart::Wanted)] = claim.wanted;
    values[machine.claim_column(number, program::ClaimPart::Since)] = to_fixed(claim.since);
    values[machine.claim_column(number, program::ClaimPart::Held)] = claim.held ? npc_bits(claim.wanted) : kNilBits;
  }
  return values;
}

std::vector<Tick> PlainWorld::timers_of(const PlainNpc& npc) const {
  std::vector<Tick> timers(program_.machine_of(npc.state).timers, kNever);
  for (const StateId state : npc.active) {
    std::uint32_t number = program_.states[state].first_timer;
    for (const TransitionId id : table_.state(state).timers) {
      timers[number++] = npc.timers.contains(id) ? npc.timers.at(id) : kNever;
    }
  }
  return timers;
}

std::vector<StateId> PlainWorld::histories_of(const PlainNpc& npc) const {
  std::vector<StateId> children;
  const StateId root = *npc.active.begin();
  for (StateId state = root; state < table_.state(root).end; ++state) {
    if (!program_.states[state].history) continue;
    children.push_back(npc.last_child.contains(state) ? npc.last_child.at(state) : kNoState);
  }
  return children;
}

void PlainWorld::save_terrain(WorldState& state) const {
  for (const auto& [place, terrain] : changed_terrain_) {
    const Cell cell{place.second, place.first};
    const bool is_flipped = terrain == (map_.walls.open(cell) ? nav::kWall : nav::kGround);
    is_flipped ? state.flipped_walls.push_back(cell) : state.changed_terrain.push_back({cell, terrain});
  }
}

BodyRecord PlainWorld::record_of(const PlainNpc& npc, const PlainBody& body) {
  BodyRecord record = body;  // NOLINT(cppcoreguidelines-slicing): the rest follows from the NPC
  record.quarry = npc.route ? npc.route->quarry : kNoNpc;
  return record;
}

WorldState PlainWorld::save() const {
  WorldState state = shared_;
  save_terrain(state);
  for (const PlainNpc& npc : npcs_) {
    const std::vector<Point> route = points_of(npc);
    state.npcs.push_back({.id = npc.id,
                          .state = npc.state,
                          .arrived = npc.arrived,
                          .controlled = npc.controlled,
                          .position = npc.position,
                          .next_think = npc.next_think,
                          .draws = npc.draws,
                          .route_points = static_cast<std::uint32_t>(route.size()),
                          .progress = static_cast<std::uint32_t>(npc.route ? npc.route->progress : 0),
                          .held = npc.held,
                          .refused = npc.refused});
    extend(state.values, values_of(npc));
    extend(state.timers, timers_of(npc));
    extend(state.histories, histories_of(npc));
    extend(state.route_points, route);
    if (npc.body) state.bodies.push_back(record_of(npc, *npc.body));
    if (program_.has_field(lang::kRadiusField) || program_.usage.reads_velocity)
      state.movements.push_back(npc.movement);
  }
  return state;
}

std::uint64_t PlainWorld::hash_of(const PlainNpc& npc) const {
  Hasher hasher{hash_text(table_.state(npc.state).full_name)};
  hasher.add(pair_words(npc.id, (npc.arrived ? 1U : 0U) + (npc.controlled ? 2U : 0U) + (npc.refused ? 4U : 0U)));
  hasher.add(npc.position);
  hasher.add(pair_words(npc.next_think, npc.draws));
  const program::MachineCode& machine = program_.machine_of(npc.state);
  const std::vector<std::int64_t> values = values_of(npc);
  for (const std::int64_t value : std::span(values).first(machine.required_columns)) hasher.add(value);
  for (const Tick due : timers_of(npc)) hasher.add(due);
  for (const StateId child : histories_of(npc)) {
    hasher.add(child == kNoState ? 0 : hash_text(table_.state(child).full_name));
  }
  if (npc.route) hasher.add(npc.route->progress);
  for (const Point point : points_of(npc)) hasher.add(point);
  for (std::size_t number = machine.required_columns; number < values.size(); ++number) {
    const program::ValueColumn& column = machine.columns[number];
    if (values[number] == column.fallback || !column.is_hashed) continue;
    hasher.add(hash_text(column.name));
    const bool is_state = column.role == program::ColumnRole::RegionState;
    hasher.add(is_state ? hash_text(table_.state(static_cast<StateId>(values[number])).full_name)
                        : static_cast<std::uint64_t>(values[number]));
  }
  if (!npc.body) return hasher.hash;
  const auto words = std::bit_cast<std::array<std::uint32_t, kBodyWordNames.size()>>(record_of(npc, *npc.body));
  for (std::size_t word = 0; word < words.size(); word += 2) hasher.add(pair_words(words[word], words[word + 1]));
  return hasher.hash;
}

std::uint64_t PlainWorld::hash() const {
  Hasher hasher;
  hasher.add(pair_words(shared_.tick, shared_.next_id));
  for (const std::int64_t value : shared_.world) hasher.add(value);
  for (const Birth& birth : shared_.births) {
    hasher.add(hash_text(table_.state(birth.state).full_name));
    hasher.add(birth.parent);
    hasher.add(birth.place);
    if (birth.value != 0) hasher.add(birth.value);
  }
  for (const PlainNpc& npc : npcs_) {
    if (!npc.held) continue;
    hasher.add(npc.id);
    hasher.add(centre_of(*npc.held));
  }
  WorldState ground;
  save_terrain(ground);
  for (const Cell cell : ground.flipped_walls) hasher.add(centre_of(cell));
  for (const auto& [cell, terrain] : ground.changed_terrain) {
    hasher.add(centre_of(cell));
    hasher.add(hash_text(map_.terrains[terrain].name));
  }
  std::uint64_t sum = hasher.hash;
  for (const PlainNpc& npc : npcs_) sum += hash_of(npc);
  return sum;
}

}  // namespace npcsim::sim::test
