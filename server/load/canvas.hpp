// Pixels to draw on, and to save as a PNG. What falls outside is cut off.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace npcsim::load {

class Canvas {
 public:
  using Colour = std::uint32_t;  // 0xRRGGBB

  struct Pixel {
    int x = 0;
    int y = 0;
  };

  static constexpr int kTextHeight = 9;

  Canvas(int width, int height, Colour background);

  // `end` lies outside.
  void fill(Pixel start, Pixel end, Colour colour);
  void frame(Pixel start, Pixel end, Colour colour);
  void line(Pixel from, Pixel to, Colour colour);
  void disc(Pixel centre, int radius, Colour colour);
  // From its top left. A character outside ASCII shows as '?'.
  void text(Pixel start, std::string_view words, Colour colour, int scale = 1);
  static int text_width(std::string_view words);

  std::string to_png() const;

 private:
  int width_;
  int height_;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace npcsim::load
