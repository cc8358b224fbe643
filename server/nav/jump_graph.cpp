// Stores the scans, and strikes them out.
#include "nav/jump_graph.hpp"

#include <utility>

#include "nav/scan_origins.hpp"

namespace npcsim::nav {
namespace {

// 64 MB. The scans of a map that has more are left to the searches that need them.
constexpr std::size_t kMostStoredSuccessors = std::size_t{1} << 23;

}  // namespace

JumpGraph::JumpGraph(Grid grid)
    : scanner_(std::move(grid)),
      corners_(scanner_.walls().rows),
      unchanged_(scanner_.walls().rows.width(), scanner_.walls().rows.height()),
      firsts_{0} {
  std::vector<JumpPoint> found;
  std::vector<JumpPoint> stored;
  for (CornerId corner = 0; corner < corners_.size() && stored.size() < kMostStoredSuccessors; ++corner) {
    for (const Direction heading : kStraights) {
      scan_onward({JumpPoint::id_of(corner, heading), PackedCell::of(corners_.cell(corner))}, found);
      stored.insert(stored.end(), found.begin(), found.end());
      firsts_.push_back(static_cast<std::uint32_t>(stored.size()));
      ++stored_count_;
    }
  }
  storage_ = std::make_shared<const std::vector<JumpPoint>>(std::move(stored));
  stored_ = storage_->data();
}

void JumpGraph::scan(Cell origin, Directions directions, std::vector<JumpPoint>& found) const {
  found.clear();
  scanner_.scan(origin, directions, [&](Cell cell, Direction heading) {
    found.push_back({JumpPoint::id_of(corners_.find(cell), heading), PackedCell::of(cell)});
  });
}

void JumpGraph::scan_onward(JumpPoint point, std::vector<JumpPoint>& found) const {
  const Cell origin = point.cell.unpacked();
  scan(origin, onward_directions(Surroundings(scanner_.walls().rows, origin), point.heading()), found);
}

void JumpGraph::set_open(Cell cell, bool open) {
  scanner_.set_open(cell, open);
  const Walls& walls = scanner_.walls();
  corners_.repair(walls.rows, cell);
  // No stored scan that outlasts a cell's first change comes near that cell.
  if (stored_count_ == 0 || !unchanged_.open(cell)) return;
  unchanged_.set_open(cell, false);
  for (const Cell near : square_round(cell)) {
    if (!walls.rows.contains(near)) continue;
    for (const Direction heading : kStraights) strike_out(near, heading);
  }
  const auto strike = [&](Cell origin, Direction heading) { strike_out(origin, heading); };
  if (!for_each_scan_origin(walls, cell, strike)) stored_count_ = 0;
}

void JumpGraph::strike_out(Cell cell, Direction heading) {
  const CornerId corner = corners_.find_original(cell);
  if (corner != kNoCorner && JumpPoint::id_of(corner, heading) < stored_count_)
    firsts_[JumpPoint::id_of(corner, heading)] |= kStruckOut;
}

std::size_t JumpGraph::memory_bytes() const {
  return scanner_.memory_bytes() + corners_.memory_bytes() + unchanged_.memory_bytes() +
         firsts_.size() * sizeof(std::uint32_t) + stored_size() * sizeof(JumpPoint);
}

}  // namespace npcsim::nav
