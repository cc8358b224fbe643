// The reference's state in the engine's form, and its hash by the documented list of fields.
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

std::vector<Tick> PlainWorld::timers_of(const PlainNpc& npc) const {
  std::vector<Tick> timers;
  for (const StateId state : path_to(npc.state)) {
    for (const TransitionId id : table_.state(state).timers) {
      timers.push_back(npc.timers.contains(id) ? npc.timers.at(id) : kNever);
    }
  }
  timers.resize(program_.machines[table_.state(npc.state).machine].timers, kNever);
  return timers;
}

std::vector<StateId> PlainWorld::histories_of(const PlainNpc& npc) const {
  std::vector<StateId> children;
  const StateId root = path_to(npc.state).front();
  for (StateId state = root; state < table_.state(root).end; ++state) {
    if (!program_.states[state].history) continue;
    children.push_back(npc.last_child.contains(state) ? npc.last_child.at(state) : kNoState);
  }
  return children;
}

std::vector<Cell> PlainWorld::flipped_walls() const {
  const nav::Grid& map = program_.scenario.map->walls;
  if (walls_ == map) return {};
  std::vector<Cell> cells = cells_in(bounds_of(map));
  std::erase_if(cells, [&](Cell cell) { return walls_.open(cell) == map.open(cell); });
  return cells;
}

WorldState PlainWorld::save() const {
  WorldState state = shared_;
  state.flipped_walls = flipped_walls();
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
    extend(state.values, npc.values);
    extend(state.timers, timers_of(npc));
    extend(state.histories, histories_of(npc));
    extend(state.route_points, route);
  }
  return state;
}

std::uint64_t PlainWorld::hash_of(const PlainNpc& npc) const {
  Hasher hasher{hash_text(table_.state(npc.state).full_name)};
  hasher.add(pair_words(npc.id, (npc.arrived ? 1U : 0U) + (npc.controlled ? 2U : 0U) + (npc.refused ? 4U : 0U)));
  hasher.add(npc.position);
  hasher.add(pair_words(npc.next_think, npc.draws));
  for (const std::int64_t value : npc.values) hasher.add(value);
  for (const Tick due : timers_of(npc)) hasher.add(due);
  for (const StateId child : histories_of(npc)) {
    hasher.add(child == kNoState ? 0 : hash_text(table_.state(child).full_name));
  }
  if (npc.route) hasher.add(npc.route->progress);
  for (const Point point : points_of(npc)) hasher.add(point);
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
  }
  for (const PlainNpc& npc : npcs_) {
    if (!npc.held) continue;
    hasher.add(npc.id);
    hasher.add(centre_of(*npc.held));
  }
  for (const Cell cell : flipped_walls()) hasher.add(centre_of(cell));
  std::uint64_t sum = hasher.hash;
  for (const PlainNpc& npc : npcs_) sum += hash_of(npc);
  return sum;
}

}  // namespace npcsim::sim::test
