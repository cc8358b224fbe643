// The selected NPC's cone of sight, out to the radius of the sight overlay and up to whatever stops sight.
#include <numbers>

#include "ui/overlays.hpp"

namespace npcsim::viewer {
namespace {

constexpr double kRadiansADegree = std::numbers::pi / 180;
constexpr int kRays = 512;

// In cells, to the first one that stops sight. Its own does not.
double reach_of_ray(const Workspace& workspace, Vec eye, Vec way, double farthest) {
  int x = floor_int(eye.x);
  int y = floor_int(eye.y);
  const auto to_border = [](int cell, double from, double step) {
    return step == 0 ? HUGE_VAL : (cell + (step > 0 ? 1 : 0) - from) / step;
  };
  for (;;) {
    const double across = to_border(x, eye.x, way.x);
    const double down = to_border(y, eye.y, way.y);
    if (!(std::min(across, down) < farthest)) return farthest;
    if (across < down) {
      x += way.x > 0 ? 1 : -1;
    } else {
      y += way.y > 0 ? 1 : -1;
    }
    if (!workspace.terrain_at(x, y).see() || workspace.session.picture().ground(x, y) == proto::Ground::Held) {
      return std::min(across, down);
    }
  }
}

// Each pixel is painted once, between the crossings of its row with the outline.
void shade_polygon(Canvas& canvas, std::span<const Vec> corners, Color color, unsigned alpha) {
  const Box& clip = canvas.clip();
  std::vector<std::pair<int, int>> crossings;
  Vec from = corners.back();
  for (const Vec to : corners) {
    const int end = std::min(round_int(std::max(from.y, to.y)), clip.bottom);
    for (int y = std::max(round_int(std::min(from.y, to.y)), clip.top); y < end; ++y) {
      crossings.emplace_back(y, round_int(from.x + (y + 0.5 - from.y) * (to.x - from.x) / (to.y - from.y)));
    }
    from = to;
  }
  std::sort(crossings.begin(), crossings.end());
  for (std::size_t at = 0; at + 1 < crossings.size(); at += 2) {
    const auto [y, left] = crossings[at];
    canvas.fill({left, y, crossings[at + 1].second, y + 1}, color, alpha);
  }
}

}  // namespace

void draw_sight_cone(Canvas& canvas, const Workspace& workspace) {
  const proto::Inspection* npc = workspace.inspection();
  if (npc == nullptr || !npc->has_fov() || !std::isfinite(npc->fov() + npc->facing())) return;
  const Vec eye = *workspace.selected_place();
  if (!workspace.stage.terrain().bounds().contains(eye)) return;
  const Crowd& crowd = workspace.stage.crowd();
  const Crowd::Member* member = crowd.find(npc->npc());
  const double facing = member != nullptr && member->faces ? crowd.angle(*member) : npc->facing() * kRadiansADegree;
  const double fov = std::clamp(npc->fov(), 0.0, 360.0) * kRadiansADegree;
  std::vector<Vec> outline = {workspace.camera.to_screen(eye)};
  for (int ray = 0; ray <= kRays; ++ray) {
    const Vec way = direction_of(facing + fov * (static_cast<double>(ray) / kRays - 0.5));
    outline.push_back(
        workspace.camera.to_screen(eye + way * reach_of_ray(workspace, eye, way, workspace.sight_radius)));
  }
  shade_polygon(canvas, outline, palette::kLamplight, 30);
  canvas.line(outline.front(), outline[1], palette::kLamplight, 130);
  canvas.line(outline.front(), outline.back(), palette::kLamplight, 130);
}

}  // namespace npcsim::viewer
