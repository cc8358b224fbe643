#include "nav/weighted/straightener.hpp"

#include <utility>

#include "nav/line.hpp"
#include "nav/weighted/line_cost.hpp"

namespace npcsim::nav {
namespace {

constexpr std::size_t kMostSharedNodes = std::size_t{1} << 18;

}  // namespace

void WeightedStraightener::straighten(const WeightedLayout& layout, Point from, CellCost own, Point to,
                                      const Turns& turns, std::vector<Point>& waypoints) {
  field_.reset();
  begin(layout, to);
  NodeId next = kGoalCentre;
  for (std::size_t i = turns.size() - 1; i-- > 0;)
    next = add(layout, turns[i], i == 0 ? own : layout.costs().at(turns[i]), next);
  list_waypoints(decide(layout, from, own, next), waypoints);
}

void WeightedStraightener::follow(const WeightedLayout& layout, const std::shared_ptr<const WeightedField>& field,
                                  Point from, Point to, Turns& turns, std::vector<Point>& waypoints) {
  const CostGrid& costs = layout.costs();
  if (field_.lock() != field || nodes_[kEnd].point != to || nodes_.size() > kMostSharedNodes) {
    field_ = field;
    begin(layout, to);
    node_of_cell_.reset(costs.width(), costs.height());
    node_of_cell_.set(cell_of(to), kGoalCentre);
  }
  turns.clear();
  Cell cell = cell_of(from);
  for (; node_of_cell_.get(cell) == CellTable::kUnset; cell = field->next_turn(costs, cell)) turns.push_back(cell);
  auto next = static_cast<NodeId>(node_of_cell_.get(cell));
  for (std::size_t i = turns.size(); i-- > 0;) {
    next = add(layout, turns[i], costs.at(turns[i]), next);
    // Later routes seldom turn where this one happens to start.
    if (i > 0) node_of_cell_.set(turns[i], next);
  }
  list_waypoints(decide(layout, from, costs.at(cell_of(from)), next), waypoints);
}

void WeightedStraightener::begin(const WeightedLayout& layout, Point to) {
  nodes_.assign(1, {to, kEnd, kEnd, 0});
  add(layout, cell_of(to), layout.costs().at(cell_of(to)), kEnd);
}

WeightedStraightener::Node WeightedStraightener::decide(const WeightedLayout& layout, Point point, CellCost own,
                                                        NodeId after) const {
  const auto cost_by = [&](NodeId id) {
    return line_cost(layout.costs(), point, own, nodes_[id].point) + nodes_[id].cost;
  };
  Node node{point, after, after, cost_by(after)};
  NodeId tried = after;
  for (const NodeId farther : {nodes_[after].after, nodes_[after].heads_for}) {
    if (std::exchange(tried, farther) == farther) continue;
    const Cost cost = cost_by(farther);
    if (cost <= node.cost && in_sight(layout.grid(), point, nodes_[farther].point))
      node = {point, after, farther, cost};
  }
  return node;
}

WeightedStraightener::NodeId WeightedStraightener::add(const WeightedLayout& layout, Cell cell, CellCost own,
                                                       NodeId after) {
  nodes_.push_back(decide(layout, centre_of(cell), own, after));
  return static_cast<NodeId>(nodes_.size() - 1);
}

void WeightedStraightener::list_waypoints(const Node& start, std::vector<Point>& waypoints) const {
  waypoints.clear();
  for (NodeId id = start.heads_for; id != kEnd; id = nodes_[id].heads_for) waypoints.push_back(nodes_[id].point);
  waypoints.push_back(nodes_[kEnd].point);
}

}  // namespace npcsim::nav
