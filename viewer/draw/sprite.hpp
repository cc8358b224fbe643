// A small figure that is drawn once, and then laid on a canvas many times.
#pragma once

#include <functional>
#include <vector>

#include "draw/canvas.hpp"

namespace npcsim::viewer {

class Sprite {
 public:
  // `draw` may use a square of that side, and must only blend into what is there.
  Sprite(int side, const std::function<void(Canvas&)>& draw);

  void lay_on(Canvas& canvas, int left, int top) const;

 private:
  int width_;
  int height_;
  std::vector<Color> own_;   // what it adds to each pixel
  std::vector<Color> kept_;  // how much of each channel shows through
};

}  // namespace npcsim::viewer
