// What the layout promises, over random nested machines.
#include <gtest/gtest.h>

#include <random>

#include "draw/diagram_layout.hpp"

namespace npcsim::viewer {
namespace {

Diagram random_diagram(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  Diagram diagram;
  const int count = 2 + below(12);
  for (int node = 0; node < count; ++node) {
    const int parent = node == 0 ? -1 : below(2) * below(node);
    diagram.nodes.push_back({.parent = parent, .heading = {40.0 + below(80), 24.0 + below(30)}, .rows = below(3)});
    if (parent >= 0) diagram.nodes[parent].initial = node;
  }
  for (int left = below(2 * count); left > 0; --left) {
    const int from = below(count);
    diagram.arrows.push_back({from, (from + 1 + below(count - 1)) % count, {20.0 + below(80), 14}});
  }
  lay_out(diagram, 10);
  return diagram;
}

Box box_of(const Diagram::Node& node) { return box_at(node.corner, node.size); }
Box label_of(const Diagram::Arrow& arrow) { return box_at(arrow.label_corner, arrow.label_size); }
bool overlap(const Box& a, const Box& b) { return !a.cut_to(b).empty(); }

bool holds(const Diagram& diagram, int outer, int node) {
  while (node > outer) node = diagram.nodes[node].parent;
  return node == outer;
}

TEST(Diagram, ChildrenLieInTheirParentsAndNothingElseOverlaps) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    const Diagram diagram = random_diagram(seed);
    for (int node = 0; node < std::ssize(diagram.nodes); ++node) {
      const Box box = box_of(diagram.nodes[node]);
      for (int earlier = 0; earlier < node; ++earlier) {
        const Box other = box_of(diagram.nodes[earlier]);
        ASSERT_TRUE(holds(diagram, earlier, node) ? box.cut_to(other) == box : !overlap(box, other)) << seed;
      }
    }
    for (const Diagram::Arrow& arrow : diagram.arrows) {
      for (const Diagram::Node& node : diagram.nodes) {
        ASSERT_FALSE(overlap(label_of(arrow), box_at(node.corner, node.heading))) << seed;
      }
      for (const Diagram::Arrow& other : diagram.arrows) {
        ASSERT_TRUE(&arrow == &other || !overlap(label_of(arrow), label_of(other))) << seed;
      }
    }
  }
}

TEST(Diagram, RegionsStandSideBySide) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    const std::vector<Diagram::Node> nodes = random_diagram(seed).nodes;
    for (std::size_t node = 1; node < nodes.size(); ++node) {
      for (std::size_t other = 1; other < node && nodes[nodes[node].parent].rows == 1; ++other) {
        const Box one = box_of(nodes[node]);
        const Box two = box_of(nodes[other]);
        ASSERT_TRUE(nodes[other].parent != nodes[node].parent || one.right < two.left || two.right < one.left) << seed;
      }
    }
  }
}

TEST(Diagram, ArrowsJoinTheirEndsAndCrossNoOtherBox) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    const Diagram diagram = random_diagram(seed);
    for (const Diagram::Arrow& arrow : diagram.arrows) {
      const auto on_border = [&](int node, Vec point) {
        const Box box = box_of(diagram.nodes[node]);
        return box.grown(2).contains(point) && !box.grown(-2).contains(point);
      };
      ASSERT_TRUE(on_border(arrow.from, arrow.path.front()) && on_border(arrow.to, arrow.path.back())) << seed;
      for (int node = 0; node < std::ssize(diagram.nodes); ++node) {
        if (holds(diagram, node, arrow.from) || holds(diagram, node, arrow.to)) continue;
        for (std::size_t point = 1; point < arrow.path.size(); ++point) {
          const Vec middle = (arrow.path[point - 1] + arrow.path[point]) * 0.5;
          ASSERT_FALSE(box_of(diagram.nodes[node]).grown(-1).contains(middle)) << seed;
        }
      }
    }
  }
}

}  // namespace
}  // namespace npcsim::viewer
