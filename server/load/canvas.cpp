#include "load/canvas.hpp"

#include <stb_easy_font.h>
#include <stb_image_write.h>

#include <algorithm>
#include <new>

#include "core/text.hpp"

namespace npcsim::load {
namespace {

std::string in_ascii(std::string_view words) {
  std::string letters;
  for (const char byte : words) {
    if (!continues_character(byte)) letters += byte >= ' ' && byte <= '~' ? byte : '?';
  }
  return letters;
}

}  // namespace

Canvas::Canvas(int width, int height, Colour background)
    : width_(width), height_(height), bytes_(static_cast<std::size_t>(width) * static_cast<std::size_t>(height) * 3) {
  fill({}, {width, height}, background);
}

void Canvas::fill(Pixel start, Pixel end, Colour colour) {
  for (int y = std::max(start.y, 0); y < std::min(end.y, height_); ++y) {
    for (int x = std::max(start.x, 0); x < std::min(end.x, width_); ++x) {
      std::uint8_t* pixel = &bytes_[static_cast<std::size_t>(y * width_ + x) * 3];
      pixel[0] = static_cast<std::uint8_t>(colour >> 16);
      pixel[1] = static_cast<std::uint8_t>(colour >> 8);
      pixel[2] = static_cast<std::uint8_t>(colour);
    }
  }
}

void Canvas::frame(Pixel start, Pixel end, Colour colour) {
  fill(start, {end.x, start.y + 2}, colour);
  fill(start, {start.x + 2, end.y}, colour);
  fill({start.x, end.y - 2}, end, colour);
  fill({end.x - 2, start.y}, end, colour);
}

void Canvas::line(Pixel from, Pixel to, Colour colour) {
  const int steps = std::max({std::abs(to.x - from.x), std::abs(to.y - from.y), 1});
  for (int step = 0; step <= steps; ++step) {
    const Pixel at{from.x + (to.x - from.x) * step / steps, from.y + (to.y - from.y) * step / steps};
    fill({at.x - 1, at.y - 1}, {at.x + 1, at.y + 1}, colour);
  }
}

void Canvas::disc(Pixel centre, int radius, Colour colour) {
  for (int y = -radius; y <= radius; ++y) {
    int half = radius;
    while (half * half + y * y > radius * radius + radius) --half;
    fill({centre.x - half, centre.y + y}, {centre.x + half + 1, centre.y + y + 1}, colour);
  }
}

void Canvas::text(Pixel start, std::string_view words, Colour colour, int scale) {
  struct Vertex {
    float x, y, z;
    std::uint32_t colour;
  };
  constexpr std::size_t kMostVerticesPerLetter = 64;
  std::string letters = in_ascii(words);
  std::vector<Vertex> vertices((letters.size() + 1) * kMostVerticesPerLetter);
  const int boxes = stb_easy_font_print(0, 0, letters.data(), nullptr, vertices.data(),
                                        static_cast<int>(vertices.size() * sizeof(Vertex)));
  const auto pixel_of = [&](const Vertex& vertex) {
    return Pixel{start.x + static_cast<int>(vertex.x) * scale, start.y + static_cast<int>(vertex.y) * scale};
  };
  for (std::size_t box = 0; box < static_cast<std::size_t>(boxes); ++box)
    fill(pixel_of(vertices[box * 4]), pixel_of(vertices[box * 4 + 2]), colour);
}

int Canvas::text_width(std::string_view words) { return stb_easy_font_width(in_ascii(words).data()); }

std::string Canvas::to_png() const {
  std::string png;
  const auto append = [](void* target, void* bytes, int size) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(bytes), static_cast<std::size_t>(size));
  };
  if (stbi_write_png_to_func(append, &png, width_, height_, 3, bytes_.data(), width_ * 3) == 0) throw std::bad_alloc();
  return png;
}

}  // namespace npcsim::load
