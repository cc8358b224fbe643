#include "nav/girth.hpp"

#include <algorithm>

namespace npcsim::nav {
namespace {

constexpr auto kCellSide = static_cast<std::int32_t>(kOne);

}  // namespace

std::int32_t Girth::margin() const {
  return static_cast<std::int32_t>(wall_radius(radius_) - (size_for(radius_) - 1) * (kOne / 2));
}

// Of equally near ones, the first in reading order.
std::optional<Point> Girth::wide_foothold(Point place) const {
  if (!plain_.open_cells().contains(cell_of(place))) return std::nullopt;
  const Point wanted = shifted(place, -1);
  const Cell middle = cell_of(wanted);
  if (routing_.open_cells().open(middle)) return wanted;
  const std::int32_t reach = size_for(radius_) / 2 + 1;
  std::optional<Point> best;
  for (Cell cell{0, middle.y - reach}; cell.y <= middle.y + reach; ++cell.y) {
    for (cell.x = middle.x - reach; cell.x <= middle.x + reach; ++cell.x) {
      if (!routing_.open_cells().open(cell)) continue;
      const Point nearest{std::clamp(wanted.x, cell.x * kCellSide, (cell.x + 1) * kCellSide - 1),
                          std::clamp(wanted.y, cell.y * kCellSide, (cell.y + 1) * kCellSide - 1)};
      if (best && squared_distance(wanted, nearest) >= squared_distance(wanted, *best)) continue;
      if (in_sight(plain_.open_cells(), place, shifted(nearest, 1))) best = nearest;
    }
  }
  return best;
}

// Keeps the margin from each blocked side of its cell, and then from a blocked corner by the lesser move.
Point Girth::clear_of_walls(Point foothold) const {
  const Grid& open = routing_.open_cells();
  const Cell cell = cell_of(foothold);
  const Point centre = centre_of(cell);
  const std::int32_t room = kCellSide / 2 - std::max(margin(), 0);
  const Cell side{foothold.x < centre.x ? -1 : 1, foothold.y < centre.y ? -1 : 1};
  Point excess{std::abs(foothold.x - centre.x) - room, std::abs(foothold.y - centre.y) - room};
  const bool beside = !open.open({cell.x + side.x, cell.y});
  const bool above_or_below = !open.open({cell.x, cell.y + side.y});
  const bool corner = !beside && !above_or_below && !open.open({cell.x + side.x, cell.y + side.y});
  const bool moves_x = beside || (corner && excess.x <= excess.y);
  const bool moves_y = above_or_below || (corner && excess.y < excess.x);
  return {foothold.x - (moves_x ? side.x * std::max(excess.x, 0) : 0),
          foothold.y - (moves_y ? side.y * std::max(excess.y, 0) : 0)};
}

bool Girth::route_body(Point from, Point to, std::optional<Fixed> limit, Scratch& scratch,
                       std::vector<Point>& waypoints) const {
  waypoints.clear();
  if (!plain_.open_cells().contains(cell_of(to))) return false;
  const std::optional<Point> start = foothold(from);
  const std::optional<Point> goal = foothold(to);
  if (!start || !goal) return false;
  const Point end = clear_of_walls(*goal);
  if (!(limit ? routing_.route_within(*start, end, *limit, scratch, waypoints)
              : routing_.route(*start, end, scratch, waypoints))) {
    return false;
  }
  for (Point& waypoint : waypoints) waypoint = shifted(waypoint, 1);
  return true;
}

std::optional<Point> Girth::nearest_reachable(Point from, Point place) const {
  const std::optional<Point> start = foothold(from);
  const Point aim = plain_.open_cells().contains(cell_of(place)) ? shifted(place, -1) : place;
  const std::optional<Cell> cell = start ? routing_.nearest_reachable(cell_of(*start), aim) : std::nullopt;
  return cell ? std::optional(shifted(centre_of(*cell), 1)) : std::nullopt;
}

bool Girth::sees(Point from, Point to) const {
  const std::optional<Point> start = foothold(from);
  const Point end = shifted(to, -1);
  return start && in_sight(routing_.open_cells(), *start, end) &&
         (!is_wide() || routing_.open_cells().open(cell_of(end)));
}

// Two more lines, each 0.7 of the margin to one side.
bool Girth::has_clear_way(Point from, Point to) const {
  if (!sees(from, to)) return false;
  const std::int64_t length = root_up(squared_distance(from, to));
  if (length == 0) return true;
  const std::int64_t aside = std::int64_t{margin()} * 7 / 10;
  const auto across_x = static_cast<std::int32_t>((from.y - to.y) * aside / length);
  const auto across_y = static_cast<std::int32_t>((to.x - from.x) * aside / length);
  const Point start = shifted(from, -1);
  const Point end = shifted(to, -1);
  const auto is_clear = [&](std::int32_t side) {
    return in_sight(routing_.open_cells(), {start.x + side * across_x, start.y + side * across_y},
                    {end.x + side * across_x, end.y + side * across_y});
  };
  return is_clear(1) && is_clear(-1);
}

}  // namespace npcsim::nav
