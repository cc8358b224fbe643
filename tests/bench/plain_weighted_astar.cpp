// The baseline of bench_terrain.py: A* over single cells of different costs, with a binary heap. Its estimate is the
// octile distance at the lowest cost.
//
// plain_weighted_astar MAP SCEN COSTS EVERY prints the cost of every EVERY-th query, and their mean microseconds of CPU
// on standard error. With EVERY 0, it times one search of the whole map from the first query's goal instead.
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <queue>

#include "../nav/weighted_maps.hpp"

namespace {

using npcsim::Cell;

constexpr std::int64_t kStraight = 408;
constexpr std::int64_t kDiagonal = 577;

class PlainWeightedSearch {
 public:
  explicit PlainWeightedSearch(const npcsim::nav::WeightedMap& map)
      : row_size_(map.walls.width() + 2), nodes_(index({0, map.walls.height() + 1})) {
    auto terrain = map.cells.begin();
    for (Cell cell; cell.y < map.walls.height(); ++cell.y) {
      for (cell.x = 0; cell.x < map.walls.width(); ++cell.x, ++terrain) {
        if (!map.walls.open(cell)) continue;
        node(cell).weight = map.traits[*terrain].cost;
        lowest_ = std::min<std::int64_t>(lowest_, node(cell).weight);
      }
    }
  }

  // For an open start. With no goal it settles the whole region, and gives -1 as it does with no way.
  double cost(Cell from, std::optional<Cell> to) {
    ++search_;
    heap_ = {};
    goal_ = to;
    offer(from, 0);
    while (!heap_.empty()) {
      const Cell cell = heap_.top().cell;
      heap_.pop();
      if (cell == to) return static_cast<double>(node(cell).cost) / (4 * kStraight * npcsim::nav::kUnitCost);
      if (!node(cell).settled) expand(cell);
    }
    return -1;
  }

 private:
  struct Node {
    std::int64_t cost = 0;
    unsigned search = 0;  // the one that `cost` and `settled` belong to
    std::uint16_t weight = 0;
    bool settled = false;
  };

  struct Entry {
    std::int64_t estimate;
    Cell cell;
    bool operator<(const Entry& other) const { return estimate > other.estimate; }
  };

  std::size_t index(Cell cell) const {
    return static_cast<std::size_t>(std::ptrdiff_t{cell.y + 1} * row_size_ + cell.x + 1);
  }
  Node& node(Cell cell) { return nodes_[index(cell)]; }

  void offer(Cell cell, std::int64_t cost) {
    Node& known = node(cell);
    if (known.search == search_ && known.cost <= cost) return;
    known = {cost, search_, known.weight, false};
    heap_.push({cost + (goal_ ? 4 * lowest_ * npcsim::nav::octile_cost(cell, *goal_, kStraight, kDiagonal) : 0), cell});
  }

  void expand(Cell cell) {
    node(cell).settled = true;
    for (const Cell step : npcsim::nav::kSteps) {
      const Cell next{cell.x + step.x, cell.y + step.y};
      const int beyond = node(next).weight;
      const int across = node({next.x, cell.y}).weight;
      const int down = node({cell.x, next.y}).weight;
      if (beyond == 0 || across == 0 || down == 0) continue;
      offer(next, node(cell).cost +
                      (node(cell).weight + beyond + across + down) * (step.x * step.y != 0 ? kDiagonal : kStraight));
    }
  }

  int row_size_;  // with a blocked cell at each end
  std::vector<Node> nodes_;
  std::int64_t lowest_ = npcsim::nav::kHighestCost;
  unsigned search_ = 0;
  std::optional<Cell> goal_;
  std::priority_queue<Entry> heap_;
};

}  // namespace

int main(int count, char** arguments) {
  try {
    if (count != 5) throw std::invalid_argument("usage: plain_weighted_astar MAP SCEN COSTS EVERY");
    PlainWeightedSearch search(npcsim::nav::read_weighted_map(arguments[1], arguments[3]));
    const auto queries = npcsim::nav::read_weighted_queries(arguments[2]);
    const std::size_t every = std::stoul(arguments[4]);
    const std::clock_t start = std::clock();
    int searches = every == 0 ? 1 : 0;
    if (every == 0) search.cost(queries.at(0).to, std::nullopt);
    for (std::size_t i = 0; every > 0 && i < queries.size(); i += every, ++searches)
      std::printf("%.6f\n", search.cost(queries[i].from, queries[i].to));
    std::fprintf(stderr, "%.2f\n", 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / searches);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
