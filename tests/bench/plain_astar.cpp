// The baseline of bench_routes.py: A* over single cells, with a binary heap and the octile distance as its estimate.
//
// plain_astar MAP SCEN EVERY prints the length of every EVERY-th query, and their mean microseconds on standard error.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <optional>
#include <queue>
#include <stdexcept>
#include <string>
#include <vector>

#include "load/map_file.hpp"
#include "load/scen_file.hpp"

namespace {

using npcsim::Cell;

double octile_distance(Cell a, Cell b) {
  const int across = std::abs(a.x - b.x);
  const int down = std::abs(a.y - b.y);
  return std::abs(across - down) + std::min(across, down) * std::numbers::sqrt2;
}

class PlainSearch {
 public:
  explicit PlainSearch(const npcsim::nav::Grid& grid)
      : row_size_(grid.width() + 2), nodes_(index({0, grid.height() + 1})) {
    for (Cell cell; cell.y < grid.height(); ++cell.y) {
      for (cell.x = 0; cell.x < grid.width(); ++cell.x) node(cell).open = grid.open(cell);
    }
  }

  // For cells on the map.
  std::optional<double> length(Cell from, Cell to) {
    ++search_;
    heap_ = {};
    if (node(from).open) offer(from, 0, to);
    while (!heap_.empty()) {
      const Cell cell = heap_.top().cell;
      heap_.pop();
      if (cell == to) return node(cell).length;
      if (!node(cell).settled) expand(cell, to);
    }
    return std::nullopt;
  }

 private:
  struct Node {
    double length = 0;
    unsigned search = 0;  // the one that `length` and `settled` belong to
    bool settled = false;
    bool open = false;
  };

  struct Entry {
    double estimate;
    Cell cell;
    bool operator<(const Entry& other) const { return estimate > other.estimate; }
  };

  std::size_t index(Cell cell) const {
    return static_cast<std::size_t>(std::ptrdiff_t{cell.y + 1} * row_size_ + cell.x + 1);
  }
  Node& node(Cell cell) { return nodes_[index(cell)]; }

  void offer(Cell cell, double length, Cell goal) {
    Node& known = node(cell);
    if (known.search == search_ && (known.settled || known.length <= length)) return;
    known = {length, search_, false, true};
    heap_.push({length + octile_distance(cell, goal), cell});
  }

  void expand(Cell cell, Cell goal) {
    node(cell).settled = true;
    for (const Cell step : {Cell{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}) {
      const Cell next{cell.x + step.x, cell.y + step.y};
      if (node(next).open && node({next.x, cell.y}).open && node({cell.x, next.y}).open) {
        offer(next, node(cell).length + octile_distance({}, step), goal);
      }
    }
  }

  int row_size_;  // with a blocked cell at each end
  std::vector<Node> nodes_;
  unsigned search_ = 0;
  std::priority_queue<Entry> heap_;
};

void time_queries(const std::string& map_path, const std::string& scen_path, std::size_t every) {
  const npcsim::nav::Grid grid = npcsim::load::load_map(map_path).walls;
  const std::vector<npcsim::load::RouteQuery> queries = npcsim::load::load_scen(scen_path);
  PlainSearch search(grid);
  std::vector<std::optional<double>> lengths;
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t i = 0; i < queries.size(); i += every) {
    const auto [from, to, map_size] = queries[i];
    lengths.push_back(grid.contains(from) && grid.contains(to) ? search.length(from, to) : std::nullopt);
  }
  const std::chrono::duration<double, std::micro> elapsed = std::chrono::steady_clock::now() - start;
  for (const std::optional<double>& length : lengths)
    fmt::print("{}\n", length ? fmt::format("{:.6f}", *length) : "none");
  fmt::print(stderr, "{:.2f}\n", elapsed.count() / static_cast<double>(lengths.size()));
}

}  // namespace

int main(int count, char** arguments) {
  try {
    if (count != 4) throw std::invalid_argument("usage: plain_astar MAP SCEN EVERY");
    time_queries(arguments[1], arguments[2], std::max<std::size_t>(std::stoul(arguments[3]), 1));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
