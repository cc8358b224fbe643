// The map's named cells, areas and lines.
#pragma once

#include <string_view>
#include <vector>

#include "draw/camera.hpp"
#include "proto/world.pb.h"

namespace npcsim::viewer {

struct PlaceInView {
  const proto::Place* place = nullptr;
  Box pixels;
  std::string_view label;
  bool common = false;  // so many in view have this label that it is written only inside a frame that it fits
};

Box box_of(const proto::Area& area);

// Without those that are smaller than `least_pixels`, and the marks for which their NPCs stand.
std::vector<PlaceInView> places_in_view(const proto::Scene& scene, const Camera& camera, double least_pixels);

// Into the current window.
void draw_places(const proto::Scene& scene, const Camera& camera);

}  // namespace npcsim::viewer
