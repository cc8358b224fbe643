// Holds routes' tails: the waypoints after the leg being walked, then kTailEnd, then the goal that was asked for.
// A route whose one leg ends on its goal has no tail. Tails are only added; the engine copies the live ones to
// a new pool when most are dead.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/geometry.hpp"

namespace npcsim::sim {

inline constexpr Point kTailEnd{-1, -1};

inline std::span<const Point> waypoints_of(const Point* tail) {
  std::size_t count = 0;
  while (tail != nullptr && tail[count] != kTailEnd) ++count;
  return {tail, count};
}

class WaypointPool {
 public:
  const Point* add(std::span<const Point> waypoints, Point goal) {
    constexpr std::size_t kSmallestBlock = 256;
    constexpr std::size_t kLargestBlock = 65'536;
    const std::size_t needed = waypoints.size() + 2;
    if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < needed) {
      blocks_.emplace_back().reserve(std::max(needed, std::clamp(size_, kSmallestBlock, kLargestBlock)));
    }
    std::vector<Point>& block = blocks_.back();
    block.insert(block.end(), waypoints.begin(), waypoints.end());
    block.push_back(kTailEnd);
    block.push_back(goal);
    size_ += needed;
    return &block[block.size() - needed];
  }

  std::size_t size() const { return size_; }

 private:
  std::vector<std::vector<Point>> blocks_;  // none grows past what it reserved, so tails stay where they are
  std::size_t size_ = 0;
};

}  // namespace npcsim::sim
