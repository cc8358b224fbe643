// Places a cell among the landmarks, by the corners round it.
#include "nav/landmarks.hpp"

#include <algorithm>

namespace npcsim::nav {
namespace {

// Whether the cell lies in or beside the box that two others span.
bool near_box(Cell cell, Cell a, Cell b) {
  return cell.x >= std::min(a.x, b.x) - 1 && cell.x <= std::max(a.x, b.x) + 1 && cell.y >= std::min(a.y, b.y) - 1 &&
         cell.y <= std::max(a.y, b.y) + 1;
}

}  // namespace

Landmarks::Target Landmarks::locate(const JumpGraph& graph, Cell cell, std::span<const Breach> avoided) const {
  Target target{};
  target.most.parts.fill(Lanes{} + kFarthest);
  if (distances_.empty()) return target;
  graph.scanner().scan(cell, kAllDirections, [&](Cell found, Direction) {
    const CornerId corner = graph.corners().find_original(found);
    if (!knows(corner)) return;
    if (std::ranges::any_of(avoided, [&](const Breach& breach) { return near_box(breach.cell, cell, found); })) return;
    // One unit rounds this leg up, and one makes up for the corners' distances being rounded down.
    const auto leg = static_cast<std::int16_t>(std::min<Cost>((octile_cost(cell, found) >> unit_bits_) + 2, kFarthest));
    for (std::size_t i = 0; i < kCount / kLanes; ++i) {
      const Lanes known = distances_[corner].parts[i];
      target.least.parts[i] = larger(target.least.parts[i], known - leg);
      target.most.parts[i] = smaller(target.most.parts[i] - leg, known) + leg;
    }
  });
  return target;
}

}  // namespace npcsim::nav
