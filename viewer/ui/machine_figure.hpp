// One machine as boxes, arrows and captions, laid out for a size of text.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "draw/diagram_layout.hpp"
#include "proto/world.pb.h"
#include "ui/theme.hpp"

namespace npcsim::viewer {

struct MachineFigure {
  struct Caption {
    std::uint32_t transition = 0;
    std::string text;
  };

  Face face = Face::Small;
  double line_height = 0;
  Diagram diagram;                                  // its first node is the machine itself
  std::vector<std::uint32_t> states;                // by node
  std::vector<std::vector<Caption>> node_captions;  // the transitions that lead to no other state
  std::vector<std::vector<Caption>> arrow_captions;
  bool partial = false;  // the machine is too large, so this shows only what is next to the states in focus
};

// Of the machine that the states in `focus` belong to, with room in each box for a count as long as `widest_count`.
// Parallel regions stand in up to `region_rows` rows.
MachineFigure make_figure(const proto::Scene& scene, std::span<const std::uint32_t> focus, Face face, int region_rows,
                          const std::string& widest_count);

}  // namespace npcsim::viewer
