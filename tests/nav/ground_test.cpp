// Terrain and its views: cases to read, random terrain against the plain routers, and the published maps' costs.
#include "nav/ground.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "core/worker_pool.hpp"
#include "nav/maps.hpp"
#include "nav/plain_router.hpp"
#include "nav/plain_terrain_router.hpp"
#include "nav/weighted/landmark_upkeep.hpp"
#include "nav/weighted/router.hpp"
#include "nav/weighted_maps.hpp"

namespace npcsim::nav {
namespace {

enum : TerrainId { kMud = 2, kRoad, kWater, kBush, kTerrainKinds };

TerrainTable usual_traits() {
  return {{}, kWallTraits, {.cost = 64, .speed = kOne / 4}, {.cost = 8}, {.walk = false}, {.see = false}};
}

Ground drawn_ground(std::initializer_list<std::string_view> rows) {
  WeightedMap map{drawn_grid(rows), {}, usual_traits()};
  Cell cell;
  for (const std::string_view row : rows) {
    for (cell.x = 0; cell.x < map.walls.width(); ++cell.x) {
      map.cells.push_back(
          static_cast<TerrainId>(std::string_view(".#,=~*").find(row[static_cast<std::size_t>(cell.x)])));
      map.walls.set_open(cell, map.traits[map.cells.back()].walk);
    }
    ++cell.y;
  }
  return map.ground();
}

std::vector<Cell> all_cells(const Grid& grid) {
  std::vector<Cell> cells;
  for (Cell cell; cell.y < grid.height(); ++cell.y) {
    for (cell.x = 0; cell.x < grid.width(); ++cell.x) cells.push_back(cell);
  }
  return cells;
}

// Costs that tie often, or lie as far apart as they can.
TerrainTable random_traits(Dice& dice) {
  TerrainTable traits = usual_traits();
  const std::int32_t style = dice.below(3);
  for (const TerrainId id : {TerrainId{kMud}, TerrainId{kRoad}, TerrainId{kBush}}) {
    traits[id].cost = static_cast<std::uint16_t>(style == 0   ? 16 * dice.between(1, 3)
                                                 : style == 1 ? dice.between(8, 80)
                                                              : 1 << dice.below(11));
  }
  return traits;
}

// Patches and specks of terrain between the walls of `random_grid`.
WeightedMap random_map(std::uint64_t seed, Dice& dice) {
  WeightedMap map{seed % 7 == 0 ? Grid(280, 14) : random_grid(seed), {}, random_traits(dice)};
  const std::vector<Cell> cells = all_cells(map.walls);
  for (const Cell cell : cells) map.cells.push_back(map.walls.open(cell) ? kGround : kWall);
  const std::int32_t reach = std::array{0, 3, 9}[seed % 3];
  for (std::size_t left = cells.size() / static_cast<std::size_t>(2 + reach * reach * 5) + 1; left > 0; --left) {
    const Cell centre = dice.cell(map.walls);
    const auto terrain =
        static_cast<TerrainId>(dice.below(12) == 0 ? kWater : std::array{kMud, kRoad, kBush}[left % 3]);
    for (std::int32_t y = -reach; y <= reach; ++y) {
      for (std::int32_t x = -reach; x <= reach; ++x) {
        const Cell cell{centre.x + x, centre.y + y};
        if (x * x + y * y > reach * reach || !map.walls.open(cell)) continue;
        map.cells[static_cast<std::size_t>(std::ptrdiff_t{cell.y} * map.walls.width() + cell.x)] = terrain;
        map.walls.set_open(cell, terrain != kWater);
      }
    }
  }
  return map;
}

PlainTerrain plain_terrain(const Ground& ground, const View& view) {
  PlainTerrain terrain{ground.walls(), {}};
  for (const Cell cell : all_cells(terrain.open)) {
    const TerrainTraits& traits = view.traits()[ground.terrain(cell)];
    terrain.open.set_open(cell, traits.walk && !ground.is_held(cell));
    terrain.costs.push_back(traits.cost);
  }
  return terrain;
}

bool has_one_cost(const Ground& ground, const View& view) {
  std::set<std::uint16_t> costs;
  for (const Cell cell : all_cells(ground.walls())) {
    if (const TerrainTraits& traits = view.traits()[ground.terrain(cell)]; traits.walk) costs.insert(traits.cost);
  }
  return costs.size() <= 1;
}

std::int64_t cost_of_legs(const PlainTerrain& terrain, Point from, const std::vector<Point>& points) {
  std::int64_t cost = 0;
  for (const Point next : points) cost += terrain.line_cost(std::exchange(from, next), next);
  return cost;
}

// Near and far starts to one goal, some of them blocked or off the map.
void check_routes(const Ground& ground, const View& view, Dice& dice, int routes) {
  const PlainTerrain terrain = plain_terrain(ground, view);
  ASSERT_EQ(view.open_cells(), terrain.open);
  const Cell goal = dice.cell(terrain.open);
  const PlainTerrainRouter plain(terrain, goal);
  const std::optional<PlainRouter> even =
      has_one_cost(ground, view) ? std::optional(PlainRouter(terrain.open, goal)) : std::nullopt;
  thread_local Scratch scratch;
  std::vector<Point> waypoints;
  Point to = dice.point_in(goal);
  for (int i = 0; i < routes; ++i) {
    const Cell start = i % 4 == 0 ? dice.cell_near(goal, 5) : dice.cell(terrain.open);
    SCOPED_TRACE(testing::PrintToString(start) + " to " + testing::PrintToString(goal));
    const Point from = dice.point_in(start);
    if (i % 16 == 15) to = dice.point_in(goal);
    const std::vector<Point> expected = even ? even->route(from, to) : plain.route(from, to);
    ASSERT_EQ(view.route(from, to, scratch, waypoints), !expected.empty());
    ASSERT_EQ(waypoints, expected);
    ASSERT_EQ(view.reachable(start, goal), !expected.empty());
    const std::optional<Fixed> cost = view.route_cost(start, goal, scratch);
    ASSERT_EQ(cost.has_value(), !expected.empty());
    if (!cost) continue;
    ASSERT_FALSE(view.route_within(from, to, *cost - 1, scratch, waypoints));
    ASSERT_TRUE(view.route_within(from, to, *cost, scratch, waypoints));
    ASSERT_EQ(waypoints, expected);
    if (even) continue;
    ASSERT_EQ(cost, plain.cost(start));
    ASSERT_LE(cost_of_legs(terrain, from, waypoints), cost_of_legs(terrain, from, plain.points(from, to)));
  }
}

void change_at_random(Ground& ground, Dice& dice, std::vector<Cell>& held, int changes) {
  Cell cell = dice.cell(ground.walls());
  for (; changes > 0; --changes) {
    const Cell near = dice.cell_near(cell, 1);
    cell = ground.walls().contains(near) && dice.below(4) != 0 ? near : dice.cell(ground.walls());
    const std::int32_t kind = dice.below(8);
    if (kind == 0) {
      ground.hold(held.emplace_back(cell));
    } else if (kind == 1 && !held.empty()) {
      ground.release(held.back());
      held.pop_back();
    } else {
      ground.set_terrain(cell, static_cast<TerrainId>(dice.below(kTerrainKinds)));
    }
  }
  ground.commit();
}

TEST(Terrain, ARouteKeepsToTheRoadAndOutOfTheMud) {
  const Ground ground = drawn_ground({".,,,,,.", "=,,,,,=", "======="});
  Scratch scratch;
  std::vector<Point> waypoints;
  ASSERT_TRUE(ground.view().route(centre_of({0, 0}), centre_of({6, 0}), scratch, waypoints));
  EXPECT_TRUE(std::ranges::any_of(waypoints, [](Point point) { return cell_of(point).y == 2; }));
  EXPECT_EQ(ground.view().route_cost({0, 0}, {6, 0}, scratch), kOne * 11 / 2);
  EXPECT_EQ(ground.view().speed_at({1, 0}), kOne / 4);
  EXPECT_EQ(ground.view().cost_at({1, 0}), 4 * kOne);
}

TEST(Terrain, WaterStopsFeetAndBushesSightAndAHeldCellBoth) {
  Ground ground = drawn_ground({".~.", ".*.", "..."});
  TerrainTable swimmer = usual_traits();
  swimmer[kWater].walk = true;
  const ViewId id = ground.add_view(swimmer);
  EXPECT_EQ(ground.add_view(swimmer), id);
  EXPECT_EQ(ground.add_view(usual_traits()), kMapView);
  EXPECT_FALSE(ground.view().reachable({0, 0}, {1, 0}));
  EXPECT_TRUE(ground.view(id).reachable({0, 0}, {1, 0}));
  EXPECT_TRUE(ground.view().in_sight(centre_of({0, 0}), centre_of({2, 0})));
  EXPECT_FALSE(ground.view().in_sight(centre_of({0, 1}), centre_of({2, 1})));
  ground.hold({1, 0});
  ground.commit();
  EXPECT_FALSE(ground.view().in_sight(centre_of({0, 0}), centre_of({2, 0})));
  EXPECT_EQ(ground.view(id).newly_blocked(), (std::vector<Cell>{{1, 0}}));
  EXPECT_EQ(ground.view().newly_blocked(), std::vector<Cell>{});
}

TEST(Terrain, ChangesAreListedUntilTheyAreUndone) {
  Ground ground = drawn_ground({"=#,."});
  ground.set_terrain({3, 0}, kMud);
  ground.set_terrain({2, 0}, kRoad);
  ground.set_wall({0, 0}, true);
  ground.set_wall({1, 0}, false);
  ground.commit();
  EXPECT_EQ(ground.changed_terrain(),
            (std::vector<CellTerrain>{{{0, 0}, kWall}, {{1, 0}, kGround}, {{2, 0}, kRoad}, {{3, 0}, kMud}}));
  EXPECT_EQ(ground.flipped_walls(), (std::vector<Cell>{{0, 0}, {1, 0}}));
  EXPECT_EQ(ground.view().newly_dearer(), (std::vector<Cell>{{3, 0}}));
  EXPECT_EQ(ground.changed_cells().size(), 4U);
  ground.set_wall({0, 0}, false);
  EXPECT_EQ(ground.terrain({0, 0}), kRoad);
  ground.reset_terrain();
  ground.commit();
  ground.forget_changes();
  EXPECT_TRUE(ground.changed_terrain().empty() && ground.changed_cells().empty() &&
              ground.view().newly_dearer().empty());
}

TEST(Terrain, RoutesFollowTheWrittenRulesOnRandomTerrain) {
  for (std::uint64_t seed = 0; seed < 84; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Dice dice(~seed);
    Ground ground = random_map(seed, dice).ground();
    if (seed % 4 != 0) ground.prepare(kMapView);
    ASSERT_NO_FATAL_FAILURE(check_routes(ground, ground.view(), dice, seed % 5 == 0 ? 60 : 16));
  }
}

TEST(Terrain, RoutesFollowThemThroughChangesInEveryView) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    Dice dice(~seed);
    WeightedMap map = random_map(seed, dice);
    if (seed % 4 == 1) map.cells.clear();
    Ground ground = map.ground();
    std::vector<Cell> held;
    for (std::uint64_t round = 0; round < 6; ++round) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", round " + std::to_string(round));
      if (round == seed % 3) ground.prepare(kMapView);
      if (round == 2) {
        TerrainTable other = random_traits(dice);
        other[seed % 2 == 0 ? TerrainId{kWater} : kWall].walk = true;
        ground.add_view(other);
      }
      for (ViewId id = 0; id < ground.view_count(); ++id)
        ASSERT_NO_FATAL_FAILURE(check_routes(ground, ground.view(id), dice, 5));
      if (round == 4) ground.reset_terrain();
      change_at_random(ground, dice, held, round == 4 ? 0 : dice.between(1, 80));
    }
  }
}

