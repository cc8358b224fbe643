// What an NPC can learn of the ground, as its own machine sees it, and of named places.
#include <algorithm>
#include <map>

#include "lang/arithmetic.hpp"
#include "sim/engine/engine.hpp"
#include "sim/npc/actor.hpp"
#include "sim/npc/walker.hpp"

namespace npcsim::sim {
namespace {

// The members of a selector by the cells from which they can be reached, gathered in ever wider rings.
class Targets {
 public:
  Targets(Engine& engine, StateId selector, Slot asker, Cell start)
      : engine_(engine),
        selector_(selector),
        asker_(asker),
        start_(start),
        girth_(engine.girth_of(asker)),
        ungathered_(engine.population_of(selector) - (engine.members_of(selector).has(asker) ? 1 : 0)) {
    for (const nav::TerrainTraits& terrain : girth_.plain().traits()) {
      if (terrain.walk) cheapest_ = std::min(cheapest_, terrain.cost);
    }
  }

  // All whom a route of this cost could reach. A blocked start may be cheaper, and a held goal is reached from beside.
  void gather_for(Fixed cost) {
    const Fixed reach = std::min(
        cost * nav::kUnitCost / cheapest_ * 101 / 100 + 4 * kOne + 6 * engine_.radius_of(asker_), lang::kNoRadius);
    if (reach <= ring_ || ungathered_ == 0) return;
    const Fixed inner = std::exchange(ring_, std::min(2 * reach, lang::kNoRadius));
    const Point here = engine_.npcs.position(asker_);
    engine_.indexes->of(selector_).for_each(asker_, ring_, [&](Slot member) {
      const Point place = engine_.npcs.position(member);
      if (inner >= 0 && squared_distance(here, place) <= inner * inner) return;
      --ungathered_;
      for_each_approach(engine_, girth_, start_, place, [&](Cell cell) {
        if (cell == start_ || girth_.routing().reachable(start_, cell)) waiting_.emplace(reading_rank(cell), member);
      });
    });
  }

  void take_at(Cell cell, std::vector<Slot>& members) {
    const auto [first, end] = waiting_.equal_range(reading_rank(cell));
    for (auto entry = first; entry != end; ++entry) members.push_back(entry->second);
    waiting_.erase(first, end);
  }
  bool is_spent() const { return ungathered_ == 0 && waiting_.empty(); }

 private:
  Engine& engine_;
  StateId selector_;
  Slot asker_;
  Cell start_;
  nav::Girth girth_;
  std::uint32_t ungathered_;
  std::uint16_t cheapest_ = nav::kHighestCost;
  Fixed ring_ = -1;
  std::multimap<std::uint32_t, Slot> waiting_;
};

// A search of its own, since the code that it runs may search too.
class OuterSearch {
 public:
  explicit OuterSearch(Worker& worker) : worker_(worker) {
    if (worker.outer_searches.size() == worker.outer_depth++) worker.outer_searches.emplace_back();
  }
  OuterSearch(const OuterSearch&) = delete;
  OuterSearch& operator=(const OuterSearch&) = delete;
  ~OuterSearch() { --worker_.outer_depth; }

  nav::Scratch& scratch() { return worker_.outer_searches[worker_.outer_depth - 1]; }

