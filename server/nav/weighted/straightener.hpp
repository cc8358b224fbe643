// Turns a path over ground of different costs into waypoints, by the rule in docs/routes.md. Users' hashes depend on
// it.
//
// The rule works back from the goal, so what it decides at a cell does not depend on the start. Routes that follow one
// field therefore share all that lies beyond the cell where they meet.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "nav/cell_table.hpp"
#include "nav/weighted/field.hpp"

namespace npcsim::nav {

class WeightedStraightener {
 public:
  // `turns` leads from the cell of `from`, which costs `own` even if it is blocked, to another cell, which holds `to`.
  void straighten(const WeightedLayout& layout, Point from, CellCost own, Point to, const Turns& turns,
                  std::vector<Point>& waypoints);

  // The same for the field's path from an open cell. `turns` is working memory.
  void follow(const WeightedLayout& layout, const std::shared_ptr<const WeightedField>& field, Point from, Point to,
              Turns& turns, std::vector<Point>& waypoints);

 private:
  using NodeId = std::uint32_t;
  static constexpr NodeId kEnd = 0;
  static constexpr NodeId kGoalCentre = 1;

  struct Node {
    Point point;
    NodeId after;      // the path's next point
    NodeId heads_for;  // the route's
    Cost cost;         // of the route from here
  };

  void begin(const WeightedLayout& layout, Point to);
  Node decide(const WeightedLayout& layout, Point point, CellCost own, NodeId after) const;
  NodeId add(const WeightedLayout& layout, Cell cell, CellCost own, NodeId after);
  void list_waypoints(const Node& start, std::vector<Point>& waypoints) const;

  std::vector<Node> nodes_;
  std::weak_ptr<const WeightedField> field_;  // that the nodes follow, if any
  CellTable node_of_cell_;                    // for a field
};

}  // namespace npcsim::nav