TEST(Terrain, ACrowdsRoutesAreTheSameFromSeveralThreads) {
  Dice dice(1);
  const Ground ground = random_map(11, dice).ground();
  const View& view = ground.view();
  const Grid region = view.largest_region();
  const std::vector<Cell> cells = all_cells(region);
  const Cell goal = *std::ranges::find_if(cells, [&](Cell cell) { return region.open(cell); });
  const std::size_t bytes_before = view.memory_bytes();
  std::vector<std::vector<Point>> routes(200);
  std::vector<Scratch> scratches(3);
  WorkerPool(3).run(routes.size(), [&](std::size_t job, unsigned worker) {
    view.route(centre_of(cells[job * 37]), centre_of(job % 2 == 0 ? goal : cells[7000 - job * 31]), scratches[worker],
               routes[job]);
  });
  EXPECT_GT(view.memory_bytes(), bytes_before + cells.size() * 32);
  const PlainTerrainRouter plain(plain_terrain(ground, view), goal);
  for (std::size_t job = 0; job < routes.size(); job += 2)
    ASSERT_EQ(routes[job], plain.route(centre_of(cells[job * 37]), centre_of(goal)));
}

// Slices of any size leave repairs and measurements half done.
TEST(Terrain, LandmarksNeverOverstateACostWhileGroundGetsCheaper) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Dice dice(seed);
    PlainTerrain terrain{Grid(40, 30), {}};
    CostGrid costs(40, 30);
    for (const Cell cell : all_cells(terrain.open)) {
      terrain.costs.push_back(cell.x < 12 ? 160 : 64);
      terrain.open.set_open(cell, cell.x != 20 || (cell.y == 0 && seed % 2 == 0));
      costs.set(cell, static_cast<CellCost>(terrain.open.open(cell) ? terrain.costs.back() : 0));
    }
    WeightedLayout layout(costs);
    LandmarkUpkeep upkeep;
    Cost best_bound = 0;
    for (int round = 0; round < 60; ++round) {
      for (int i = dice.below(4); i > 0; --i) {
        const Cell cell = dice.below(6) == 0 ? Cell{20, dice.below(30)} : dice.cell(terrain.open);
        const auto cost = static_cast<CellCost>(dice.below(5) == 0 ? 0 : dice.between(1, 64));
        terrain.open.set_open(cell, cost != 0);
        terrain.costs[terrain.index(cell)] = cost;
        layout.set_cost(cell, cost);
        upkeep.note_cost(cell, cost);
      }
      if (round % 10 == 9) upkeep.repair_some(layout);
      upkeep.pay(layout, std::size_t{1} << dice.between(4, 14));
      const Cell goal = dice.cell(terrain.open);
      const PlainTerrainRouter plain(terrain, goal);
      const LandmarkUpkeep::Reading reading = upkeep.read();
      for (int i = 0; i < 100 && !reading.landmarks.empty(); ++i) {
        const Cell from = dice.cell(terrain.open);
        if (!terrain.open.open(from) || !plain.cost(from)) continue;
        const Cost bound =
            reading.landmarks.lower_bound(reading.landmarks.at(from), reading.landmarks.at(goal), reading.discounts);
        ASSERT_LE(bound * kOne / kWeightedUnit, plain.cost(from)) << "seed " << seed << ", round " << round;
        best_bound = std::max(best_bound, round > 30 ? bound : 0);
      }
    }
    EXPECT_GT(best_bound, 100 * kWeightedUnit);
  }
}

