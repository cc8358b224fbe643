// Finds the cells that can be reached from an origin by diagonal steps and then straight ones.
//
// A *corner* is an open cell round which paths bend: see Surroundings::corner_at. It is a *jump point* for a straight
// direction if the wall lies behind it: only there does a path that takes its diagonal steps first have cause to turn.
#pragma once

#include <bit>
#include <cstdint>

#include "nav/steps.hpp"
#include "nav/walls.hpp"

namespace npcsim::nav {

enum class StopAt : std::uint8_t { JumpPoints, Corners };

// A diagonal ends at a jump point that carries it on, which keeps the work of scanning from every corner linear in
// the map's area. It does not for its first steps, which saves searches from halting at each corner of a staircase.
inline constexpr std::int32_t kUnbrokenDiagonalSteps = 8;

// The line of cells ahead of an origin, and the lines on both sides of it.
template <Direction kAhead>
class Lane {
 public:
  Lane(const Walls& walls, Cell origin)
      : plane_(kHorizontal ? walls.rows : walls.columns),
        first_((kHorizontal ? origin.x : origin.y) - kOrigin),
        line_(kHorizontal ? origin.y : origin.x) {
    load();
  }

  // Whether a cell next to the origin is open, until the lane is scanned.
  bool open(Cell offset) const {
    const std::int32_t across = kHorizontal ? offset.y : offset.x;
    const std::uint64_t cells = across < 0 ? before_ : across > 0 ? after_ : middle_;
    return (cells >> (kOrigin + (kHorizontal ? offset.x : offset.y)) & 1) != 0;
  }

  // The steps to the first stop, or 0 if a wall comes first.
  template <StopAt kStop>
  std::int32_t scan() {
    for (std::int32_t passed = 0;; passed += kReach, move_on()) {
      std::uint64_t stops = ~middle_ | (before_ & ~behind(before_)) | (after_ & ~behind(after_));
      if constexpr (kStop == StopAt::Corners) {
        stops |= ((before_ & ~ahead(before_)) | (after_ & ~ahead(after_))) & ahead(middle_);
      }
      if ((stops & kReachable) == 0) continue;
      const std::int32_t bit = nearest(stops & kReachable);
      return (middle_ >> bit & 1) != 0 ? passed + steps_to(bit) : 0;
    }
  }

  // The steps that can be taken before a wall.
  std::int32_t clearance() {
    for (std::int32_t passed = 0;; passed += kReach, move_on()) {
      if ((~middle_ & kReachable) != 0) return passed + steps_to(nearest(~middle_ & kReachable)) - 1;
    }
  }

 private:
  static constexpr bool kHorizontal = kAhead == East || kAhead == West;
  static constexpr bool kAscending = kAhead == East || kAhead == South;
  // A word holds the cell behind the origin, the origin, kReach cells ahead, and one more.
  static constexpr std::int32_t kReach = Grid::kSpan - 3;
  static constexpr std::int32_t kOrigin = kAscending ? 1 : kReach + 1;
  static constexpr std::uint64_t kReachable = low_bits(kReach) << (kAscending ? 2 : 1);

  static std::uint64_t behind(std::uint64_t cells) { return kAscending ? cells << 1 : cells >> 1; }
  static std::uint64_t ahead(std::uint64_t cells) { return kAscending ? cells >> 1 : cells << 1; }
  static std::int32_t nearest(std::uint64_t cells) {
    return kAscending ? std::countr_zero(cells) : 63 - std::countl_zero(cells);
  }
  static std::int32_t steps_to(std::int32_t bit) { return kAscending ? bit - kOrigin : kOrigin - bit; }

  void load() {
    before_ = plane_.bits(first_, line_ - 1);
    middle_ = plane_.bits(first_, line_);
    after_ = plane_.bits(first_, line_ + 1);
  }

  void move_on() {
    first_ += kAscending ? kReach : -kReach;
    load();
  }

  const Grid& plane_;
  std::int32_t first_;
  std::int32_t line_;
  std::uint64_t before_ = 0;
  std::uint64_t middle_ = 0;
  std::uint64_t after_ = 0;
};

template <StopAt kStop, Direction kAhead, class Found>
inline void scan_lane(Lane<kAhead> lane, Cell origin, const Found& found) {
  if (const std::int32_t steps = lane.template scan<kStop>()) found(moved(origin, kAhead, steps), kAhead);
}

template <StopAt kStop, Direction kDiagonal, class Found>
void scan_diagonal(const Walls& walls, Cell cell, const Found& found) {
  constexpr Direction kLeft = straight_before(kDiagonal);
  constexpr Direction kRight = turned(kLeft, 1);
  for (std::int32_t steps = 0;; ++steps, cell = moved(cell, kDiagonal)) {
    const Lane<kLeft> left(walls, cell);
    const auto open = [&](Direction side) { return left.open(kSteps[side]); };
    const bool goes_on = open(kLeft) && open(kRight) && open(kDiagonal);
    if (steps > 0) {
      const bool jumps_left = open(kRight) && !open(diagonal_after(kRight));
      const bool jumps_right = open(kLeft) && !open(diagonal_after(turned(kLeft, 3)));
      const bool stops = kStop == StopAt::Corners
                             ? jumps_left || jumps_right || (open(kLeft) && open(kRight) && !goes_on)
                             : steps > kUnbrokenDiagonalSteps && goes_on && (jumps_left || jumps_right);
      if (stops) return found(cell, jumps_left ? kLeft : kRight);
      scan_lane<kStop>(left, cell, found);
      scan_lane<kStop>(Lane<kRight>(walls, cell), cell, found);
    }
    if (!goes_on) return;
  }
}

// Calls `found(cell, heading)` for each stop whose path from the open cell `origin` begins in one of `directions`.
// With StopAt::JumpPoints, the cell is a jump point for `heading`.
template <StopAt kStop, class Found>
void scan(const Walls& walls, Cell origin, Directions directions, const Found& found) {
  if ((directions & only(East)) != 0) scan_lane<kStop>(Lane<East>(walls, origin), origin, found);
  if ((directions & only(South)) != 0) scan_lane<kStop>(Lane<South>(walls, origin), origin, found);
  if ((directions & only(West)) != 0) scan_lane<kStop>(Lane<West>(walls, origin), origin, found);
  if ((directions & only(North)) != 0) scan_lane<kStop>(Lane<North>(walls, origin), origin, found);
  if ((directions & only(SouthEast)) != 0) scan_diagonal<kStop, SouthEast>(walls, origin, found);
  if ((directions & only(SouthWest)) != 0) scan_diagonal<kStop, SouthWest>(walls, origin, found);
  if ((directions & only(NorthWest)) != 0) scan_diagonal<kStop, NorthWest>(walls, origin, found);
  if ((directions & only(NorthEast)) != 0) scan_diagonal<kStop, NorthEast>(walls, origin, found);
}

// Where a path that reaches a cell by `heading` may go on, if that makes the cell a jump point; otherwise nowhere.
constexpr Directions onward_directions(Surroundings around, Direction heading) {
  const Direction right = turned(heading, 1);
  const Direction left = turned(heading, 3);
  Directions onward = 0;
  if (around.corner_at(diagonal_after(right))) onward |= only(heading) | only(diagonal_after(heading)) | only(right);
  if (around.corner_at(diagonal_after(turned(heading, 2))))
    onward |= only(heading) | only(diagonal_after(left)) | only(left);
  return onward;
}

}  // namespace npcsim::nav
