#include "sim/crowd/near_walls.hpp"

#include <array>
#include <bitset>
#include <optional>

namespace npcsim::sim {
namespace {

constexpr std::array<Cell, 4> kWaysOut{{{0, -1}, {-1, 0}, {1, 0}, {0, 1}}};

// Along one axis, from a coordinate to the cell that lies `cells` away from its own.
std::int32_t distance_to_cell(std::int32_t coordinate, std::int32_t cells) {
  const std::int32_t within = coordinate & (kCell - 1);
  return cells > 0 ? cells * kCell - within : cells < 0 ? within - (cells + 1) * kCell : 0;
}

std::int32_t distance_to_side(Point place, Cell side) {
  return distance_to_cell(place.x, side.x) + distance_to_cell(place.y, side.y);
}

// The first step of the shortest way to an open cell, if there is one near.
std::optional<Cell> dig_out(const nav::Grid& open, const nav::Grid& map, Cell start) {
  constexpr std::int32_t kReach = 8;
  constexpr std::int32_t kSide = 2 * kReach + 1;
  std::bitset<std::size_t{kSide} * kSide> seen;
  std::vector<std::pair<Cell, Cell>> queue;  // an offset, and the first step toward it
  queue.reserve(seen.size());
  for (const Cell way : kWaysOut) queue.emplace_back(way, way);
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const auto [offset, first] = queue[next];
    if (std::abs(offset.x) > kReach || std::abs(offset.y) > kReach) continue;
    const std::int32_t number = (offset.y + kReach) * kSide + offset.x + kReach;
    const Cell cell{start.x + offset.x, start.y + offset.y};
    if (open.open(cell)) return first;
    if (seen[static_cast<std::size_t>(number)] || !map.open(cell)) continue;
    seen[static_cast<std::size_t>(number)] = true;
    for (const Cell way : kWaysOut) queue.emplace_back(Cell{offset.x + way.x, offset.y + way.y}, first);
  }
  return std::nullopt;
}

void leave_blocked_cell(const nav::Grid& open, const nav::Grid& map, Point place, std::int32_t radius,
                        std::int32_t step, std::vector<NearWall>& walls) {
  const Cell own = cell_of(place);
  const auto is_open = [&](Cell side) { return open.open({own.x + side.x, own.y + side.y}); };
  std::optional<Cell> exit;
  for (const Cell side : kWaysOut) {
    if (is_open(side) && (!exit || distance_to_side(place, side) < distance_to_side(place, *exit))) exit = side;
  }
  if (!exit) exit = dig_out(open, map, own);
  if (exit) walls.push_back({{-exit->x * kUnit, -exit->y * kUnit}, -kCell});
  // Until it is out it only keeps its centre from the other sides, and does not press away from them.
  for (const Cell side : kWaysOut) {
    const std::int32_t gap = std::max(distance_to_side(place, side) - radius, 0);
    if (side != exit && gap < step) walls.push_back({{side.x * kUnit, side.y * kUnit}, gap});
  }
}

}  // namespace

// A blocked cell counts unless another lies between it and the body on both axes, so a straight wall is one line.
void find_near_walls(const nav::Grid& open, const nav::Grid& map, Point place, std::int32_t radius, std::int32_t step,
                     std::vector<NearWall>& walls) {
  const Cell own = cell_of(place);
  if (!open.open(own)) return leave_blocked_cell(open, map, place, radius, step, walls);
  const std::int32_t reach = radius + step;
  const auto add = [&](Cell offset) {
    const Point sign{(offset.x > 0) - (offset.x < 0), (offset.y > 0) - (offset.y < 0)};
    const std::int64_t across = distance_to_cell(place.x, offset.x);
    const std::int64_t down = distance_to_cell(place.y, offset.y);
    const std::int64_t squared = across * across + down * down;
    if (squared >= std::int64_t{reach} * reach) return;
    if (offset.x == 0 || offset.y == 0 || squared == 0) {
      walls.push_back({{sign.x * kUnit, sign.y * kUnit}, static_cast<std::int32_t>(across + down) - radius});
      return;
    }
    const std::int64_t length = root_down(squared);
    walls.push_back({{sign.x * static_cast<std::int32_t>(across * kUnit / length),
                      sign.y * static_cast<std::int32_t>(down * kUnit / length)},
                     static_cast<std::int32_t>(length) - radius});
  };
  // Gives how far that side of the row is open, up to `limit` cells.
  const auto scan = [&](std::int32_t row, std::int32_t side, std::int32_t limit) {
    for (std::int32_t column = 1; column <= limit; ++column) {
      if (open.open({own.x + side * column, own.y + row})) continue;
      add({side * column, row});
      return column - 1;
    }
    return limit;
  };
  const Cell first = cell_of({place.x - reach, place.y - reach});
  const Cell last = cell_of({place.x + reach, place.y + reach});
  const std::int32_t open_left = scan(0, -1, own.x - first.x);
  const std::int32_t open_right = scan(0, 1, last.x - own.x);
  for (const std::int32_t way : {-1, 1}) {
    std::int32_t left = open_left;
    std::int32_t right = open_right;
    for (std::int32_t row = way; own.y + row >= first.y && own.y + row <= last.y; row += way) {
      if (!open.open({own.x, own.y + row})) {
        add({0, row});
        break;
      }
      left = scan(row, -1, left);
      right = scan(row, 1, right);
    }
  }
}

}  // namespace npcsim::sim
