// Drawing the overlays. Each bounds its own work, whatever the server sends.
#include "ui/overlays.hpp"

#include <fmt/core.h>

#include <set>

#include "draw/markers.hpp"
#include "ui/places.hpp"
#include "ui/widgets.hpp"
#include "ui/words.hpp"

namespace npcsim::viewer {
namespace {

// Text on a dark plate, centred above `foot`, unless it would cover one of the `plates` drawn before.
void draw_tag(Vec foot, std::string_view text, Color color, unsigned alpha, std::vector<Box>& plates) {
  const Vec size = text_size(text, Face::Small) + Vec{px(10), px(3)};
  const Box box = box_at(foot - Vec{size.x / 2, size.y}, size);
  if (std::any_of(plates.begin(), plates.end(), [&](const Box& plate) { return !plate.cut_to(box).empty(); })) return;
  plates.push_back(box);
  ImGui::GetWindowDrawList()->AddRectFilled(im(box.corner()), im(box.corner() + box.size()),
                                            ink(palette::kVoid, alpha * 4 / 5), px(4));
  draw_text(box.corner() + Vec{px(5), px(1)}, text, ink(color, alpha), Face::Small);
}

void draw_selected_route(const Camera& camera, Vec from, const proto::Inspection& npc) {
  constexpr int kMostLegs = 500;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (int leg = 0; leg < std::min(npc.route_size(), kMostLegs); ++leg) {
    const Vec to = camera.to_screen(Vec{npc.route(leg).x(), npc.route(leg).y()});
    list.AddLine(im(from), im(to), ink(palette::kWhite, 140), static_cast<float>(1.5 * ui_scale()));
    list.AddCircleFilled(im(to), px(leg + 1 == npc.route_size() ? 4 : 2), ink(palette::kWhite, 210));
    from = to;
  }
}

// Each NPC's latest, below it.
void draw_emitted(const Workspace& workspace, double radius, std::vector<Box>& plates) {
  const Stage& stage = workspace.stage;
  std::set<std::uint32_t> tagged;
  for (auto emitted = stage.emitted().rbegin(); emitted != stage.emitted().rend(); ++emitted) {
    const std::optional<Vec> place = stage.crowd().place_of(emitted->npc());
    const proto::Dot* dot = workspace.session.picture().find(emitted->npc());
    if (!place || dot == nullptr || workspace.look(dot->state).hidden || !tagged.insert(dot->id).second) continue;
    const double age = stage.age_of(emitted->tick());
    const std::string value = emitted->value() == 0 ? "" : fmt::format(" {:g}", emitted->value());
    draw_tag(workspace.camera.to_screen(*place) + Vec{0, radius * 1.6 + px(24)},
             "“" + abridged(emitted->name(), 32) + value + "”", palette::kText,
             static_cast<unsigned>(kOpaque * (1 - age * age)), plates);
  }
}

}  // namespace

void draw_held_cells(Canvas& canvas, const Workspace& workspace) {
  const proto::Picture& picture = workspace.session.picture();
  const Box cells = workspace.camera.cells_in_view().cut_to(workspace.stage.terrain().bounds());
  if (cells.empty() || workspace.camera.zoom() < 1) return;
  const auto end = picture.changed_ground().lower_bound(cells.bottom * picture.width());
  for (auto cell = picture.changed_ground().lower_bound(cells.top * picture.width()); cell != end; ++cell) {
    if (cell->second != proto::Ground::Held) continue;
    const auto index = static_cast<int>(cell->first);
    canvas.fill(workspace.camera.to_screen(cell_box(index % picture.width(), index / picture.width())), palette::kHeld);
  }
}

void draw_sight(Canvas& canvas, const Workspace& workspace) {
  if (!workspace.overlays.sight || workspace.inspection() == nullptr) return;
  const proto::Bitmap& sight = workspace.inspection()->sight();
  const Box cells = box_of(sight.area()).cut_to(workspace.camera.cells_in_view());
  for (int y = cells.top; y < cells.bottom; ++y) {
    for (int x = cells.left; x < cells.right; ++x) {
      if (!bit_at(sight, x, y) || (!workspace.terrain_at(x, y).walk() && !workspace.terrain_at(x, y).see())) continue;
      canvas.fill(workspace.camera.to_screen(cell_box(x, y)), palette::kLamplight, 24);
    }
  }
}

void draw_routes(Canvas& canvas, const Workspace& workspace) {
  if (!workspace.overlays.routes) return;
  const Camera& camera = workspace.camera;
  for (const proto::Route& route : workspace.session.snapshot().routes()) {
    const proto::Dot* dot = workspace.session.picture().find(route.npc());
    const Look look = dot != nullptr ? workspace.look(dot->state) : Look{palette::kDim};
    if (look.hidden || route.points().empty()) continue;
    Vec from =
        camera.to_screen(workspace.stage.crowd().place_of(route.npc()).value_or(Vec{route.points(0), route.points(1)}));
    for (int point = 2; point < route.points_size(); point += 2) {
      const Vec to = camera.to_screen(Vec{route.points(point), route.points(point + 1)});
      canvas.line(from, to, look.color, 150);
      from = to;
    }
    canvas.fill(cell_box(floor_int(from.x), floor_int(from.y)).grown(round_int(px(1))), look.color, 200);
  }
}

// Each NPC shows its latest transition as a spreading ring. Among a few, it also shows the cause and its sender.
void draw_recent_transitions(const Workspace& workspace, double radius) {
  constexpr std::size_t kMostNpcsWithCauses = 400;
  constexpr std::size_t kMostRings = 80;
  if (!workspace.overlays.events) return;
  const Stage& stage = workspace.stage;
  const bool with_causes = stage.crowd().members().size() <= kMostNpcsWithCauses;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  std::set<std::uint32_t> ringed;
  std::set<std::uint32_t> tagged;
  std::vector<Box> plates;
  for (auto taken = stage.recent().rbegin(); taken != stage.recent().rend() && ringed.size() < kMostRings; ++taken) {
    const std::optional<Vec> place = stage.crowd().place_of(taken->npc());
    const Look& look = workspace.look(taken->to_state());
    if (!place || look.hidden) continue;
    const Vec pixel = workspace.camera.to_screen(*place);
    const double age = stage.age_of(taken->tick());
    const auto alpha = static_cast<unsigned>(kOpaque * (1 - age * age));
    if (ringed.insert(taken->npc()).second) {
      list.AddCircle(im(pixel), static_cast<float>(radius * (1.6 + 1.2 * age) + px(1)), ink(look.color, alpha / 2), 0,
                     px(1));
    }
    const bool by_event = taken->cause() != "next" && taken->cause() != "after";
    if (!with_causes || !by_event || !tagged.insert(taken->npc()).second) continue;
    if (const auto sender = taken->has_sender() ? stage.crowd().place_of(taken->sender()) : std::nullopt) {
      list.AddLine(im(workspace.camera.to_screen(*sender)), im(pixel), ink(look.color, alpha / 2), px(1));
    }
    draw_tag(pixel - Vec{0, radius * 1.6 + px(7)}, abridged(taken->cause(), 32), blend(look.color, palette::kWhite, 70),
             alpha, plates);
  }
  if (with_causes) draw_emitted(workspace, radius, plates);
}

void draw_selection(const Workspace& workspace, double radius) {
  const std::optional<Vec> place = workspace.selected_place();
  if (!place) return;
  const Vec pixel = workspace.camera.to_screen(*place);
  if (workspace.inspection() != nullptr) draw_selected_route(workspace.camera, pixel, *workspace.inspection());
  const Color color = workspace.playing() ? palette::kGood : palette::kWhite;
  const Crowd::Member* member = workspace.stage.crowd().find(*workspace.selected);
  const double size = member != nullptr ? drawn_radius(*member, workspace.camera, radius * 1.4) : radius * 1.4;
  ImGui::GetWindowDrawList()->AddCircle(im(pixel), static_cast<float>(size) + px(4), ink(color), 0, px(2));
}

}  // namespace npcsim::viewer
