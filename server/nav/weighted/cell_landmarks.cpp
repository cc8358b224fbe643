// Chooses the landmarks from a sample of cells, and measures them all at once.
#include "nav/weighted/cell_landmarks.hpp"

#include <map>
#include <numeric>

namespace npcsim::nav {
namespace {

constexpr std::int32_t kSamplesPerSide = 128;
// A region with a smaller share of the open cells is searched quickly without landmarks.
constexpr std::size_t kLeastShareOfRegion = 64;

// The first lanes go to these places in a region's box, in halves of its sides.
constexpr std::array<Cell, 8> kRimPlaces{{{0, 0}, {2, 2}, {2, 0}, {0, 2}, {1, 0}, {2, 1}, {1, 2}, {0, 1}}};

Cell place_on_rim(CellBox box, Cell halves) {
  return {box.first.x + (box.last.x - box.first.x) * halves.x / 2,
          box.first.y + (box.last.y - box.first.y) * halves.y / 2};
}

// The later ones go far from each other and from the middle.
double remoteness(const CellLandmarks::Lanes& lanes, std::size_t measured) {
  const auto end = lanes.begin() + static_cast<std::ptrdiff_t>(measured);
  const double total = std::accumulate(lanes.begin(), end, 0.0);
  return *std::min_element(lanes.begin(), end) * total * total * total;
}

CellBox box_round(const std::vector<Cell>& cells) {
  const auto [left, right] = std::ranges::minmax(cells, {}, &Cell::x);
  return {{left.x, cells.front().y}, {right.x, cells.back().y}};
}

}  // namespace

std::vector<CostFlood::Source> CellLandmarks::choose_sites(const WeightedLayout& layout, std::size_t lane) const {
  const Grid& grid = layout.grid();
  std::map<Regions::Label, std::vector<Cell>> samples;
  std::size_t sample_count = 0;
  // Odd strides do not fall into step with the walls of a maze.
  for (Cell cell; cell.y < grid.height(); cell.y += grid.height() / kSamplesPerSide | 1) {
    for (cell.x = 0; cell.x < grid.width(); cell.x += grid.width() / kSamplesPerSide | 1) {
      if (!grid.open(cell)) continue;
      samples[layout.regions().label(cell)].push_back(cell);
      ++sample_count;
    }
  }
  std::vector<CostFlood::Source> sites;
  for (const auto& [label, cells] : samples) {
    if (cells.size() * kLeastShareOfRegion < sample_count) continue;
    const Point rim = centre_of(place_on_rim(box_round(cells), kRimPlaces[lane % kRimPlaces.size()]));
    const Cell site = lane < kRimPlaces.size()
                          ? *std::ranges::min_element(
                                cells, {}, [&](Cell cell) { return squared_distance(centre_of(cell), rim); })
                          : *std::ranges::max_element(cells, {}, [&](Cell cell) { return remoteness(at(cell), lane); });
    sites.push_back({0, layout.costs().index(site)});
  }
  return sites;
}

// Other lanes may reach farther than the first. A cost that does not fit counts as kFarthest, which keeps bounds true.
CellLandmarks::CellLandmarks(std::int32_t width, std::int32_t height, Cost farthest)
    : width_(static_cast<std::size_t>(width)),
      unit_(farthest * 5 / 4 / kFarthest + 1),
      storage_(static_cast<std::size_t>(height), std::make_shared<std::vector<Lanes>>(width_)),
      rows_(storage_.size(), storage_.front()->data()) {}

CellLandmarks CellLandmarks::measure(const WeightedLayout& layout) {
  const CostGrid& costs = layout.costs();
  CellLandmarks landmarks;
  CostFlood flood;
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    flood.begin(costs, layout.lowest_cost(), landmarks.choose_sites(layout, lane));
    flood.run_pruned(layout);
    if (lane == 0) landmarks = CellLandmarks(costs.width(), costs.height(), flood.farthest());
    for (std::int32_t y = 0; y < costs.height(); ++y) landmarks.take_row(flood, costs, lane, y);
  }
  return landmarks;
}

CellLandmarks::Lanes& CellLandmarks::writable(Cell cell) {
  const auto y = static_cast<std::size_t>(cell.y);
  if (storage_[y].use_count() > 1) {
    storage_[y] = std::make_shared<std::vector<Lanes>>(*storage_[y]);
    rows_[y] = storage_[y]->data();
  }
  return rows_[y][cell.x];
}

void CellLandmarks::take_row(CostFlood& flood, const CostGrid& costs, std::size_t lane, std::int32_t y) {
  Lanes* const row = &writable({0, y});
  for (std::int32_t x = 0; x < costs.width(); ++x) {
    row[x][lane] = in_units(flood.cost(costs.index({x, y})));
    flood.forget(costs.index({x, y}));
  }
}

}  // namespace npcsim::nav
