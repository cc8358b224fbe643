// Looks along a row or a column, a word of cells at a time.
//
// A *corner* is an open cell round which paths bend: see Surroundings::corner_at. It is a *jump point* for a straight
// heading if the wall lies behind it: only there does a path that takes its diagonal steps first have cause to turn.
#pragma once

#include <bit>
#include <cstdint>

#include "nav/steps.hpp"
#include "nav/walls.hpp"

namespace npcsim::nav {

// Where a path that reaches a cell by `heading` may go on, if that makes the cell a jump point; otherwise nowhere.
inline Directions onward_directions(Surroundings around, Direction heading) {
  static constexpr auto kOnward = [] {
    std::array<std::array<std::uint8_t, kStraights.size()>, Surroundings::kKinds> table{};
    for (unsigned kind = 0; kind < Surroundings::kKinds; ++kind) {
      for (const Direction ahead : kStraights) {
        const Direction right = turned(ahead, 1);
        const Direction left = turned(ahead, 3);
        Directions onward = 0;
        if (Surroundings(kind).corner_at(diagonal_after(right))) onward |= only(diagonal_after(ahead)) | only(right);
        if (Surroundings(kind).corner_at(diagonal_after(turned(ahead, 2))))
          onward |= only(diagonal_after(left)) | only(left);
        table[kind][ahead] = static_cast<std::uint8_t>(onward == 0 ? 0 : onward | only(ahead));
      }
    }
    return table;
  }();
  return kOnward[around.kind()][heading];
}

// Every origin is an open cell.
template <Direction kAhead>
class Lane {
 public:
  // The steps to the first jump point, or 0 if a wall comes first.
  static std::int32_t jump(const Walls& walls, Cell origin) {
    const Stop stop = first_stop(walls, origin, [](std::uint64_t side) { return side & ~behind(side); });
    return stop.open ? stop.steps : 0;
  }

  // The steps that can be taken before a wall.
  static std::int32_t clearance(const Walls& walls, Cell origin) {
    return first_stop(walls, origin, [](std::uint64_t) { return std::uint64_t{0}; }).steps - 1;
  }

  // From how many cells ahead a jump in the opposite direction comes as far as the origin.
  static std::int32_t approach(const Walls& walls, Cell origin) {
    const Stop stop = first_stop(walls, origin, [](std::uint64_t side) { return side & ~ahead(side); });
    return stop.open ? stop.steps : stop.steps - 1;
  }

 private:
  static constexpr bool kHorizontal = kAhead == East || kAhead == West;
  static constexpr bool kAscending = kAhead == East || kAhead == South;
  // A word holds the origin, kReach cells ahead of it, and one more.
  static constexpr std::int32_t kReach = Grid::kSpan - 2;
  static constexpr std::int32_t kOrigin = kAscending ? 0 : kReach + 1;

  struct Stop {
    std::int32_t steps;
    bool open;
  };

  static std::uint64_t behind(std::uint64_t cells) { return kAscending ? cells << 1 : cells >> 1; }
  static std::uint64_t ahead(std::uint64_t cells) { return kAscending ? cells >> 1 : cells << 1; }

  // The first wall, or the first cell that `stops_beside` picks from the line on either side.
  template <class Picker>
  [[gnu::always_inline]] static Stop first_stop(const Walls& walls, Cell origin, Picker stops_beside) {
    const Grid& plane = kHorizontal ? walls.rows : walls.columns;
    const std::int32_t line = kHorizontal ? origin.y : origin.x;
    for (std::int32_t passed = 0;; passed += kReach) {
      const std::int32_t first = (kHorizontal ? origin.x : origin.y) - kOrigin + (kAscending ? passed : -passed);
      const std::uint64_t open = plane.bits(first, line);
      const std::uint64_t beside =
          stops_beside(plane.bits(first, line - 1)) | stops_beside(plane.bits(first, line + 1));
      const std::uint64_t stops = (~open | beside) & low_bits(kReach) << 1;
      if (stops == 0) continue;
      const std::int32_t bit = kAscending ? std::countr_zero(stops) : 63 - std::countl_zero(stops);
      return {passed + (kAscending ? bit : kOrigin - bit), (open >> bit & 1) != 0};
    }
  }
};

// Lane's functions, for a heading that is known only at run time.
inline std::int32_t jump_steps(const Walls& walls, Cell origin, Direction heading) {
  constexpr std::array kJumps{Lane<East>::jump, Lane<South>::jump, Lane<West>::jump, Lane<North>::jump};
  return kJumps[heading](walls, origin);
}

// From how many cells behind `end` a jump by `heading` comes as far as it.
inline std::int32_t approach_steps(const Walls& walls, Cell end, Direction heading) {
  constexpr std::array kApproaches{Lane<West>::approach, Lane<North>::approach, Lane<East>::approach,
                                   Lane<South>::approach};
  return kApproaches[heading](walls, end);
}

}  // namespace npcsim::nav