 private:
  Worker& worker_;
};

}  // namespace

const nav::View& Actor::view() const { return engine_.view_of(own()); }

std::int64_t Actor::terrain(Point place) const {
  const nav::Ground& ground = engine_.landscape.ground();
  const Cell cell = cell_of(place);
  return program().symbols.terrain_bits[ground.walls().contains(cell) ? ground.terrain(cell) : nav::kWall];
}

void Actor::set_terrain(Point place, std::int64_t kind) {
  const NpcId id = id_of(own_to_change());
  if (!engine_.landscape.walls().contains(cell_of(place))) return;
  const std::vector<std::int64_t>& kinds = program().symbols.terrain_bits;
  const auto number = static_cast<std::uint32_t>(std::ranges::find(kinds, kind) - kinds.begin());
  worker_.writes.push_back({id, WorldWrite::Kind::Terrain, number, pack_point(place)});
}

bool Actor::reachable(Point place) const {
  const nav::Girth girth = engine_.girth_of(own());
  const std::optional<Point> start = girth.foothold(place_of(self_));
  if (!start) return false;
  const Cell here = cell_of(*start);
  bool found = false;
  for_each_approach(engine_, girth, here, place,
                    [&](Cell cell) { found = found || cell == here || girth.routing().reachable(here, cell); });
  return found;
}

Fixed Actor::route_cost(Point place) const {
  constexpr std::int64_t kStepsPerCell = 16;
  const nav::Girth girth = engine_.girth_of(own());
  const std::optional<Point> start = girth.foothold(place_of(self_));
  if (!start) return lang::kNoWay;
  const Cell here = cell_of(*start);
  Fixed least = lang::kNoWay;
  for_each_approach(engine_, girth, here, place, [&](Cell cell) {
    spend(kStepsPerCell * (1 + std::abs(cell.x - here.x) + std::abs(cell.y - here.y)));
    least = std::min(least,
                     cell == here ? 0 : girth.routing().route_cost(here, cell, worker_.search).value_or(lang::kNoWay));
  });
  return least;
}

Slot Actor::nearest_by_route(const Selection& selection, Fixed limit) {
  constexpr std::int64_t kStepsPerCell = 4;
  if (limit < 0 || nearest({selection.state}, lang::kNoRadius) == kNil) return kNil;
  const nav::Girth girth = engine_.girth_of(self_);
  const std::optional<Point> start = girth.foothold(place_of(self_));
  if (!start) return kNil;
  const Observing only_looking(*this);
  Targets targets(engine_, selection.state, self_, cell_of(*start));
  std::vector<Slot> level;  // reached at `level_cost`
  Fixed level_cost = 0;
  Slot found = kNil;
  const auto try_level = [&] {
    std::ranges::sort(level, {}, [&](Slot member) { return id_of(member); });
    const auto first = std::ranges::find_if(
        level, [&](Slot member) { return selection.criteria == nullptr || selection.criteria->accepts(member); });
    if (first != level.end()) found = *first;
    level.clear();
  };
  OuterSearch search(worker_);
  girth.routing().visit_by_cost(cell_of(*start), std::min(limit, lang::kNoWay), search.scratch(),
                                [&](Cell cell, Fixed cost) {
                                  spend(kStepsPerCell);
                                  if (std::exchange(level_cost, cost) != cost && !level.empty()) try_level();
                                  if (found != kNil || (targets.is_spent() && level.empty())) return false;
                                  targets.gather_for(cost);
                                  targets.take_at(cell, level);
                                  return true;
                                });
  if (found == kNil) try_level();
  return found;
}

Fixed Actor::walls_between(Point place) const {
  if (observing_) spend(distance(place) >> (kFractionBits + 2));
  return to_fixed(view().walls_between(place_of(own()), place));
}

bool Actor::inside(std::int64_t area, Point place) const {
  const auto [first, last] = program().symbols.area(area).cells;
  const auto [x, y] = cell_of(place);
  return x >= first.x && x <= last.x && y >= first.y && y <= last.y;
}

Point Actor::place(std::int64_t area) const { return program().symbols.area(area).centre; }

// Any other area counts as a line of one point.
Fixed Actor::waypoints(std::int64_t line) const {
  return to_fixed(std::max<std::int64_t>(std::ssize(program().symbols.area(line).points), 1));
}

Point Actor::waypoint(std::int64_t line, Fixed number) const {
  const lang::Area& area = program().symbols.area(line);
  if (area.points.empty()) return area.centre;
  return area.points.begin()[lang::pure::remainder(number >> kFractionBits, std::ssize(area.points))];
}

}  // namespace npcsim::sim
