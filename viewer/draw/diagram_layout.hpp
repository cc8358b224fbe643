// Places the nested boxes and labelled arrows of a state diagram, from left to right, so that none overlap.
#pragma once

#include <vector>

#include "draw/geometry.hpp"

namespace npcsim::viewer {

struct Diagram {
  struct Node {
    int parent = -1;   // comes before its children; the first node alone has none
    int initial = -1;  // the child to put first
    Vec heading;       // the size of its own text, with margins, which a parent has above its children
    int rows = 0;      // if above 0, its children stand side by side, at most this many above each other
    Vec corner;        // this and `size` are set by the layout
    Vec size;
  };

  // Between two different nodes, of which one may hold the other.
  struct Arrow {
    int from = 0;
    int to = 0;
    Vec label_size;
    Vec label_corner;  // this and `path` are set by the layout
    // From tail to head. The line is level at each point, and between two it stays in the rectangle that they span.
    std::vector<Vec> path;
  };

  std::vector<Node> nodes;
  std::vector<Arrow> arrows;
};

// The first node's corner is (0, 0). `gap` is the room between neighbours.
void lay_out(Diagram& diagram, double gap);

}  // namespace npcsim::viewer
