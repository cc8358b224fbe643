// Follows a line from border to border.
#include "nav/weighted/line_cost.hpp"

#include <algorithm>
#include <cstdlib>

namespace npcsim::nav {
namespace {

// Places along the line are counted so that each border that it crosses lies at a whole number.
class LineWalk {
 public:
  LineWalk(const CostGrid& costs, Point from, Point to) : costs_(costs), cell_(costs.index(cell_of(from))) {
    const std::int64_t dx = std::int64_t{to.x} - from.x;
    const std::int64_t dy = std::int64_t{to.y} - from.y;
    const std::int64_t width = std::max<std::int64_t>(std::abs(dx), 1);
    const std::int64_t height = std::max<std::int64_t>(std::abs(dy), 1);
    const auto first_border = [](std::int64_t start, std::int64_t change) {
      return change > 0 ? kOne - start % kOne : start % kOne;
    };
    end_ = width * height;
    across_ = {dx == 0 ? end_ : first_border(from.x, dx) * height, kOne * height, dx > 0 ? 1 : -1};
    down_ = {dy == 0 ? end_ : first_border(from.y, dy) * width, kOne * width,
             dy > 0 ? costs.row_size() : -costs.row_size()};
  }

  std::int64_t end() const { return end_; }

  // Calls `enter(place, cost)` wherever the line enters a cell, while that gives true. Tells whether it got to the end.
  template <class Enter>
  bool walk(const Enter& enter) {
    for (std::int64_t place = 0; (place = std::min(across_.next, down_.next)) < end_;) {
      for (Borders* borders : {&across_, &down_}) {
        const std::int64_t crossed = -static_cast<std::int64_t>(borders->next == place);
        cell_ += borders->offset & crossed;
        borders->next += borders->spacing & crossed;
      }
      if (!enter(place, costs_.at(cell_))) return false;
    }
    return true;
  }

 private:
  struct Borders {
    std::int64_t next;
    std::int64_t spacing;
    CostGrid::Index offset;
  };

  const CostGrid& costs_;
  CostGrid::Index cell_;
  std::int64_t end_;
  Borders across_{};
  Borders down_{};
};

}  // namespace

Cost line_cost(const CostGrid& costs, Point from, CellCost own, Point to) {
  LineWalk line(costs, from, to);
  CellCost last = own;
  Int128 excess = 0;  // over `own`, summed along the line
  const bool open = line.walk([&](std::int64_t place, CellCost cost) {
    if (cost == last) [[likely]]
      return true;
    excess += Int128{cost - last} * (line.end() - place);
    last = cost;
    return cost != 0;
  });
  if (!open) return kNoWay;
  const std::int64_t length = root_up(squared_distance(from, to));
  if (excess == 0) return length * own;
  return static_cast<Cost>((excess + Int128{own} * line.end()) * length / line.end());
}

bool line_keeps_to(const CostGrid& costs, Point from, Point to, CellCost cost) {
  return LineWalk(costs, from, to).walk([&](std::int64_t, CellCost entered) { return entered == cost; });
}

}  // namespace npcsim::nav
