// Dijkstra's algorithm over a whole grid of costs, which can be stopped and resumed.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "nav/weighted/layout.hpp"

namespace npcsim::nav {

class CostFlood {
 public:
  using Index = CostGrid::Index;

  struct Source {
    Cost cost;
    Index cell;
  };

  // Every cell must be unreached: new, or forgotten. It is quickest if no cell costs less than `lowest_cost`.
  void begin(const CostGrid& costs, CellCost lowest_cost, std::vector<Source> sources) {
    states_.resize(costs.size(), kUnreached);
    bucket_bits_ = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(even_straight_cost(lowest_cost)))) - 1;
    ring_.resize(std::bit_ceil(static_cast<std::size_t>(kDearestStep >> bucket_bits_) + 2));
    sources_ = std::move(sources);
    std::ranges::sort(sources_, std::greater{}, &Source::cost);
    bucket_ = 0;
  }

  bool finished() const { return waiting_ == 0 && sources_.empty(); }

  // Calls `expand(cell, cost, toward)`, which may `offer` neighbours, at most `budget` times. Gives how often it did.
  // `toward` means nothing for a source.
  template <class Expand>
  std::size_t run(std::size_t budget, const Expand& expand) {
    std::size_t done = 0;
    while (done < budget && !finished()) {
      std::vector<std::uint32_t>& nearest = ring_[bucket_ & (ring_.size() - 1)];
      if (nearest.empty()) {
        next_bucket();
        continue;
      }
      const std::uint32_t cell = nearest.back();
      nearest.pop_back();
      --waiting_;
      if ((states_[cell] & kWaiting) == 0) continue;
      states_[cell] ^= kWaiting;
      expand(cell, cost(cell), toward(cell));
      ++done;
    }
    return done;
  }

  // Of equal offers, the one with the preferred direction stands.
  void offer(Index cell, Cost cost, Direction toward) {
    std::uint64_t& state = states_[static_cast<std::size_t>(cell)];
    const std::uint64_t offered = static_cast<std::uint64_t>(cost) << 4 | std::uint64_t{toward} << 1 | kWaiting;
    if (offered >= state) return;
    state = offered;
    ring_[bucket_of(cost) & (ring_.size() - 1)].push_back(static_cast<std::uint32_t>(cell));
    ++waiting_;
  }

  // Runs to the end, trying only the steps that the pruning leaves. The sources are open, and cost 0.
  void run_pruned(const WeightedLayout& layout) {
    const CostGrid& costs = layout.costs();
    run(~std::size_t{0}, [&](Index cell, Cost cost, Direction toward) {
      Directions steps = cost == 0 ? costs.legal_steps(cell) : layout.pruning().onward(costs, cell, toward);
      for (; steps != 0; steps &= steps - 1) {
        const Direction step = first_of(steps);
        offer(cell + costs.offset(step), cost + costs.step_cost(cell, step), opposite(step));
      }
    });
  }

  // Once it has finished, about the greatest cost that it reached.
  Cost farthest() const { return static_cast<Cost>(bucket_ + 1) << bucket_bits_; }
  // kNoWay if it is unreached.
  Cost cost(Index cell) const { return static_cast<Cost>(states_[static_cast<std::size_t>(cell)] >> 4); }
  Direction toward(Index cell) const {
    return static_cast<Direction>(states_[static_cast<std::size_t>(cell)] >> 1 & 7);
  }
  void forget(Index cell) { states_[static_cast<std::size_t>(cell)] = kUnreached; }

  std::size_t memory_bytes() const { return states_.size() * sizeof(std::uint64_t); }

 private:
  static constexpr std::uint64_t kWaiting = 1;
  static constexpr std::uint64_t kUnreached = ~kWaiting;
  static constexpr Cost kDearestStep = 5 * kDiagonalWeight * kHighestCost;  // with room for a surcharge

  std::size_t bucket_of(Cost cost) const { return static_cast<std::size_t>(cost >> bucket_bits_); }

  void next_bucket() {
    bucket_ = waiting_ == 0 ? bucket_of(sources_.back().cost) : bucket_ + 1;
    for (; !sources_.empty() && bucket_of(sources_.back().cost) == bucket_; sources_.pop_back())
      offer(sources_.back().cell, sources_.back().cost, East);
  }

  std::vector<std::uint64_t> states_;  // cost, direction and kWaiting
  std::vector<Source> sources_;        // not yet offered, the cheapest last
  std::vector<std::vector<std::uint32_t>> ring_;
  int bucket_bits_ = 0;  // a bucket is narrower than a step, so the order within it does not matter
  std::size_t bucket_ = 0;
  std::size_t waiting_ = 0;
};

}  // namespace npcsim::nav
