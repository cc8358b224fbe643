// Builds the lists of successors, and after a change scans again from just the jump points that could notice it.
#include "nav/jump_graph.hpp"

#include <algorithm>
#include <utility>

#include "nav/scan.hpp"
#include "nav/scan_origins.hpp"

namespace npcsim::nav {
namespace {

// Untouched room costs nothing, and spares the first doors the pause of moving a large array.
template <class Item>
void leave_room(std::vector<Item>& items, std::size_t size) {
  items.reserve(size + size / 8);
}

}  // namespace

JumpGraph::JumpGraph(const Walls& walls, Corners corners) : corners_(std::move(corners)) {
  const JumpPoint end = jump_point(corners_.size(), East);
  leave_room(lists_, end);
  for (JumpPoint point = 0; point < end; ++point) {
    const auto first = static_cast<std::uint32_t>(successors_.size());
    find_successors(walls, point, successors_);
    lists_.push_back({first, static_cast<std::uint32_t>(successors_.size()) - first});
  }
  leave_room(successors_, successors_.size());
}

void JumpGraph::find_successors(const Walls& walls, JumpPoint point, std::vector<JumpPoint>& found) const {
  const Cell origin = corners_.cell(corner_of(point));
  const Directions onward = onward_directions(Surroundings(walls.rows, origin), heading_of(point));
  if (onward == 0 || !walls.rows.open(origin)) return;
  scan<StopAt::JumpPoints>(walls, origin, onward, [&](Cell cell, Direction heading) {
    found.push_back(jump_point(corners_.find(cell), heading));
  });
}

void JumpGraph::note_change(const Walls& walls, Cell changed) {
  for (std::int32_t y = changed.y - 1; y <= changed.y + 1; ++y) {
    for (std::int32_t x = changed.x - 1; x <= changed.x + 1; ++x) {
      if (walls.rows.contains({x, y})) renumber(walls.rows, {x, y});
    }
  }
  for_each_scan_origin(walls, changed, [&](Cell cell, Direction heading) {
    stale_.push_back(jump_point(corners_.find(cell), heading));
  });
}

// Gives a cell that has become a corner its id, or takes it from one that has ceased to be.
void JumpGraph::renumber(const Grid& grid, Cell cell) {
  const bool is_corner = (corner_bits(grid, cell.x, cell.y) & 1) != 0;
  CornerId id = corners_.find(cell);
  if (id == kNoCorner) {
    if (!is_corner) return;
    id = corners_.add(cell);
    lists_.resize(jump_point(corners_.size(), East));
  }
  for (const Direction heading : kStraights) stale_.push_back(jump_point(id, heading));
  if (!is_corner) corners_.release(id);
}

void JumpGraph::repair(const Walls& walls) {
  std::sort(stale_.begin(), stale_.end());
  stale_.erase(std::unique(stale_.begin(), stale_.end()), stale_.end());
  std::vector<JumpPoint> found;
  for (const JumpPoint point : stale_) {
    found.clear();
    find_successors(walls, point, found);
    store(point, found);
  }
  stale_.clear();
}

// Gaps are reused only by lists of their own size, which is what doors need: they bring the same lists back.
void JumpGraph::store(JumpPoint point, std::span<const JumpPoint> successors) {
  List& list = lists_[point];
  const auto size = static_cast<std::uint32_t>(successors.size());
  if (size != list.size) {
    gaps_by_size_.resize(std::max<std::size_t>({gaps_by_size_.size(), size + 1, list.size + 1}));
    if (list.size != 0) gaps_by_size_[list.size].push_back(list.first);
    std::vector<std::uint32_t>& gaps = gaps_by_size_[size];
    if (gaps.empty()) {
      gaps.push_back(static_cast<std::uint32_t>(successors_.size()));
      successors_.resize(successors_.size() + size);
    }
    list = {gaps.back(), size};
    gaps.pop_back();
  }
  std::copy(successors.begin(), successors.end(), successors_.begin() + list.first);
}

std::size_t JumpGraph::memory_bytes() const {
  return corners_.memory_bytes() + lists_.size() * sizeof(List) + successors_.size() * sizeof(JumpPoint);
}

}  // namespace npcsim::nav
