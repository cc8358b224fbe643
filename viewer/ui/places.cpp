// Choosing and drawing places. The work is bounded, whatever the server sends.
#include "ui/places.hpp"

#include <map>

#include "ui/widgets.hpp"

namespace npcsim::viewer {
namespace {

void draw_area(const Camera& camera, const PlaceInView& area) {
  const Box& box = area.pixels;
  const Box outline = box.cut_to(camera.viewport().grown(16));
  ImGui::GetWindowDrawList()->AddRect(im(outline.corner()), im(outline.corner() + outline.size()),
                                      ink(palette::kAccent, 70));
  const Vec size = text_size(area.label, Face::Tiny);
  const bool fits = size.x + px(8) < box.width() && size.y < box.height();
  if (!fits && area.common) return;
  const Vec corner = fits ? box.corner() + Vec{px(4), px(2)} : Vec{box.center().x - size.x / 2, box.bottom + px(2)};
  draw_text(corner, area.label, ink(palette::kDim), Face::Tiny);
}

// Its first point has a ring, and its label stands above the middle of its first leg.
void draw_line(const Camera& camera, const proto::Place& line, std::string_view label, int points) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto pixel = [&](int point) { return camera.to_screen(Vec{line.points(point).x(), line.points(point).y()}); };
  const auto join = [&](int from, int to) {
    list.AddLine(im(pixel(from)), im(pixel(to)), ink(palette::kLine, 130), px(1));
  };
  if (line.closed() && points > 2 && points == line.points_size()) join(points - 1, 0);
  for (int point = 0; point < points; ++point) {
    if (point > 0) join(point - 1, point);
    list.AddCircleFilled(im(pixel(point)), px(2), ink(palette::kLine));
  }
  list.AddCircle(im(pixel(0)), px(5), ink(palette::kLine), 0, px(1));
  const Vec middle = (pixel(0) + pixel(std::min(1, line.points_size() - 1))) * 0.5;
  draw_text(middle + Vec{px(4), -px(3) - font_size(Face::Tiny)}, label, ink(palette::kLine), Face::Tiny);
}

}  // namespace

Box box_of(const proto::Area& area) {
  return {area.x(), area.y(), area.x() + static_cast<int>(area.width()), area.y() + static_cast<int>(area.height())};
}

std::vector<PlaceInView> places_in_view(const proto::Scene& scene, const Camera& camera, double least_pixels) {
  constexpr std::size_t kMostPlaces = 1000;
  constexpr int kMostNamesakes = 4;
  std::vector<PlaceInView> seen;
  std::map<std::string_view, int> uses;
  const auto add = [&](const proto::Place& place, std::string_view label) {
    if (place.spawn_mark() || seen.size() == kMostPlaces) return;
    const Box box = camera.to_screen(box_of(place.area()));
    if (std::max(box.width(), box.height()) < least_pixels || box.cut_to(camera.viewport()).empty()) return;
    seen.push_back({&place, box, label});
    ++uses[label];
  };
  for (const proto::Place& place : scene.places()) add(place, place.name());
  for (const proto::Place& place : scene.unnamed_places()) add(place, place.kind());
  for (PlaceInView& each : seen) each.common = uses[each.label] > kMostNamesakes;
  return seen;
}

void draw_places(const proto::Scene& scene, const Camera& camera) {
  constexpr int kMostPointsOfALine = 500;
  int points_left = 100 * kMostPointsOfALine;
  for (const PlaceInView& each : places_in_view(scene, camera, px(10))) {
    const int points = std::min(each.place->points_size(), kMostPointsOfALine);
    if (points == 0) {
      draw_area(camera, each);
    } else if (points <= points_left) {
      points_left -= points;
      draw_line(camera, *each.place, each.common ? "" : each.label, points);
    }
  }
}

}  // namespace npcsim::viewer
