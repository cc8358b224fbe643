// Choosing which NPCs show, and stamping them on the canvas.
#include "draw/markers.hpp"

namespace npcsim::viewer {
namespace {

constexpr int kPhases = 3;  // places within a pixel, each way, so that slow walkers do not hop

}  // namespace

double marker_radius(const Camera& camera, std::size_t npcs, double scale) {
  const Vec view = camera.viewport().size();
  const double room = std::sqrt(std::abs(view.x * view.y) / static_cast<double>(npcs + 1));
  const double least = std::clamp(room / 7, 1.0 * scale, 4.5 * scale);
  const double most = std::clamp(room / 2, 4.5 * scale, 14 * scale);
  const double radius = std::clamp(camera.zoom() * 0.36, least, most);
  return std::round(radius * 4) / 4;  // each new radius needs new masks
}

std::optional<std::uint32_t> npc_at(Vec pixel, double reach, const Camera& camera, const Crowd& crowd,
                                    std::span<const Look> looks) {
  std::optional<std::uint32_t> nearest;
  std::pair<double, std::uint32_t> best(reach, 0);
  for (const Crowd::Member& member : crowd.members()) {
    const Look& look = looks[member.state];
    const std::pair rank(length(camera.to_screen(crowd.place(member)) - pixel), look.population);
    if (rank >= best || look.hidden) continue;
    best = rank;
    nearest = member.id;
  }
  return nearest;
}

void Markers::draw(Canvas& canvas, const Camera& camera, const Crowd& crowd, std::span<const Look> looks,
                   double radius) {
  if (radius != radius_) masks_.assign(kShapeCount * kPhases * kPhases, {});
  radius_ = radius;
  if (camera.viewport().empty()) return;
  choose(camera, crowd, looks);
  std::stable_sort(chosen_.begin(), chosen_.end(),
                   [](const Marker& a, const Marker& b) { return a.look->population > b.look->population; });
  for (const Marker& marker : chosen_) stamp(canvas, marker);
}

void Markers::choose(const Camera& camera, const Crowd& crowd, std::span<const Look> looks) {
  constexpr std::size_t kDense = 2000;
  const Box reach = camera.viewport().grown(round_int(2 * radius_) + 1);
  const double spots_a_pixel = 1 / std::max(2.0, radius_ * (crowd.members().size() > kDense ? 1.4 : 0.5));
  const std::size_t columns = floor_int(reach.width() * spots_a_pixel) + 1;
  spots_.resize(columns * (floor_int(reach.height() * spots_a_pixel) + 1));
  chosen_.clear();
  for (const Crowd::Member& member : crowd.members()) {
    const Look& look = looks[member.state];
    const Vec pixel = camera.to_screen(crowd.place(member));
    if (look.hidden || !reach.contains(pixel)) continue;
    const Vec at = (pixel - reach.corner()) * spots_a_pixel;
    const Marker marker = {pixel, &look, floor_int(at.y) * columns + floor_int(at.x)};
    std::uint32_t& holder = spots_[marker.spot];
    if (holder == 0) {
      chosen_.push_back(marker);
      holder = static_cast<std::uint32_t>(chosen_.size());
    } else if (look.population < chosen_[holder - 1].look->population) {
      chosen_[holder - 1] = marker;
    }
  }
  for (const Marker& marker : chosen_) spots_[marker.spot] = 0;
}

void Markers::stamp(Canvas& canvas, const Marker& marker) {
  const int x = floor_int(marker.pixel.x);
  const int y = floor_int(marker.pixel.y);
  const int phase_x = std::min(floor_int((marker.pixel.x - x) * kPhases), kPhases - 1);
  const int phase_y = std::min(floor_int((marker.pixel.y - y) * kPhases), kPhases - 1);
  Mask& mask = masks_[(marker.look->shape * kPhases + phase_y) * kPhases + phase_x];
  if (mask.side == 0)
    mask = make_mask(marker.look->shape, radius_, Vec{phase_x + 0.5, phase_y + 0.5} * (1.0 / kPhases));

  const Box whole = cell_box(x, y).grown(mask.side / 2);
  const Box area = whole.cut_to(canvas.clip());
  if (area.empty()) return;
  const Color color = marker.look->color;
  const int count = area.width();
  for (int row = area.top; row < area.bottom; ++row) {
    const int first = (row - whole.top) * mask.side + area.left - whole.left;
    const std::uint8_t* body = &mask.body[first];
    const std::uint8_t* rim = &mask.rim[first];
    Color* pixels = canvas.row(row) + area.left;
    for (int column = 0; column < count; ++column) {
      if (body[column] == kOpaque) {
        pixels[column] = color;
      } else if (rim[column] != 0) {
        pixels[column] = blend(blend(pixels[column], palette::kVoid, rim[column] - body[column]), color, body[column]);
      }
    }
  }
}

}  // namespace npcsim::viewer
