// Mixing and drawing a density picture.
#include "draw/haze.hpp"

#include <utility>

namespace npcsim::viewer {

void Haze::update(const Bins& bins, std::span<const proto::Tally> tallies, std::span<const Look> looks) {
  bins_ = bins;
  mix(tallies, looks);
  double npcs = 0;
  double occupied = 0;
  for (const Mix& bin : mixes_) {
    npcs += bin.npcs;
    occupied += bin.npcs > 0 ? 1 : 0;
  }
  // A bin of the usual number is half as strong as can be, and a lone NPC still shows.
  constexpr float kFaintest = 60;
  const auto usual = static_cast<float>(npcs / std::max(occupied, 1.0));
  tints_.assign(mixes_.size(), 0);
  for (std::size_t index = 0; index < mixes_.size(); ++index) {
    const Mix& bin = mixes_[index];
    if (bin.npcs == 0) continue;
    const auto channel = [share = 1 / bin.weight](float sum) { return std::min(round_int(sum * share), 255); };
    const auto alpha = static_cast<std::uint32_t>(kFaintest + (kOpaque - kFaintest) * bin.npcs / (bin.npcs + usual));
    tints_[index] = alpha << 24 | channel(bin.red) << 16 | channel(bin.green) << 8 | channel(bin.blue);
  }
}

// A rare state weighs more, or one catcher among twenty escapees would not show.
void Haze::mix(std::span<const proto::Tally> tallies, std::span<const Look> looks) {
  std::vector<float> weights;
  weights.reserve(looks.size());
  for (const Look& look : looks) weights.push_back(1 / std::sqrt(static_cast<float>(look.population) + 1));
  mixes_.assign(static_cast<std::size_t>(bins_.columns) * bins_.rows, {});
  for (const proto::Tally& tally : tallies) {
    const Look& look = looks[tally.state];
    if (look.hidden) continue;
    const float weight = static_cast<float>(tally.count) * weights[tally.state];
    Mix& bin = mixes_[tally.bin];
    bin.npcs += static_cast<float>(tally.count);
    bin.weight += weight;
    bin.red += weight * static_cast<float>(look.color >> 16 & 0xff);
    bin.green += weight * static_cast<float>(look.color >> 8 & 0xff);
    bin.blue += weight * static_cast<float>(look.color & 0xff);
  }
}

void Haze::draw(Canvas& canvas, const Camera& camera) const {
  const Box cells = {bins_.x, bins_.y, bins_.x + bins_.columns * bins_.size, bins_.y + bins_.rows * bins_.size};
  const Box area = camera.to_screen(cells).cut_to(canvas.clip());
  if (area.empty()) return;
  const auto bin_at = [&](double offset, int count) {
    return std::clamp(floor_int(offset / bins_.size), 0, count - 1);
  };
  const int count = area.width();
  std::vector<int> columns(count);
  for (int x = 0; x < count; ++x)
    columns[x] = bin_at(camera.to_map({area.left + x + 0.5, 0}).x - bins_.x, bins_.columns);

  std::vector<std::uint32_t> line(count);
  int last_row = -1;
  for (int y = area.top; y < area.bottom; ++y) {
    const int row = bin_at(camera.to_map({0, y + 0.5}).y - bins_.y, bins_.rows);
    if (row != std::exchange(last_row, row)) {
      for (int x = 0; x < count; ++x) line[x] = tints_[row * bins_.columns + columns[x]];
    }
    Color* pixels = canvas.row(y) + area.left;
    for (int x = 0; x < count; ++x) pixels[x] = blend(pixels[x], line[x], line[x] >> 24);
  }
}

}  // namespace npcsim::viewer
