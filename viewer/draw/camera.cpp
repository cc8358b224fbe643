// The camera's moves.
#include "draw/camera.hpp"

namespace npcsim::viewer {

void Camera::frame(const Box& viewport, const Box& map) {
  if (viewport == viewport_ && map == map_) return;
  if (map != map_) fitting_ = true;
  viewport_ = viewport;
  map_ = map;
  if (!fitting_) return;
  fit();
  arrive();
}

void Camera::fit() {
  fitting_ = true;
  goal_ = {map_.center(), fitting_zoom()};
}

void Camera::pan(Vec pixels) {
  fitting_ = false;
  goal_.center = on_map(goal_.center - pixels * (1 / goal_.zoom));
  now_.center = on_map(now_.center - pixels * (1 / now_.zoom));
}

void Camera::zoom_about(Vec pixel, double factor) {
  const Vec anchor = to_map(pixel);
  zoom_to(goal_.zoom * factor);
  goal_.center = on_map(anchor - (pixel - viewport_.center()) * (1 / goal_.zoom));
}

void Camera::zoom_to(double pixels_per_cell) {
  fitting_ = false;
  goal_.zoom = allowed_zoom(pixels_per_cell);
}

void Camera::go_to(Vec place) {
  constexpr double kBeyondEdge = 0.04;  // of the viewport
  const auto within = [&](double wanted, double cells, double pixels) {
    const double reach = std::min(pixels * (0.5 - kBeyondEdge) / goal_.zoom, cells / 2);
    return std::clamp(wanted, reach, cells - reach);
  };
  fitting_ = false;
  place = on_map(place);
  goal_.center = {within(place.x, map_.right, viewport_.width()), within(place.y, map_.bottom, viewport_.height())};
}

void Camera::advance(double seconds) {
  constexpr double kGlideSeconds = 0.07;
  const double share = 1 - std::exp(-seconds / kGlideSeconds);
  // Easing the width of the view, not the zoom, is what keeps the place under the pointer still on the way.
  now_.zoom = 1 / std::lerp(1 / now_.zoom, 1 / goal_.zoom, share);
  now_.center = now_.center + (goal_.center - now_.center) * share;
  if (length(goal_.center - now_.center) * now_.zoom < 0.1 && std::abs(now_.zoom / goal_.zoom - 1) < 1e-3) arrive();
}

Box Camera::to_screen(const Box& cells) const {
  const Vec first = to_screen(cells.corner());
  const Vec last = to_screen(cells.corner() + cells.size());
  return {round_int(first.x), round_int(first.y), round_int(last.x), round_int(last.y)};
}

Box Camera::cells_in_view() const {
  const Vec first = to_map(viewport_.corner());
  const Vec last = to_map(viewport_.corner() + viewport_.size());
  return {floor_int(first.x), floor_int(first.y), floor_int(last.x) + 1, floor_int(last.y) + 1};
}

double Camera::fitting_zoom() const {
  constexpr double kShareOfViewport = 0.95;
  if (viewport_.empty() || map_.empty()) return 1;
  const double zoom = std::min(viewport_.size().x / map_.width(), viewport_.size().y / map_.height());
  return std::min(zoom * kShareOfViewport, kMaxZoom);
}

double Camera::allowed_zoom(double zoom) const { return std::clamp(zoom, fitting_zoom() / 4, kMaxZoom); }

Vec Camera::on_map(Vec place) const {
  // fmax and fmin also get rid of NaN.
  return {std::fmin(std::fmax(place.x, 0), map_.right), std::fmin(std::fmax(place.y, 0), map_.bottom)};
}

}  // namespace npcsim::viewer
