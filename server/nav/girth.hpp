// Routes that leave room for a body. One that fits in a cell takes a point's routes, and a wider one those of a square
// of whole cells. A radius of 0 is a point.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "nav/ground.hpp"

namespace npcsim::nav {

// How many cells wide a gap must be.
constexpr std::int32_t size_for(Fixed radius) { return static_cast<std::int32_t>((2 * radius + kOne - 1) / kOne); }

// What a body keeps from walls. One that just fills a gap gets a little play, or it could never enter.
constexpr Fixed wall_radius(Fixed radius) { return std::min(radius, size_for(radius) * (kOne / 2) - kOne / 128); }

class Girth {
 public:
  Girth(const Ground& ground, ViewId view, Fixed radius)
      : plain_(ground.view(view)),
        routing_(radius > kOne / 2 ? ground.wide_view(view, size_for(radius)) : plain_),
        radius_(radius),
        offset_(radius > kOne / 2 && size_for(radius) % 2 == 0 ? kOne / 2 : 0) {}

  const View& plain() const { return plain_; }
  // The view that routes are found in, whose cells are those of `foothold`.
  const View& routing() const { return routing_; }
  bool is_wide() const { return &routing_ != &plain_; }

  // The place as `routing` has it. For a wide body that is the nearest in sight with room, and there may be none.
  std::optional<Point> foothold(Point place) const { return is_wide() ? wide_foothold(place) : place; }

  // As those of View, but a route ends as near to `to` as the walls round it allow.
  bool route(Point from, Point to, Scratch& scratch, std::vector<Point>& waypoints) const {
    return radius_ == 0 ? plain_.route(from, to, scratch, waypoints) : route_body(from, to, {}, scratch, waypoints);
  }
  bool route_within(Point from, Point to, Fixed limit, Scratch& scratch, std::vector<Point>& waypoints) const {
    return radius_ == 0 ? plain_.route_within(from, to, limit, scratch, waypoints)
                        : route_body(from, to, limit, scratch, waypoints);
  }
  // Where to go for the nearest that it can get to the place.
  std::optional<Point> nearest_reachable(Point from, Point place) const;

  // Whether a route could lead straight there, be it past a corner that the body must slide round.
  bool sees(Point from, Point to) const;
  // The same, with most of the body's width clear of corners.
  bool has_clear_way(Point from, Point to) const;

 private:
  bool route_body(Point from, Point to, std::optional<Fixed> limit, Scratch& scratch,
                  std::vector<Point>& waypoints) const;
  std::optional<Point> wide_foothold(Point place) const;
  Point clear_of_walls(Point foothold) const;
  // How far the body reaches beyond the square of `routing`, whose middle is one cell.
  std::int32_t margin() const;
  Point shifted(Point point, std::int32_t times) const {
    return {point.x + times * offset_, point.y + times * offset_};
  }

  const View& plain_;
  const View& routing_;
  Fixed radius_;
  std::int32_t offset_;  // from a point of `routing` to the middle of its square
};

}  // namespace npcsim::nav
