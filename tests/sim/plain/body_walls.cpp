// The walls that the reference's bodies feel.
#include <algorithm>

#include "sim/plain/world.hpp"

namespace npcsim::sim::test {
namespace {

constexpr int kWhole = 65'536;
constexpr int kLength = 4096;
constexpr std::array<Cell, 4> kFourSides{{{0, -1}, {-1, 0}, {1, 0}, {0, 1}}};

int sign_of(int number) { return std::clamp(number, -1, 1); }

Point offset_to(Point place, Cell cell) {
  return {std::clamp(place.x, cell.x * kWhole, (cell.x + 1) * kWhole) - place.x,
          std::clamp(place.y, cell.y * kWhole, (cell.y + 1) * kWhole) - place.y};
}

// Each way is a list of cells, and shorter ways are tried first.
std::optional<Cell> first_step_out(const nav::Grid& open, const nav::Grid& map, Cell start) {
  std::vector<std::vector<Cell>> ways{{start}};
  std::vector<Cell> seen;
  for (std::size_t next = 0; next < ways.size(); ++next) {
    for (const Cell side : kFourSides) {
      std::vector<Cell> way = ways[next];
      const Cell cell = way.emplace_back(Cell{way.back().x + side.x, way.back().y + side.y});
      if (std::max(std::abs(cell.x - start.x), std::abs(cell.y - start.y)) > 8) continue;
      if (open.open(cell)) return Cell{way[1].x - start.x, way[1].y - start.y};
      if (!map.open(cell) || std::ranges::count(seen, cell) > 0) continue;
      seen.push_back(cell);
      ways.push_back(way);
    }
  }
  return std::nullopt;
}

std::vector<PlainWall> walls_of_blocked_cell(const nav::Grid& open, const nav::Grid& map, Point place, int radius,
                                             int step) {
  const Cell own = cell_of(place);
  const auto distance = [&](Cell side) {
    const Point offset = offset_to(place, {own.x + side.x, own.y + side.y});
    return std::abs(offset.x + offset.y);
  };
  std::vector<Cell> exits(kFourSides.begin(), kFourSides.end());
  std::erase_if(exits, [&](Cell side) { return !open.open({own.x + side.x, own.y + side.y}); });
  const std::optional<Cell> exit =
      exits.empty() ? first_step_out(open, map, own) : std::ranges::min(exits, {}, distance);
  std::vector<PlainWall> walls;
  for (const Cell side : kFourSides) {
    const int gap = std::max(distance(side) - radius, 0);
    if (side == exit) walls.push_back({{-side.x * kLength, -side.y * kLength}, -kWhole});
    if (side != exit && gap < step) walls.push_back({{side.x * kLength, side.y * kLength}, gap});
  }
  return walls;
}

}  // namespace

std::vector<PlainWall> walls_near(const nav::Grid& open, const nav::Grid& map, Point place, int radius, int step) {
  const Cell own = cell_of(place);
  if (!open.open(own)) return walls_of_blocked_cell(open, map, place, radius, step);
  const int cells = (radius + step) / kWhole + 1;
  std::vector<PlainWall> walls;
  for (const Cell cell : cells_in({{own.x - cells, own.y - cells}, {own.x + cells, own.y + cells}})) {
    const Point offset = offset_to(place, cell);
    const auto length = static_cast<int>(root_down(squared_distance({}, offset)));
    if (open.open(cell) || length >= radius + step) continue;
    const CellBox between{{std::min(own.x, cell.x), std::min(own.y, cell.y)},
                          {std::max(own.x, cell.x), std::max(own.y, cell.y)}};
    if (std::ranges::count_if(cells_in(between), [&](Cell one) { return !open.open(one); }) > 1) continue;
    const auto part = [&](int distance, int side) {
      return length == 0 ? sign_of(side) * kLength : static_cast<int>(std::int64_t{distance} * kLength / length);
    };
    walls.push_back({{part(offset.x, cell.x - own.x), part(offset.y, cell.y - own.y)}, length - radius});
  }
  return walls;
}

}  // namespace npcsim::sim::test
