// Copying the NPCs, and boxing them for area queries.
#include "net/snapshot/frame.hpp"

namespace npcsim::net {

Area clipped(std::int64_t x, std::int64_t y, std::int64_t width, std::int64_t height, std::int32_t right,
             std::int32_t bottom) {
  const auto within = [](std::int64_t place, std::int32_t end) {
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(place, 0, end));
  };
  const std::int32_t left = within(x, right);
  const std::int32_t top = within(y, bottom);
  return {left, top, within(x + width, right) - left, within(y + height, bottom) - top};
}

Frame::Frame(const sim::NpcColumns& npcs)
    : id(npcs.id.begin(), npcs.id.end()),
      x(npcs.x.begin(), npcs.x.end()),
      y(npcs.y.begin(), npcs.y.end()),
      state(npcs.state.begin(), npcs.state.end()) {}

std::span<const CellBox> Frame::block_boxes() const {
  std::call_once(boxed_, [this] {
    boxes_.reserve(id.size() / kBlock + 1);
    for (std::size_t first = 0; first < id.size(); first += kBlock) {
      const std::size_t end = std::min(first + kBlock, id.size());
      Point low{x[first], y[first]};
      Point high = low;
      for (std::size_t at = first; at < end; ++at) {
        low = {std::min(low.x, x[at]), std::min(low.y, y[at])};
        high = {std::max(high.x, x[at]), std::max(high.y, y[at])};
      }
      boxes_.push_back({cell_of(low), cell_of(high)});
    }
  });
  return boxes_;
}

}  // namespace npcsim::net
