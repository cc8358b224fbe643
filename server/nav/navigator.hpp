// Routes on a map whose walls may change. A route depends on the walls, the start and the goal alone.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/geometry.hpp"
#include "nav/grid.hpp"
#include "nav/scratch.hpp"
#include "nav/steps.hpp"

namespace npcsim::nav {

struct WallChange {
  Cell cell;
  bool open = false;
};

class FirstWalls;
class Regions;

// Any number of threads may call the const functions at once.
class Navigator {
 public:
  // Give it the permanent walls, and `apply` the rest: long searches are slower for a while after one of these opens.
  explicit Navigator(Grid grid);
  // Shares what was prepared (see PreparedMap), and copies it when a wall first changes.
  explicit Navigator(std::shared_ptr<const FirstWalls> first);
  Navigator(Navigator&& other) noexcept;
  Navigator& operator=(Navigator&& other) noexcept;
  ~Navigator();

  // Both last until the next `apply`.
  const Grid& grid() const { return *grid_; }
  const Regions& regions() const;

  // In order. A change that is off the map, or changes nothing, is skipped.
  void apply(std::span<const WallChange> changes);

  // False if either cell is blocked or off the map.
  bool connected(Cell a, Cell b) const;

  // Replaces `waypoints` by the straightened route, which leaves out `from` and ends exactly on `to`. With no way it
  // leaves them empty and gives false. A blocked cell that holds `from` may be left as though it were open.
  bool route(Point from, Point to, Scratch& scratch, std::vector<Point>& waypoints) const;

  // The same if `path_cost` is at most `limit`, and otherwise no way.
  bool route_within(Point from, Point to, Cost limit, Scratch& scratch, std::vector<Point>& waypoints) const;

  // In cells, before straightening. Nothing if there is no way, or either end is blocked.
  std::optional<double> shortest_length(Cell from, Cell to, Scratch& scratch) const;

  // The cost of the path that `route` straightens, or kNoWay. Looks no further than `limit`.
  Cost path_cost(Cell from, Cell to, Cost limit, Scratch& scratch) const;

  // The cells of the largest connected region; of equal ones, the region that starts first in reading order.
  Grid largest_region() const;

  std::size_t memory_bytes() const;

 private:
  class State;
  std::unique_ptr<State> state_;
  const Grid* grid_;  // within state_
};

}  // namespace npcsim::nav
