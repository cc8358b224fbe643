// The reference's terrain, and the senses of it. Routes come from `nav`, which has references of its own, on a ground
// that is made anew after every change.
#include <algorithm>

#include "sim/plain/world.hpp"

namespace npcsim::sim::test {

std::vector<Cell> cells_in(CellBox box) {
  std::vector<Cell> cells;
  for (int y = box.first.y; y <= box.last.y; ++y) {
    for (int x = box.first.x; x <= box.last.x; ++x) cells.push_back({x, y});
  }
  return cells;
}

CellBox bounds_of(const nav::Grid& grid) { return {{0, 0}, {grid.width() - 1, grid.height() - 1}}; }

nav::TerrainId PlainWorld::terrain_at(Cell cell) const {
  if (!map_.walls.contains(cell)) return nav::kWall;
  const auto changed = changed_terrain_.find({cell.y, cell.x});
  return changed == changed_terrain_.end() ? map_.terrain_at(cell) : changed->second;
}

void PlainWorld::set_terrain(Cell cell, nav::TerrainId terrain) {
  if (!map_.walls.contains(cell)) return;
  changed_terrain_[{cell.y, cell.x}] = terrain;
  if (terrain == map_.terrain_at(cell)) changed_terrain_.erase({cell.y, cell.x});
}

void PlainWorld::set_wall(Cell cell, bool wall) {
  if (wall) {
    set_terrain(cell, nav::kWall);
  } else if (map_.walls.contains(cell) && !map_.terrains[terrain_at(cell)].traits.walk) {
    set_terrain(cell, map_.walls.open(cell) ? map_.terrain_at(cell) : nav::kGround);
  }
}

bool PlainWorld::can_stand(StateId state, Cell cell) const {
  return map_.walls.contains(cell) && program_.machine_of(state).terrain[terrain_at(cell)].walk;
}

const nav::View& PlainWorld::view_of(StateId state) const { return ground_->view(views_[table_.state(state).machine]); }

void PlainWorld::rebuild_ground() {
  std::vector<Cell> held;
  for (const PlainNpc& npc : npcs_) {
    if (npc.held) held.push_back(*npc.held);
  }
  if (ground_ && built_from_ == std::pair(changed_terrain_, held)) return;
  built_from_ = {changed_terrain_, held};

  nav::Grid walls = map_.walls;
  std::vector<nav::TerrainId> cells;
  for (const Cell cell : cells_in(bounds_of(walls))) {
    cells.push_back(terrain_at(cell));
    walls.set_open(cell, map_.terrains[cells.back()].traits.walk);
  }
  cells_ = std::move(cells);
  auto fresh = std::make_unique<nav::Ground>(walls, cells_, map_.traits());
  for (const Cell cell : held) fresh->hold(cell);
  fresh->commit();
  views_.clear();
  for (const program::MachineCode& machine : program_.machines) views_.push_back(fresh->add_view(machine.terrain));
  for (std::size_t machine = 0; ground_ && machine < views_.size(); ++machine) {
    note_closed(machine, ground_->view(views_[machine]).open_cells(), fresh->view(views_[machine]).open_cells());
  }
  ground_ = std::move(fresh);
}

void PlainWorld::note_closed(std::size_t machine, const nav::Grid& before, const nav::Grid& after) {
  if (before == after) return;
  for (const Cell cell : cells_in(bounds_of(after))) {
    if (before.open(cell) && !after.open(cell)) closed_this_tick_[machine].push_back(cell);
  }
}

// A held cell is reached from a cell beside it, or by standing in it.
std::optional<Fixed> PlainWorld::route_cost(const PlainNpc& npc, Point place) {
  const nav::View& view = view_of(npc.state);
  const Cell here = cell_of(npc.position);
  const Cell goal = cell_of(place);
  if (!can_stand(npc.state, goal)) return std::nullopt;
  if (const nav::Girth girth = girth_of(npc); girth.is_wide()) {
    const std::optional<Point> start = girth.foothold(npc.position);
    const std::optional<Point> end = girth.foothold(place);
    return start && end ? girth.routing().route_cost(cell_of(*start), cell_of(*end), scratch_) : std::nullopt;
  }
  if (goal == here) return 0;
  if (view.open_cells().open(goal)) return view.route_cost(here, goal, scratch_);
  std::optional<Fixed> least;
  for (const Cell side : cells_in({{goal.x - 1, goal.y - 1}, {goal.x + 1, goal.y + 1}})) {
    if ((side.x == goal.x) == (side.y == goal.y) || !view.open_cells().open(side)) continue;
    if (const auto cost = view.route_cost(here, side, scratch_)) least = std::min(least.value_or(*cost), *cost);
  }
  return least;
}

std::optional<std::int64_t> PlainWorld::sense_ground(Turn& turn, const lang::Node& node,
                                                     std::span<const std::int64_t> in) {
  using lang::Op;
  const Point place = unpack_point(in.empty() ? 0 : in[0]);
  switch (node.op) {
    case Op::Terrain: return Value::named(map_.terrains[terrain_at(cell_of(place))].name).bits;
    case Op::Reachable: return route_cost(turn.npc, place).has_value();
    case Op::RouteCost: return route_cost(turn.npc, place).value_or(lang::kNoWay);
    case Op::WallsBetween: return to_fixed(view_of(turn.npc.state).walls_between(turn.npc.position, place));
    case Op::NearestByRoute: {
      std::set<std::pair<Fixed, NpcId>> reached;
      for (const PlainNpc* other : within(turn, node, lang::kNoRadius)) {
        const std::optional<Fixed> cost = route_cost(turn.npc, other->position);
        if (cost && *cost <= in[0]) reached.emplace(*cost, other->id);
      }
      const auto first = std::ranges::find_if(reached, [&](auto one) { return passes(turn, node, one.second); });
      return first == reached.end() ? kNilBits : first->second;
    }
    case Op::Inside: {
      const auto [first, last] = program_.symbols.area(in[0]).cells;
      const Point point = unpack_point(in[1]);
      return point.x >= to_fixed(first.x) && point.x < to_fixed(last.x + 1) && point.y >= to_fixed(first.y) &&
             point.y < to_fixed(last.y + 1);
    }
    case Op::NamedPlace: return pack_point(program_.symbols.area(in[0]).centre);
    case Op::Waypoints:
    case Op::Waypoint: {
      const lang::Area& area = program_.symbols.area(in[0]);
      std::vector<Point> points(area.points.begin(), area.points.end());
      if (points.empty()) points.push_back(area.centre);
      if (node.op == Op::Waypoints) return to_fixed(std::ssize(points));
      const std::int64_t number = divide_down(in[1], kOne);
      return pack_point(points.begin()[number - divide_down(number, std::ssize(points)) * std::ssize(points)]);
    }
    default: return std::nullopt;
  }
}

}  // namespace npcsim::sim::test
