// What a diagram shows, in no format yet. Its labels are plain text on one line.
#pragma once

#include <string>
#include <vector>

#include "inspect/diagram.hpp"

namespace npcsim::inspect {

struct Arrow {
  StateId from = kNoState;
  StateId to = kNoState;
  std::string label;
  bool missed = false;  // counted, and never taken
};

struct StateBox {
  StateId id = kNoState;
  StateId initial = kNoState;
  std::string label;
  std::vector<std::string> notes;  // its claim, and its transitions without a target
  std::vector<StateBox> children;
  std::uint32_t fill = 0;  // 0xRRGGBB, pale enough for black text
  bool missed = false;     // counted, and never entered
  bool has_arrows = false;
  bool parallel = false;
};

struct Outline {
  std::vector<StateBox> machines;
  std::vector<Arrow> arrows;
};

Outline make_outline(const program::Program& program, const DiagramOptions& options);

}  // namespace npcsim::inspect
