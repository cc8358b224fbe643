// The ground as one table of terrain traits sees it: where it can walk and see, at what cost, and by which routes.
//
// While all the terrains on the map that it can walk on cost the same, a Navigator answers, and otherwise a
// WeightedRouter. Each is prepared when it is first needed.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/function_ref.hpp"
#include "nav/line.hpp"
#include "nav/navigator.hpp"
#include "nav/prepared_map.hpp"
#include "nav/terrain_cells.hpp"

namespace npcsim::nav {

class WeightedRouter;

// Any number of threads may call the const functions at once. Each takes a blocked start as open, and finds no way
// from off the map or to a cell that is blocked. Costs are those of the cheapest path, before straightening.
class View {
 public:
  View(const TerrainCells& cells, TerrainTable traits, PreparedMap prepared);
  ~View();

  const TerrainTable& traits() const { return traits_; }
  // A held cell is blocked in both. They last until the next commit.
  const Grid& open_cells() const { return *shown_; }
  const Grid& sight() const { return sight_ ? *sight_ : *shown_; }

  // These two are for a cell on the map.
  Fixed speed_at(Cell cell) const { return traits_[cells_.at(cell)].speed; }
  Fixed cost_at(Cell cell) const { return kOne / kUnitCost * cost_of(cell); }

  bool in_sight(Point a, Point b) const { return nav::in_sight(sight(), a, b); }
  // How many cells that stop sight the line touches, apart from its end cells. An end off the map is moved onto it.
  std::int32_t walls_between(Point a, Point b) const { return blocked_between(sight(), onto_map(a), onto_map(b)); }

  // Replaces `waypoints` as Navigator::route does.
  bool route(Point from, Point to, Scratch& scratch, std::vector<Point>& waypoints) const;
  // The same if `route_cost` is at most `limit`, and otherwise no way. It searches no further than that.
  bool route_within(Point from, Point to, Fixed limit, Scratch& scratch, std::vector<Point>& waypoints) const;
  // Rounded down.
  std::optional<Fixed> route_cost(Cell from, Cell to, Scratch& scratch) const;
  bool reachable(Cell from, Cell to) const;

  // Calls `visit(cell, cost)` for each cell whose `route_cost` is at most `limit`, and for the start, until that gives
  // false. Cheaper cells come first, and equal ones in reading order. `visit` must not use the same scratch.
  void visit_by_cost(Cell from, Fixed limit, Scratch& scratch, FunctionRef<bool(Cell, Fixed)> visit) const;

  // Of the reachable cells, the one whose centre is nearest to the place, once that is moved onto the map. Of equals,
  // the first in reading order.
  std::optional<Cell> nearest_reachable(Cell from, Point place) const;
  // As Navigator::largest_region.
  Grid largest_region() const;

  // Routes by the open cells alone, whatever they cost.
  const Navigator& navigator() const;

  // Since Ground::forget_changes, in reading order: the cells that became blocked and still are, and the open cells
  // whose cost rose.
  std::vector<Cell> newly_blocked() const;
  std::vector<Cell> newly_dearer() const;

  // Of what has been prepared so far.
  std::size_t memory_bytes() const;

 private:
  friend class Ground;

  struct Change {
    Cell cell;
    TerrainId before;
  };

  // Fixed over the search's own Cost.
  struct Scale {
    Int128 fixed;
    Int128 cost;

    Fixed to_fixed(Cost value) const { return static_cast<Fixed>(value * fixed / cost); }
    Cost most_within(Fixed limit) const;
  };

  void prepare();
  void commit(std::span<const Change> changes);
  void forget_changes();
  void refresh(Cell cell);
  void find_one_cost();

  std::uint16_t cost_of(Cell cell) const { return traits_[cells_.at(cell)].cost; }
  std::vector<Cell> cells_unlike_the_map() const;
  WeightedRouter& weighted() const;
  const Regions& regions() const;
  Scale scale() const;
  Point onto_map(Point point) const;
  bool can_ask(Cell from, Cell to) const { return open_.contains(from) && open_.open(to); }

  const TerrainCells& cells_;
  TerrainTable traits_;
  PreparedMap prepared_;
  Grid open_;
  const Grid* shown_ = &open_;  // or the navigator's equal grid, so that only one of them fills the cache
  std::optional<Grid> sight_;   // if any terrain stops only feet or only sight
  std::uint16_t one_cost_ = 0;  // 0 while there are several
  std::vector<Cell> closed_;
  std::vector<Cell> dearer_;
  mutable std::once_flag navigator_made_;
  mutable std::optional<Navigator> navigator_;
  mutable std::atomic<const Navigator*> ready_navigator_ = nullptr;  // quicker to test than the flag
  mutable std::once_flag weighted_made_;
  mutable std::unique_ptr<WeightedRouter> weighted_;
};

// Leaves each cell once.
void sort_in_reading_order(std::vector<Cell>& cells);

}  // namespace npcsim::nav