// The whole road comes in one batch, so most lanes do not know of it yet.
TEST(Terrain, RoutesNearAndFarFromANewRoadAreTheCheapest) {
  Dice dice(5);
  PlainTerrain terrain{Grid(120, 90), {}};
  CostGrid costs(120, 90);
  for (const Cell cell : all_cells(terrain.open)) {
    terrain.costs.push_back(static_cast<CellCost>(dice.between(32, 48)));
    costs.set(cell, static_cast<CellCost>(terrain.costs.back()));
  }
  WeightedRouter router(std::make_shared<const FirstCosts>(costs));
  router.prepare();
  std::vector<CostChange> road;
  road.reserve(120);
  for (int x = 0; x < 120; ++x) road.push_back({{x, 20}, 16});
  for (const auto [cell, cost] : road) terrain.costs[terrain.index(cell)] = cost;
  router.apply(road);

  Scratch scratch;
  for (const Cell goal : {Cell{60, 17}, Cell{10, 24}, Cell{100, 30}, Cell{50, 80}}) {
    const PlainTerrainRouter plain(terrain, goal);
    for (int i = 0; i < 12; ++i) {
      const Cell from{dice.below(120), goal.y + dice.between(-9, 9)};
      const auto own = static_cast<CellCost>(terrain.costs[terrain.index(from)]);
      std::vector<Point> waypoints;
      ASSERT_TRUE(router.route(centre_of(from), own, centre_of(goal), kNoWay, scratch, waypoints));
      ASSERT_EQ(waypoints, plain.route(centre_of(from), centre_of(goal)));
    }
  }
}

