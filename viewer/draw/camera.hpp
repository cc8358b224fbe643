// Which part of the map a rectangle of the screen shows. Zooming and going somewhere glide; dragging does not.
#pragma once

#include "draw/geometry.hpp"

namespace npcsim::viewer {

class Camera {
 public:
  static constexpr double kMaxZoom = 400;

  // Until it is first moved, and after `fit`, the camera keeps the whole map in the viewport.
  void frame(const Box& viewport, const Box& map);
  void fit();
  void pan(Vec pixels);
  // The place under `pixel` stays there.
  void zoom_about(Vec pixel, double factor);
  void zoom_to(double pixels_per_cell);
  // Centres the place, or near the map's edge only brings it into view.
  void go_to(Vec place);

  void advance(double seconds);
  void arrive() { now_ = goal_; }
  bool moving() const { return now_ != goal_; }

  const Box& viewport() const { return viewport_; }
  // Pixels a cell.
  double zoom() const { return now_.zoom; }
  Vec to_screen(Vec place) const { return viewport_.center() + (place - now_.center) * now_.zoom; }
  Box to_screen(const Box& cells) const;
  Vec to_map(Vec pixel) const { return now_.center + (pixel - viewport_.center()) * (1 / now_.zoom); }
  // Not cut to the map.
  Box cells_in_view() const;

 private:
  struct Pose {
    Vec center;
    double zoom = 1;
    friend bool operator==(const Pose&, const Pose&) = default;
  };

  double fitting_zoom() const;
  double allowed_zoom(double zoom) const;
  Vec on_map(Vec place) const;

  Box viewport_;
  Box map_;
  Pose now_;
  Pose goal_;
  bool fitting_ = true;
};

}  // namespace npcsim::viewer
