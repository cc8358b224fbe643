// Finds the jump points (see lane.hpp) that can be reached from a cell by diagonal steps and then straight ones.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <utility>

#include "nav/diagonals.hpp"
#include "nav/lane.hpp"

namespace npcsim::nav {

class Scanner {
 public:
  explicit Scanner(Grid grid) : walls_(std::move(grid)), diagonals_(walls_) {}

  const Walls& walls() const { return walls_; }
  const Diagonals& diagonals() const { return diagonals_; }

  void set_open(Cell cell, bool open) {
    walls_.set_open(cell, open);
    diagonals_.repair(walls_, cell);
  }

  // Calls `found(cell, heading)` for each jump point whose path from the open cell `origin` begins in `directions`.
  template <class Found>
  void scan(Cell origin, Directions directions, const Found& found) const {
    if ((directions & only(East)) != 0) scan_straight<East>(origin, found);
    if ((directions & only(South)) != 0) scan_straight<South>(origin, found);
    if ((directions & only(West)) != 0) scan_straight<West>(origin, found);
    if ((directions & only(North)) != 0) scan_straight<North>(origin, found);
    if ((directions & only(SouthEast)) != 0) scan_diagonal<SouthEast>(origin, found);
    if ((directions & only(SouthWest)) != 0) scan_diagonal<SouthWest>(origin, found);
    if ((directions & only(NorthWest)) != 0) scan_diagonal<NorthWest>(origin, found);
    if ((directions & only(NorthEast)) != 0) scan_diagonal<NorthEast>(origin, found);
  }

  std::size_t memory_bytes() const {
    return walls_.rows.memory_bytes() + walls_.columns.memory_bytes() + diagonals_.memory_bytes();
  }

 private:
  // A diagonal ends at a relay, which keeps the work of scanning from every corner linear in the map's area. It does
  // not on its first steps, which saves searches from halting at each corner of a staircase.
  static constexpr std::int32_t kFirstRelayStep = 9;

  static std::uint64_t bits_from(std::int32_t bit) { return bit < 64 ? ~std::uint64_t{0} << std::max(bit, 0) : 0; }

  template <Direction kHeading, class Found>
  void scan_straight(Cell origin, const Found& found) const {
    if (const std::int32_t steps = Lane<kHeading>::jump(walls_, origin))
      found(moved(origin, kHeading, steps), kHeading);
  }

  template <Direction kDiagonal, class Found>
  void scan_diagonal(Cell origin, const Found& found) const {
    constexpr Direction kLeft = straight_before(kDiagonal);
    constexpr Direction kRight = turned(kLeft, 1);
    // The origin's bit is negative in later stretches.
    for (std::int32_t origin_bit = diagonals_.bit(origin, kDiagonal);; origin_bit -= 64) {
      const auto cell_at = [&](std::int32_t bit) { return moved(origin, kDiagonal, bit - origin_bit); };
      const Diagonals::Stretch stretch = diagonals_.stretch(cell_at(std::max(origin_bit, 0)), kDiagonal);
      const std::uint64_t ends = stretch.ends & bits_from(origin_bit);
      const std::uint64_t relays = stretch.relays & bits_from(origin_bit + kFirstRelayStep) & (ends ^ (ends - 1));
      const std::uint64_t passed = bits_from(origin_bit + 1) & (ends ^ (ends - 1)) & ((relays & -relays) - 1);
      for (std::uint64_t cells = stretch.left & passed; cells != 0; cells &= cells - 1) {
        scan_straight<kLeft>(cell_at(std::countr_zero(cells)), found);
      }
      for (std::uint64_t cells = stretch.right & passed; cells != 0; cells &= cells - 1) {
        scan_straight<kRight>(cell_at(std::countr_zero(cells)), found);
      }
      if (relays != 0) {
        const Cell relay = cell_at(std::countr_zero(relays));
        return found(relay, walls_.rows.open(moved(relay, diagonal_after(kRight))) ? kRight : kLeft);
      }
      if (ends != 0) return;
    }
  }

  Walls walls_;
  Diagonals diagonals_;
};

// An open cell that scans pass by, since it need not be a jump point.
class Destination {
 public:
  Destination(const Scanner& scanner, Cell cell)
      : diagonals_(scanner.diagonals()),
        cell_(cell),
        clearance_{Lane<East>::clearance(scanner.walls(), cell), Lane<South>::clearance(scanner.walls(), cell),
                   Lane<West>::clearance(scanner.walls(), cell), Lane<North>::clearance(scanner.walls(), cell)} {}

  Cell cell() const { return cell_; }

  // Whether diagonal steps and then straight ones lead here from the open cell `origin`.
  bool reached_from(Cell origin) const {
    const std::int32_t dx = origin.x - cell_.x;
    const std::int32_t dy = origin.y - cell_.y;
    const std::int32_t excess = std::abs(dx) - std::abs(dy);
    const std::int32_t spare_steps =
        std::min(clearance_[dx < 0 ? West : East] - excess, clearance_[dy < 0 ? North : South] + excess);
    return spare_steps >= 0 && diagonals_.passable(origin, diagonal_run(origin, cell_));
  }

 private:
  const Diagonals& diagonals_;
  Cell cell_;
  std::array<std::int32_t, 4> clearance_;
};

}  // namespace npcsim::nav
