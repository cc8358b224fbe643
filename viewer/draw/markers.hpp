// Draws each NPC as its state's shape.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "draw/camera.hpp"
#include "draw/canvas.hpp"
#include "draw/crowd.hpp"
#include "draw/shapes.hpp"

namespace npcsim::viewer {

// In pixels. It follows the zoom, but a few NPCs on a huge map stay large enough to see, and a crush stays legible.
double marker_radius(const Camera& camera, std::size_t npcs, double scale);

// The nearest NPC that is shown within `reach` pixels. Of several in one place, the one drawn on top.
std::optional<std::uint32_t> npc_at(Vec pixel, double reach, const Camera& camera, const Crowd& crowd,
                                    std::span<const Look> looks);

class Markers {
 public:
  // Of NPCs that all but cover each other, only the one in the rarest state is drawn. So the work is bounded by the
  // viewport's area, however they pile up.
  void draw(Canvas& canvas, const Camera& camera, const Crowd& crowd, std::span<const Look> looks, double radius);

 private:
  struct Marker {
    Vec pixel;
    const Look* look = nullptr;
    std::size_t spot = 0;
  };

  void choose(const Camera& camera, const Crowd& crowd, std::span<const Look> looks);
  void stamp(Canvas& canvas, const Marker& marker);

  double radius_ = 0;
  std::vector<Mask> masks_;  // for `radius_`, by shape and place within a pixel; made when first needed
  std::vector<Marker> chosen_;
  std::vector<std::uint32_t> spots_;  // a grid over the viewport: 1 + the index in `chosen_`, or 0
};

}  // namespace npcsim::viewer
