// Every cell's cost to 16 landmarks, and the lower bounds that a search draws from them.
//
// A landmark's costs are a *lane*. All that a bound needs of a lane is that it changes no faster from cell to cell than
// the steps cost; landmark_upkeep.hpp keeps that true as costs fall.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "nav/weighted/flood.hpp"

namespace npcsim::nav {

class CellLandmarks {
 public:
  static constexpr std::size_t kLanes = 16;
  static constexpr std::uint16_t kFarthest = 0xFFFF;
  // A *loose* lane may change faster than the steps cost, by one part in 2 to this power.
  static constexpr int kLooseBits = 5;

  // In units, rounded down.
  struct alignas(32) Lanes : std::array<std::uint16_t, kLanes> {};

  // What to take off each lane's bound.
  struct Discounts {
    Lanes slack;  // in units
    Lanes loose;  // all bits set for a loose lane
  };

  CellLandmarks() = default;
  // With no lane measured. `farthest` is the greatest cost from the first lane's sites.
  CellLandmarks(std::int32_t width, std::int32_t height, Cost farthest);
  static CellLandmarks measure(const WeightedLayout& layout);

  // The cells to measure a lane from, once the lanes before it are measured: one on the outskirts of each large region.
  std::vector<CostFlood::Source> choose_sites(const WeightedLayout& layout, std::size_t lane) const;

  bool empty() const { return rows_.empty(); }
  Cost unit() const { return unit_; }
  std::uint16_t in_units(Cost cost) const {
    return static_cast<std::uint16_t>(std::min<Cost>(cost / unit_, kFarthest));
  }

  const Lanes& at(Cell cell) const { return rows_[static_cast<std::size_t>(cell.y)][cell.x]; }
  // Copies share each row until one writes to it. What was copied from must not write, and must outlive them.
  Lanes& writable(Cell cell);
  // Sets one row of a lane from a finished flood, which forgets those cells.
  void take_row(CostFlood& flood, const CostGrid& costs, std::size_t lane, std::int32_t y);

  Cost lower_bound(const Lanes& a, const Lanes& b, const Discounts& discounts) const {
    Half most{};
    for (std::size_t i = 0; i < kLanes; i += kLanes / 2) {
      Half apart = larger(half(a, i), half(b, i)) - smaller(half(a, i), half(b, i));
      apart -= apart >> kLooseBits & half(discounts.loose, i);
      most = larger(most, larger(apart, half(discounts.slack, i)) - half(discounts.slack, i));
    }
    most = larger(most, __builtin_shufflevector(most, most, 4, 5, 6, 7, 4, 5, 6, 7));
    most = larger(most, __builtin_shufflevector(most, most, 2, 3, 2, 3, 4, 5, 6, 7));
    most = larger(most, __builtin_shufflevector(most, most, 1, 1, 2, 3, 4, 5, 6, 7));
    return most[0] * unit_;
  }

  std::size_t memory_bytes() const { return rows_.size() * width_ * sizeof(Lanes); }

 private:
  using Half = std::uint16_t __attribute__((vector_size(sizeof(Lanes) / 2)));

  static Half half(const Lanes& lanes, std::size_t first) {
    Half values;
    std::memcpy(&values, &lanes[first], sizeof values);
    return values;
  }
  static Half larger(Half a, Half b) { return a > b ? a : b; }
  static Half smaller(Half a, Half b) { return a < b ? a : b; }

  std::size_t width_ = 0;
  Cost unit_ = 1;
  std::vector<std::shared_ptr<std::vector<Lanes>>> storage_;  // by row
  std::vector<Lanes*> rows_;
};

}  // namespace npcsim::nav
