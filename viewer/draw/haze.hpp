// A crowd too large for markers, as a tint for each square bin: its states give the colour, its number the strength.
#pragma once

#include <span>
#include <vector>

#include "draw/camera.hpp"
#include "draw/canvas.hpp"
#include "draw/shapes.hpp"
#include "proto/codec.hpp"

namespace npcsim::viewer {

struct Bins {
  int x = 0;  // the first bin's first cell
  int y = 0;
  int size = 1;  // in cells
  int columns = 0;
  int rows = 0;
};

class Haze {
 public:
  void update(const Bins& bins, std::span<const proto::Tally> tallies, std::span<const Look> looks);
  void draw(Canvas& canvas, const Camera& camera) const;

 private:
  struct Mix {
    float npcs = 0;
    float weight = 0;
    float red = 0;
    float green = 0;
    float blue = 0;
  };

  void mix(std::span<const proto::Tally> tallies, std::span<const Look> looks);

  Bins bins_;
  std::vector<Mix> mixes_;
  std::vector<std::uint32_t> tints_;  // 0xAARRGGBB
};

}  // namespace npcsim::viewer
