// Drawn on black, a figure gives its own light; drawn on white too, it gives what it lets through.
#include "draw/sprite.hpp"

#include <cstring>

namespace npcsim::viewer {
namespace {

constexpr int kPixelsAtOnce = 4;

// Of a fixed length, and on copies, so that the compiler makes a few vector instructions of it.
template <int Pixels>
void lay_pixels(Color* pixels, const Color* own, const Color* kept) {
  using Channels = std::array<std::uint8_t, Pixels * sizeof(Color)>;
  Channels under{};
  Channels added{};
  Channels shares{};
  std::memcpy(under.data(), pixels, under.size());
  std::memcpy(added.data(), own, under.size());
  std::memcpy(shares.data(), kept, under.size());
#pragma GCC unroll 1
  for (std::size_t at = 0; at < under.size(); ++at) {
    under[at] = static_cast<std::uint8_t>(added[at] + (static_cast<std::uint16_t>(under[at] * shares[at] + 255) >> 8));
  }
  std::memcpy(pixels, under.data(), under.size());
}

}  // namespace

Sprite::Sprite(int side, const std::function<void(Canvas&)>& draw)
    : width_((side + kPixelsAtOnce - 1) / kPixelsAtOnce * kPixelsAtOnce), height_(side) {
  Canvas canvas;
  canvas.resize(width_, height_);
  const auto drawn_on = [&](Color background) {
    canvas.fill(canvas.bounds(), background);
    draw(canvas);
    return std::vector<Color>(canvas.row(0), canvas.row(height_));
  };
  own_ = drawn_on(0);
  kept_ = drawn_on(palette::kWhite);
  for (std::size_t at = 0; at < kept_.size(); ++at) kept_[at] -= own_[at];
}

void Sprite::lay_on(Canvas& canvas, int left, int top) const {
  const Box area = Box{left, top, left + width_, top + height_}.cut_to(canvas.clip());
  if (area.empty()) return;
  const int count = area.width();
  for (int y = area.top; y < area.bottom; ++y) {
    Color* pixels = canvas.row(y) + area.left;
    const int first = (y - top) * width_ + area.left - left;
    const Color* own = &own_[first];
    const Color* kept = &kept_[first];
    int x = 0;
    for (; x + kPixelsAtOnce <= count; x += kPixelsAtOnce) lay_pixels<kPixelsAtOnce>(pixels + x, own + x, kept + x);
    for (; x < count; ++x) lay_pixels<1>(pixels + x, own + x, kept + x);
  }
}

}  // namespace npcsim::viewer
