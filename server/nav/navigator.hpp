// Routes on a map whose walls may change. A route depends on the walls, the start and the goal alone.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/geometry.hpp"
#include "nav/grid.hpp"

namespace npcsim::nav {

struct WallChange {
  Cell cell;
  bool open = false;
};

// A search's working memory, taken at its first use. One a thread; it may serve several navigators.
class Scratch {
 public:
  Scratch();
  Scratch(Scratch&& other) noexcept;
  Scratch& operator=(Scratch&& other) noexcept;
  ~Scratch();

 private:
  friend class Navigator;
  struct Memory;
  Memory& memory();

  std::unique_ptr<Memory> memory_;
};

// Any number of threads may call the const functions at once.
class Navigator {
 public:
  // Give it the permanent walls, and `apply` the rest: long searches are slower while one of these walls is open.
  explicit Navigator(Grid grid);
  Navigator(Navigator&& other) noexcept;
  Navigator& operator=(Navigator&& other) noexcept;
  ~Navigator();

  const Grid& grid() const { return *grid_; }

  // In order. A change that is off the map, or changes nothing, is skipped.
  void apply(std::span<const WallChange> changes);

  // False if either cell is blocked or off the map.
  bool connected(Cell a, Cell b) const;

  // Replaces `waypoints` by the straightened route, which leaves out `from` and ends exactly on `to`. With no way it
  // leaves them empty and gives false. A blocked cell that holds `from` may be left as though it were open.
  bool route(Point from, Point to, Scratch& scratch, std::vector<Point>& waypoints) const;

  // In cells, before straightening. Nothing if there is no way, or either end is blocked.
  std::optional<double> shortest_length(Cell from, Cell to, Scratch& scratch) const;

  // The cells of the largest connected region; of equal ones, the region that starts first in reading order.
  Grid largest_region() const;

  std::size_t memory_bytes() const;

 private:
  class Prepared;
  std::unique_ptr<Prepared> prepared_;
  const Grid* grid_;  // within prepared_
};

}  // namespace npcsim::nav
