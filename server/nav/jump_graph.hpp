// For each jump point, the jump points that a scan from it finds.
//
// The scans of the first walls are stored. A change of the walls only strikes out those that it could affect, which are
// from then on made afresh whenever a search needs them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "nav/corners.hpp"
#include "nav/scanner.hpp"

namespace npcsim::nav {

// A corner, and the straight direction in which it is reached.
struct JumpPoint {
  std::uint32_t id;
  PackedCell cell;

  static std::uint32_t id_of(CornerId corner, Direction heading) { return corner * 4 + heading; }
  CornerId corner() const { return id / 4; }
  Direction heading() const { return static_cast<Direction>(id % 4); }
};

class JumpGraph {
 public:
  explicit JumpGraph(Grid grid);

  const Scanner& scanner() const { return scanner_; }
  const Corners& corners() const { return corners_; }

  // How many successors are stored.
  std::size_t stored_size() const { return storage_->size(); }

  void set_open(Cell cell, bool open);

  // The jump points that a scan from any open cell finds.
  void scan(Cell origin, Directions directions, std::vector<JumpPoint>& found) const;

  // They may lie in `buffer`.
  std::span<const JumpPoint> successors(JumpPoint point, std::vector<JumpPoint>& buffer) const {
    if (is_stored(point)) [[likely]]
      return stored_successors(point);
    scan_onward(point, buffer);
    return buffer;
  }

  // Empty if they would have to be scanned for.
  std::span<const JumpPoint> stored_successors(JumpPoint point) const {
    if (!is_stored(point)) return {};
    return {stored_ + firsts_[point.id], stored_ + (firsts_[point.id + 1] & ~kStruckOut)};
  }

  // For a point that may soon be given to `prefetch`.
  void prefetch_index(JumpPoint point) const { __builtin_prefetch(&firsts_[std::min(point.id, stored_count_)]); }
  // For a point whose successors may soon be asked for.
  void prefetch(JumpPoint point) const {
    __builtin_prefetch(stored_ + (firsts_[std::min(point.id, stored_count_)] & ~kStruckOut));
  }

  std::size_t memory_bytes() const;

 private:
  static constexpr std::uint32_t kStruckOut = 1U << 31;

  bool is_stored(JumpPoint point) const { return point.id < stored_count_ && (firsts_[point.id] & kStruckOut) == 0; }
  void scan_onward(JumpPoint point, std::vector<JumpPoint>& found) const;
  void strike_out(Cell cell, Direction heading);

  Scanner scanner_;
  Corners corners_;
  Grid unchanged_;                                         // open where a cell has never changed
  std::uint32_t stored_count_ = 0;                         // of jump points, from id 0 on
  std::vector<std::uint32_t> firsts_;                      // where each one's successors begin in stored_
  std::shared_ptr<const std::vector<JumpPoint>> storage_;  // never changes, so copies of the graph share it
  const JumpPoint* stored_ = nullptr;                      // its first
};

}  // namespace npcsim::nav