TEST(Terrain, SensesAgreeWithLookingAtEveryCell) {
  Scratch scratch;
  for (std::uint64_t seed = 0; seed < 36; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Dice dice(~seed);
    WeightedMap map = random_map(seed, dice);
    if (seed % 2 == 0) map.cells.clear();
    const Ground ground = map.ground();
    const View& view = ground.view();
    const Cell from = dice.cell(map.walls);
    const Point eye = dice.point_in(from);
    const Point place = dice.point_in(dice.cell(map.walls));
    const Fixed limit = dice.below(12 * kOne);
    std::vector<std::pair<Cell, Fixed>> visited;
    view.visit_by_cost(from, limit, scratch, [&](Cell cell, Fixed cost) {
      visited.emplace_back(cell, cost);
      return true;
    });
    EXPECT_TRUE(std::ranges::is_sorted(visited, {}, &std::pair<Cell, Fixed>::second));
    std::ranges::sort(visited, {}, [](const auto& visit) { return reading_rank(visit.first); });

    std::vector<std::pair<Cell, Fixed>> within;
    std::optional<Cell> nearest;
    std::int32_t walls = 0;
    for (const Cell cell : all_cells(map.walls)) {
      if (!map.traits[ground.terrain(cell)].see && cell != from && cell != cell_of(place) && touches(eye, place, cell))
        ++walls;
      if (cell == from) within.emplace_back(cell, 0);
      if (!view.reachable(from, cell)) continue;
      if (!nearest || squared_distance(centre_of(cell), place) < squared_distance(centre_of(*nearest), place))
        nearest = cell;
      std::vector<Point> waypoints;
      if (cell != from && view.route_within(eye, centre_of(cell), limit, scratch, waypoints))
        within.emplace_back(cell, view.route_cost(from, cell, scratch).value());
    }
    EXPECT_EQ(visited, within);
    EXPECT_EQ(view.nearest_reachable(from, place), nearest);
    EXPECT_EQ(view.walls_between(eye, place), walls);
  }
}

