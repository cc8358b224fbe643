// Solves each distinct 3 by 3 window once.
#include "nav/weighted/pruning.hpp"

#include <algorithm>

#include "core/hash.hpp"

namespace npcsim::nav {
namespace {

constexpr std::size_t kWindowCells = 9;
constexpr std::size_t kWindowCentre = 4;
// A listed pattern takes some 60 bytes, so a map lists at most one for this many cells, and a few more.
constexpr std::size_t kCellsPerPattern = 64;
constexpr std::size_t kSparePatterns = 2048;

constexpr std::size_t window_place(Cell cell) { return static_cast<std::size_t>(std::ptrdiff_t{cell.y} * 3 + cell.x); }

// The steps within a window, and the cheapest ways that they make.
class WindowPaths {
 public:
  explicit WindowPaths(const std::array<CellCost, kWindowCells>& window) {
    CostGrid costs(3, 3);
    for (const Cell cell : square_round({1, 1})) costs.set(cell, window[window_place(cell)]);
    for (const Cell cell : square_round({1, 1})) {
      const std::size_t from = window_place(cell);
      steps_[from].fill(kNoWay);
      least_[from].fill(kNoWay);
      least_[from][from] = 0;
      for (Directions steps = window[from] == 0 ? 0 : costs.legal_steps(costs.index(cell)); steps != 0;
           steps &= steps - 1) {
        const Direction step = first_of(steps);
        least_[from][window_place(moved(cell, step))] = steps_[from][step] = costs.step_cost(costs.index(cell), step);
      }
    }
    for (std::size_t via = 0; via < kWindowCells; ++via) {
      for (auto& row : least_) {
        for (std::size_t to = 0; to < kWindowCells; ++to) row[to] = std::min(row[to], row[via] + least_[via][to]);
      }
    }
  }

  // Whether the path from one cell to another begins with that step.
  bool begins_with(Cell from, Direction step, Cell to) const {
    const auto begins_cheapest = [&](Direction first) {
      const Cost cost = steps_[window_place(from)][first];
      return cost != kNoWay && cost + least_[window_place(moved(from, first))][window_place(to)] ==
                                   least_[window_place(from)][window_place(to)];
    };
    for (int earlier = 0; earlier < step; ++earlier) {
      if (begins_cheapest(static_cast<Direction>(earlier))) return false;
    }
    return begins_cheapest(step);
  }

 private:
  std::array<std::array<Cost, kSteps.size()>, kWindowCells> steps_{};
  std::array<std::array<Cost, kWindowCells>, kWindowCells> least_{};
};

}  // namespace

std::size_t Pruning::WindowHash::operator()(const Window& window) const {
  std::uint64_t hash = 0;
  for (const CellCost cost : window) hash = hash * 1031 + cost;
  return scramble(hash);
}

Pruning::Pruning(const CostGrid& costs)
    : most_patterns_(std::min<std::size_t>(costs.size() / kCellsPerPattern + kSparePatterns, 0xFFFF)),
      patterns_{Pattern{}, work_out({1, 1, 1, 1, 1, 1, 1, 1, 1})},
      pattern_of_cell_(costs.size()),
      even_(Grid()) {
  Grid even(costs.width(), costs.height(), false);
  for (Cell cell; cell.y < costs.height(); ++cell.y) {
    for (cell.x = 0; cell.x < costs.width(); ++cell.x) {
      const PatternId pattern = classify(costs, costs.index(cell));
      pattern_of_cell_[static_cast<std::size_t>(costs.index(cell))] = pattern;
      if (pattern == kEven) even.set_open(cell, true);
    }
  }
  even_ = Walls(std::move(even));
}

void Pruning::repair(const CostGrid& costs, Cell changed) {
  for (const Cell cell : square_round(changed)) {
    if (!even_.rows.contains(cell)) continue;
    const PatternId pattern = classify(costs, costs.index(cell));
    pattern_of_cell_[static_cast<std::size_t>(costs.index(cell))] = pattern;
    even_.set_open(cell, pattern == kEven);
  }
}

Pruning::Pattern Pruning::work_out(const Window& window) {
  constexpr Cell kCentre{1, 1};
  const WindowPaths paths(window);
  Pattern pattern{};
  for (std::size_t toward = 0; toward < kSteps.size(); ++toward) {
    const Cell next = moved(kCentre, static_cast<Direction>(toward));
    if (!paths.begins_with(kCentre, static_cast<Direction>(toward), next)) continue;
    for (std::size_t i = 0; i < kSteps.size(); ++i) {
      const auto side = static_cast<Direction>(i);
      if (paths.begins_with(moved(kCentre, side), opposite(side), next)) pattern[toward] |= only(side);
    }
  }
  return pattern;
}

Pruning::PatternId Pruning::classify(const CostGrid& costs, CostGrid::Index cell) {
  if (costs.at(cell) == 0) return kUnlisted;
  Window window{};
  unsigned differences = 0;
  for (std::size_t i = 0; i < kWindowCells; ++i) {
    const auto place = static_cast<CostGrid::Index>(i);
    window[i] = costs.at(cell + (place / 3 - 1) * costs.row_size() + place % 3 - 1);
  }
  for (const CellCost cost : window) differences |= cost ^ window[kWindowCentre];
  if (differences == 0) return kEven;
  if (const auto known = ids_.find(window); known != ids_.end()) return known->second;
  if (patterns_.size() == most_patterns_) return kUnlisted;
  patterns_.push_back(work_out(window));
  return ids_[window] = static_cast<PatternId>(patterns_.size() - 1);
}

std::size_t Pruning::memory_bytes() const {
  constexpr std::size_t kBytesPerListed = 60;
  return patterns_.size() * kBytesPerListed + pattern_of_cell_.size() * sizeof(PatternId) + even_.rows.memory_bytes() +
         even_.columns.memory_bytes();
}

}  // namespace npcsim::nav
