// Dijkstra's algorithm from one cell out to a limit, in an order that is fixed to the last tie.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "nav/cell_table.hpp"
#include "nav/steps.hpp"
#include "nav/terrain_cells.hpp"

namespace npcsim::nav {

class CheapestFirst {
 public:
  // Calls `visit(cell, cost)` by rising cost and then in reading order, until it gives false. `from` may be blocked.
  template <class StepCost, class Visit>
  void run(const Grid& open, Cell from, Cost limit, const StepCost& step_cost, const Visit& visit) {
    costs_.reset(open.width(), open.height());
    heap_.clear();
    if (limit >= 0) offer(from, 0);
    while (!heap_.empty()) {
      std::ranges::pop_heap(heap_, std::greater{});
      const Cost cost = heap_.back().first;
      const Cell cell = cell_of_rank(heap_.back().second);
      heap_.pop_back();
      if (static_cast<std::uint64_t>(cost) != costs_.get(cell)) continue;
      if (!visit(cell, cost)) return;
      const Surroundings around(open, cell);
      for (std::size_t i = 0; i < kSteps.size(); ++i) {
        const auto step = static_cast<Direction>(i);
        if (!around.can_step(step)) continue;
        if (const Cost onward = cost + step_cost(cell, step); onward <= limit) offer(moved(cell, step), onward);
      }
    }
  }

 private:
  void offer(Cell cell, Cost cost) {
    if (static_cast<std::uint64_t>(cost) >= costs_.get(cell)) return;
    costs_.set(cell, static_cast<std::uint64_t>(cost));
    heap_.emplace_back(cost, reading_rank(cell));
    std::ranges::push_heap(heap_, std::greater{});
  }

  CellTable costs_;
  std::vector<std::pair<Cost, std::uint32_t>> heap_;
};

}  // namespace npcsim::nav