TEST(Terrain, EveryCostOfTheWeightedMapsIsRight) {
  const char* const data = std::getenv("NPCSIM_TEST_DATA");
  const std::string folder = std::string(data == nullptr ? "" : data) + "/weighted/";
  if (data == nullptr || !std::filesystem::exists(folder)) GTEST_SKIP() << "needs $NPCSIM_TEST_DATA/weighted";
  const std::string warcraft = ".=2,W=3,S=4,T=4";
  const std::string island = "H=1,F=2,I=3,M=3,N=3,P=3,G=4,K=5,D=6,E=6,C=8,O=10,B=12";
  Scratch scratch;
  for (const std::string name : {"nighthaven", "plaguelands", "gnollwood", "Map1-roads", "Map1"}) {
    const std::string path = folder + name + ".map";
    Ground ground =
        read_weighted_map(name == "Map1" ? path + ".gz" : path, name.starts_with("Map1") ? island : warcraft).ground();
    ground.prepare(kMapView);
    const std::vector<WeightedQuery> queries = read_weighted_queries(path + ".scen");
    ASSERT_GE(queries.size(), 100U);
    for (const auto& [from, to, cost] : queries)
      ASSERT_NEAR(to_double(ground.view().route_cost(from, to, scratch).value()), cost, 2e-5) << name;
  }
}

}  // namespace
}  // namespace npcsim::nav
