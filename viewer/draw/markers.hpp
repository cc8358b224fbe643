// Draws each NPC as its state's shape, or as its body, with its heading.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "draw/camera.hpp"
#include "draw/canvas.hpp"
#include "draw/crowd.hpp"
#include "draw/shapes.hpp"
#include "draw/sprite.hpp"

namespace npcsim::viewer {

// In pixels. It follows the zoom, but a few NPCs on a huge map stay large enough to see, and a crush stays legible.
double marker_radius(const Camera& camera, std::size_t npcs, double scale);

// In pixels: its body's, or else the markers' `radius`.
double drawn_radius(const Crowd::Member& member, const Camera& camera, double radius);

// The nearest NPC that is shown within `reach` pixels, or whose body is there. Of several in one place, the one drawn
// on top.
std::optional<std::uint32_t> npc_at(Vec pixel, double reach, const Camera& camera, const Crowd& crowd,
                                    std::span<const Look> looks);

class Markers {
 public:
  // Of markers that all but cover each other, only the one in the rarest state is drawn, and bodies become markers
  // once they have covered the viewport several times. So the work is bounded by its area, however they pile up.
  void draw(Canvas& canvas, const Camera& camera, const Crowd& crowd, std::span<const Look> looks, double radius);
  // One shape, of any radius that is a whole number of quarter pixels.
  void stamp(Canvas& canvas, Vec pixel, const Look& look, double radius);

 private:
  struct Marker {
    Vec pixel;
    const Look* look = nullptr;
    std::size_t spot = 0;
    const Crowd::Member* member = nullptr;
  };

  void choose(const Camera& camera, const Crowd& crowd, std::span<const Look> looks);
  void stamp_body(Canvas& canvas, const Marker& body, double radius, std::optional<double> angle);
  void draw_body(Canvas& canvas, Vec pixel, const Look& look, double radius, std::optional<double> angle);

  double radius_ = 0;
  double zoom_ = 0;
  // By radius, then by shape and place within a pixel. Each is made when first needed.
  std::map<double, std::vector<Mask>> masks_;
  std::unordered_map<std::uint64_t, Sprite> small_bodies_;
  std::vector<Marker> bodies_;
  std::vector<Marker> chosen_;
  std::vector<std::uint32_t> spots_;  // a grid over the viewport: 1 + the index in `chosen_`, or 0
};

}  // namespace npcsim::viewer
