// Choosing which NPCs show, and stamping them on the canvas.
#include "draw/markers.hpp"

#include <numbers>
#include <utility>

#include "draw/figures.hpp"

namespace npcsim::viewer {
namespace {

constexpr int kPhases = 3;  // places within a pixel, each way, so that slow walkers do not hop
constexpr std::size_t kMostSprites = 16'384;
constexpr double kSmallestBody = 1.5;  // in pixels

int phase_of(double place) { return std::min(floor_int((place - floor_int(place)) * kPhases), kPhases - 1); }

bool shows_body(const Crowd::Member& member, const Camera& camera) {
  return member.radius * camera.zoom() >= kSmallestBody;
}

// It points from the marker's edge.
void draw_heading(Canvas& canvas, Vec pixel, double radius, double angle, Color color) {
  const Vec ahead = direction_of(angle) * radius;
  if (radius < 4) return canvas.line(pixel, pixel + ahead * 2.2, color, kOpaque);
  draw_wedge(canvas, pixel + ahead * 1.35, pixel + ahead * 2.1, radius * 0.5, color);
}

}  // namespace

double marker_radius(const Camera& camera, std::size_t npcs, double scale) {
  const Vec view = camera.viewport().size();
  const double room = std::sqrt(std::abs(view.x * view.y) / static_cast<double>(npcs + 1));
  const double least = std::clamp(room / 7, 1.0 * scale, 4.5 * scale);
  const double most = std::clamp(room / 2, 4.5 * scale, 14 * scale);
  const double radius = std::clamp(camera.zoom() * 0.36, least, most);
  return std::round(radius * 4) / 4;  // each new radius needs new masks
}

double drawn_radius(const Crowd::Member& member, const Camera& camera, double radius) {
  return shows_body(member, camera) ? member.radius * camera.zoom() : radius;
}

std::optional<std::uint32_t> npc_at(Vec pixel, double reach, const Camera& camera, const Crowd& crowd,
                                    std::span<const Look> looks) {
  std::optional<std::uint32_t> nearest;
  std::pair<double, std::uint32_t> best(HUGE_VAL, 0);
  for (const Crowd::Member& member : crowd.members()) {
    const Look& look = looks[member.state];
    const std::pair rank(length(camera.to_screen(crowd.place(member)) - pixel), look.population);
    if (rank >= best || look.hidden || rank.first >= std::max(reach, member.radius * camera.zoom())) continue;
    best = rank;
    nearest = member.id;
  }
  return nearest;
}

void Markers::draw(Canvas& canvas, const Camera& camera, const Crowd& crowd, std::span<const Look> looks,
                   double radius) {
  constexpr std::size_t kMostRadiiKept = 64;
  if (masks_.size() > kMostRadiiKept) masks_.clear();
  if (std::exchange(zoom_, camera.zoom()) != camera.zoom() && small_bodies_.size() > kMostSprites / 2)
    small_bodies_.clear();
  radius_ = radius;
  if (camera.viewport().empty()) return;
  choose(camera, crowd, looks);
  std::stable_sort(chosen_.begin(), chosen_.end(),
                   [](const Marker& a, const Marker& b) { return a.look->population > b.look->population; });
  for (const Marker& body : bodies_) {
    const std::optional<double> angle = body.member->faces ? std::optional(crowd.angle(*body.member)) : std::nullopt;
    stamp_body(canvas, body, body.member->radius * camera.zoom(), angle);
  }
  for (const Marker& marker : chosen_) {
    const Color color = marker.look->color;
    if (marker.member->faces) draw_heading(canvas, marker.pixel, radius, crowd.angle(*marker.member), color);
    stamp(canvas, marker.pixel, *marker.look, radius);
  }
}

// There can be thousands of small ones, so each look, size, heading and place within a pixel is drawn only once.
void Markers::stamp_body(Canvas& canvas, const Marker& body, double radius, std::optional<double> angle) {
  constexpr double kLargestSprite = 14;
  constexpr int kHeadings = 48;
  constexpr double kRadiansAHeading = 2 * std::numbers::pi / kHeadings;
  if (radius > kLargestSprite) return draw_body(canvas, body.pixel, *body.look, radius, angle);
  const int quarters = round_int(radius * 4);
  const int heading = angle ? (round_int(*angle / kRadiansAHeading) % kHeadings + kHeadings) % kHeadings : kHeadings;
  const int x = floor_int(body.pixel.x);
  const int y = floor_int(body.pixel.y);
  const int phase_x = phase_of(body.pixel.x);
  const int phase_y = phase_of(body.pixel.y);
  const int half = quarters / 4 + 1;
  std::uint64_t key = body.look->color;
  for (const int part : {body.look->shape, quarters, heading, phase_x, phase_y})
    key = key << 8 | static_cast<unsigned>(part);
  auto sprite = small_bodies_.find(key);
  if (sprite == small_bodies_.end()) {
    if (small_bodies_.size() == kMostSprites) return draw_body(canvas, body.pixel, *body.look, radius, angle);
    const auto draw_small = [&](Canvas& small) {
      draw_body(small, {half + (phase_x + 0.5) / kPhases, half + (phase_y + 0.5) / kPhases}, *body.look, quarters / 4.0,
                angle ? std::optional(heading * kRadiansAHeading) : std::nullopt);
    };
    sprite = small_bodies_.try_emplace(key, 2 * half + 1, draw_small).first;
  }
  sprite->second.lay_on(canvas, x - half, y - half);
}

// All of it lies within its radius. A large one is an outline round its state's shape.
void Markers::draw_body(Canvas& canvas, Vec pixel, const Look& look, double radius, std::optional<double> angle) {
  constexpr double kSmallestOutlined = 6;
  constexpr double kLargestShape = 16;
  const Color color = look.color;
  const Vec ahead = angle ? direction_of(*angle) * radius : Vec{};
  if (radius < kSmallestOutlined) {
    draw_disc(canvas, pixel, radius, color, blend(color, palette::kVoid, 90), radius / 4);
    if (angle) canvas.line(pixel, pixel + ahead, palette::kVoid, kOpaque);
    return;
  }
  draw_disc(canvas, pixel, radius, blend(palette::kFloor, color, 90), color, std::clamp(radius / 8, 1.0, 3.0));
  if (angle) {
    draw_wedge(canvas, pixel + ahead * 0.3, pixel + ahead, radius * 0.45, blend(color, palette::kWhite, 170));
  }
  stamp(canvas, pixel, look, std::min(std::round(radius * 0.8) / 2, kLargestShape));
}

void Markers::choose(const Camera& camera, const Crowd& crowd, std::span<const Look> looks) {
  constexpr std::size_t kDense = 2000;
  const Box reach = camera.viewport().grown(round_int(2 * radius_) + 1);
  const double spots_a_pixel = 1 / std::max(2.0, radius_ * (crowd.members().size() > kDense ? 1.4 : 0.5));
  const std::size_t columns = floor_int(reach.width() * spots_a_pixel) + 1;
  spots_.resize(columns * (floor_int(reach.height() * spots_a_pixel) + 1));
  chosen_.clear();
  bodies_.clear();
  constexpr double kMostLayersOfBodies = 6;
  const double whole_view = reach.size().x * reach.size().y;
  double room_for_bodies = kMostLayersOfBodies * whole_view;
  for (const Crowd::Member& member : crowd.members()) {
    const Look& look = looks[member.state];
    const Vec pixel = camera.to_screen(crowd.place(member));
    if (look.hidden) continue;
    if (shows_body(member, camera) && room_for_bodies > 0) {
      const double radius = member.radius * camera.zoom();
      if (!camera.viewport().grown(round_int(radius) + 1).contains(pixel)) continue;
      room_for_bodies -= std::min(4 * radius * radius, whole_view);
      bodies_.push_back({pixel, &look, 0, &member});
      continue;
    }
    if (!reach.contains(pixel)) continue;
    const Vec at = (pixel - reach.corner()) * spots_a_pixel;
    const Marker marker = {pixel, &look, floor_int(at.y) * columns + floor_int(at.x), &member};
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

void Markers::stamp(Canvas& canvas, Vec pixel, const Look& look, double radius) {
  const int x = floor_int(pixel.x);
  const int y = floor_int(pixel.y);
  const int phase_x = phase_of(pixel.x);
  const int phase_y = phase_of(pixel.y);
  std::vector<Mask>& masks = masks_.try_emplace(radius, kShapeCount * kPhases * kPhases).first->second;
  Mask& mask = masks[(look.shape * kPhases + phase_y) * kPhases + phase_x];
  if (mask.side == 0) mask = make_mask(look.shape, radius, Vec{phase_x + 0.5, phase_y + 0.5} * (1.0 / kPhases));

  const Box whole = cell_box(x, y).grown(mask.side / 2);
  const Box area = whole.cut_to(canvas.clip());
  if (area.empty()) return;
  const Color color = look.color;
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
