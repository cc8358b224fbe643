// Too many rings or labels would bury the map, so then only the selected NPC has one.
#include "ui/badges.hpp"

#include "draw/figures.hpp"
#include "ui/widgets.hpp"
#include "ui/words.hpp"

namespace npcsim::viewer {
namespace {

constexpr int kMostShownRings = 100;
constexpr int kMostLabels = 400;
constexpr int kMostRegionsDrawn = 4;

template <class Has>
bool more_than(std::ptrdiff_t most, const Workspace& workspace, const Has& has) {
  const auto& all = workspace.session.snapshot().shown();
  return std::count_if(all.begin(), all.end(), has) > most;
}

// Calls `draw(shown, member, pixel)` for each NPC that is not hidden.
template <class Draw>
void for_each_shown(const Workspace& workspace, bool only_selected, const Draw& draw) {
  const Crowd& crowd = workspace.stage.crowd();
  for (const proto::Shown& shown : workspace.session.snapshot().shown()) {
    if (only_selected && shown.npc() != workspace.selected) continue;
    const Crowd::Member* member = crowd.find(shown.npc());
    if (member == nullptr || workspace.look(member->state).hidden) continue;
    draw(shown, *member, workspace.camera.to_screen(crowd.place(*member)));
  }
}

// For the ring round the selected NPC.
double room_for_selection(const Workspace& workspace, const Crowd::Member& member, double radius) {
  if (member.id != workspace.selected) return 0;
  return drawn_radius(member, workspace.camera, radius * 1.4) - drawn_radius(member, workspace.camera, radius) + px(4);
}

// In the state's colour, since a full bar may be good or bad: health, or hunger.
void draw_bar(Canvas& canvas, Vec pixel, double radius, double share, Color color) {
  share = share > 0 ? std::min(share, 1.0) : 0;
  const Vec size = {std::round(std::clamp<double>(2.6 * radius, px(8), px(48))), px(radius < px(5) ? 2 : 3)};
  const Box whole = box_at(pixel - Vec{size.x / 2, radius + px(3) + size.y}, size);
  const int filled = share > 0 ? std::max(1, floor_int(share * whole.width())) : 0;
  canvas.fill(whole.grown(1), palette::kVoid, 200);
  canvas.fill(whole, palette::kWall);
  canvas.fill({whole.left, whole.top, whole.left + filled, whole.bottom}, blend(color, palette::kWhite, 64));
}

}  // namespace

void draw_shown_rings(Canvas& canvas, const Workspace& workspace) {
  const bool too_many =
      more_than(kMostShownRings, workspace, [](const proto::Shown& shown) { return shown.ring() > 0; });
  for_each_shown(workspace, too_many, [&](const proto::Shown& shown, const Crowd::Member& member, Vec pixel) {
    draw_ring(canvas, pixel, shown.ring() * workspace.camera.zoom(), workspace.look(member.state).color,
              shown.npc() == workspace.selected ? 230 : 90);
  });
}

void draw_bars_and_regions(Canvas& canvas, const Workspace& workspace, Markers& markers, double radius) {
  for_each_shown(workspace, false, [&](const proto::Shown& shown, const Crowd::Member& member, Vec pixel) {
    const double size = drawn_radius(member, workspace.camera, radius);
    if (size < px(3) && shown.npc() != workspace.selected) return;
    if (shown.has_bar()) {
      draw_bar(canvas, pixel - Vec{0, room_for_selection(workspace, member, radius)}, size, shown.bar(),
               workspace.look(member.state).color);
    }
    const double small = std::round(std::clamp<double>(size * 0.4, px(2), px(6)) * 2) / 2;
    for (int region = 0; region < std::min(shown.other_states_size(), kMostRegionsDrawn); ++region) {
      const Look& look = workspace.look(shown.other_states(region));
      const Vec place = pixel + Vec{size * 0.9 + region * 2.4 * small, size * 0.9};
      if (!look.hidden) markers.stamp(canvas, place, look, small);
    }
  });
}

void draw_shown_labels(const Workspace& workspace, double radius) {
  std::vector<Box> plates;
  const bool too_many =
      more_than(kMostLabels, workspace, [](const proto::Shown& shown) { return !shown.label().empty(); });
  for_each_shown(workspace, too_many, [&](const proto::Shown& shown, const Crowd::Member& member, Vec pixel) {
    if (shown.label().empty() || !workspace.camera.viewport().contains(pixel)) return;
    if (shown.npc() == workspace.selected) plates.clear();
    const std::string text = abridged(shown.label(), 24);
    const Vec size = text_size(text, Face::Tiny);
    const double below =
        drawn_radius(member, workspace.camera, radius * 1.3) + room_for_selection(workspace, member, radius) + px(2);
    const Box box = box_at(pixel + Vec{-size.x / 2, below}, size);
    if (std::any_of(plates.begin(), plates.end(), [&](const Box& plate) { return !plate.cut_to(box).empty(); })) return;
    plates.push_back(box.grown(round_int(px(2))));
    ImGui::GetWindowDrawList()->AddRectFilled(im(box.corner() - Vec{px(2), 0}), im(box.corner() + size + Vec{px(2), 0}),
                                              ink(palette::kVoid, 170));
    draw_text(box.corner(), text, ink(palette::kText), Face::Tiny);
  });
}

}  // namespace npcsim::viewer
