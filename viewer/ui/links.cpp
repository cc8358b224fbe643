// A link's name stands on the part of its line that is in view, so that a far end can be reached too.
#include "ui/links.hpp"

#include "draw/markers.hpp"
#include "ui/widgets.hpp"
#include "ui/words.hpp"

namespace npcsim::viewer {
namespace {

using Link = proto::Inspection::Link;

constexpr int kMostLinks = 64;

Vec end_of(const Workspace& workspace, const Link& link) {
  const std::optional<Vec> shown = link.has_npc() ? workspace.stage.crowd().place_of(link.npc()) : std::nullopt;
  return shown.value_or(Vec{link.position().x(), link.position().y()});
}

// The shares of the way at which a line enters and leaves a box. If it misses, the first is not the lesser.
std::pair<double, double> part_within(const Box& box, Vec from, Vec to) {
  std::pair<double, double> part(0, 1);
  const auto cut = [&](double start, double way, double low, double high) {
    const double at_low = (low - start) / (way == 0 ? 1e-9 : way);
    const double at_high = (high - start) / (way == 0 ? 1e-9 : way);
    part = {std::max(part.first, std::min(at_low, at_high)), std::min(part.second, std::max(at_low, at_high))};
  };
  cut(from.x, to.x - from.x, box.left, box.right);
  cut(from.y, to.y - from.y, box.top, box.bottom);
  return part;
}

// Below any of `plates` that it would cover.
Box place_name(Vec middle, Vec size, std::vector<Box>& plates) {
  Box box = box_at(middle - size * 0.5, size);
  const auto covers = [&](const Box& plate) { return !plate.cut_to(box).empty(); };
  while (std::any_of(plates.begin(), plates.end(), covers)) box = box_at(box.corner() + Vec{0, size.y + 1}, size);
  return plates.emplace_back(box);
}

}  // namespace

const Link* draw_links(const Workspace& workspace, double radius, Vec pointer) {
  if (workspace.inspection() == nullptr) return nullptr;
  const Camera& camera = workspace.camera;
  const Vec from = camera.to_screen(*workspace.selected_place());
  const Crowd::Member* member = workspace.stage.crowd().find(*workspace.selected);
  const double clear = (member != nullptr ? drawn_radius(*member, camera, radius * 1.4) : radius) + px(4);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const Link* on_name = nullptr;
  const Link* on_line = nullptr;
  std::vector<Box> plates = {box_at(from, {}).grown(round_int(px(12)))};
  for (int number = 0; number < std::min(workspace.inspection()->links_size(), kMostLinks); ++number) {
    const Link& link = workspace.inspection()->links(number);
    const Vec to = camera.to_screen(end_of(workspace, link));
    const auto [enters, leaves] = part_within(camera.viewport(), from, to);
    if (!(enters < leaves) || !std::isfinite(to.x + to.y + from.x + from.y)) continue;
    const auto along = [&](double share) { return from + (to - from) * share; };
    const Color color = link.has_npc() ? palette::kNpcLink : palette::kPointLink;
    const double begins = std::clamp(clear / std::max(length(to - from), 1.0), enters, leaves);
    list.AddLine(im(along(begins)), im(along(leaves)), ink(color, 170), px(1));
    if (leaves == 1) list.AddCircle(im(to), px(4), ink(color), link.has_npc() ? 0 : 4, px(1));
    const std::string name = abridged(link.name(), 24);
    const Box box =
        place_name(along(std::lerp(enters, leaves, 0.6)), text_size(name, Face::Small) + Vec{px(10), px(3)}, plates);
    list.AddRectFilled(im(box.corner()), im(box.corner() + box.size()), ink(palette::kVoid, 215), px(4));
    draw_text(box.corner() + Vec{px(5), px(1)}, name, ink(color), Face::Small);
    if (box.contains(pointer)) on_name = &link;
    if (distance_to_segment(pointer, from, to) < px(4)) on_line = &link;
  }
  return on_name != nullptr ? on_name : on_line;
}

void follow_link(Workspace& workspace, const Link& link) {
  if (link.has_npc()) return workspace.go_to(link.npc());
  workspace.following = false;
  workspace.camera.go_to(end_of(workspace, link));
}

}  // namespace npcsim::viewer
