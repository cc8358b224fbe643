// Drawing a machine's figure, and setting breakpoints on it.
#include "ui/machine_panel.hpp"

#include <set>
#include <utility>

#include "ui/breakpoints_panel.hpp"
#include "ui/widgets.hpp"
#include "ui/words.hpp"

namespace npcsim::viewer {
namespace {

constexpr const char* kBreakHint = "\nClick to break here; with Shift, for the selected NPC only.";

// Draws one frame of a figure.
class FigurePainter {
 public:
  FigurePainter(Workspace& workspace, const MachineFigure& figure, Vec origin)
      : workspace_(workspace), figure_(figure), origin_(origin), list_(*ImGui::GetWindowDrawList()) {
    const proto::Inspection* npc = workspace.inspection();
    if (npc == nullptr) return;
    active_states_.assign(npc->states().begin(), npc->states().end());
    // Several regions may have answered one event, and the last transition of each is lit.
    std::set<std::uint32_t> regions;
    for (auto taken = npc->taken().rbegin(); taken != npc->taken().rend(); ++taken) {
      if (taken->tick() != npc->taken().rbegin()->tick()) break;
      const bool is_last = regions.insert(workspace.scene().states(taken->to_state()).region()).second;
      if (is_last && taken->has_transition()) last_taken_.insert(taken->transition());
    }
  }

  void paint() {
    for (std::size_t node = 0; node < figure_.states.size(); ++node) paint_node(node);
    for (const bool lit : {false, true}) {
      for (std::size_t arrow = 0; arrow < figure_.arrow_captions.size(); ++arrow) {
        if (is_lit(figure_.arrow_captions[arrow]) == lit) paint_arrow(arrow, lit);
      }
    }
  }

 private:
  using Captions = std::vector<MachineFigure::Caption>;

  bool is_lit(const Captions& captions) const {
    return std::any_of(captions.begin(), captions.end(),
                       [&](const auto& caption) { return last_taken_.contains(caption.transition); });
  }

  // Makes a part of the figure clickable. A drag that starts on it scrolls instead.
  static bool clickable(const char* kind, std::uint32_t number, Vec corner, Vec size) {
    ImGui::SetCursorScreenPos(im(corner));
    ImGui::PushID(static_cast<int>(number));
    const bool pressed = ImGui::InvisibleButton(kind, im(size + Vec{1, 0}));
    ImGui::PopID();
    return pressed && vec(ImGui::GetMouseDragDelta()) == Vec{};
  }

  void paint_node(std::size_t index) {
    const Diagram::Node& node = figure_.diagram.nodes[index];
    const std::uint32_t number = figure_.states[index];
    const proto::State& state = workspace_.scene().states(number);
    const Look& look = workspace_.look(number);
    const Box box = box_at(origin_ + node.corner, node.size);
    const double line = figure_.line_height;
    const Vec title_room = {box.size().x,
                            figure_.node_captions[index].empty() && !state.has_initial() ? box.size().y : 1.5 * line};
    if (clickable("state", number, box.corner(), title_room))
      toggle_breakpoint(workspace_, state, ImGui::GetIO().KeyShift);
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right))
      toggle_breakpoint_on_leaving(workspace_, state, ImGui::GetIO().KeyShift);
    if (ImGui::IsItemHovered())
      tip(describe(workspace_.scene(), state) + kBreakHint + " Right-click to break on leaving it.");

    const bool active = std::ranges::any_of(
        active_states_, [&](std::uint32_t innermost) { return is_within(workspace_.scene(), innermost, number); });
    const bool frame = index == 0 && state.has_initial();
    if (state.has_initial() && state.has_parent() && workspace_.scene().states(state.parent()).parallel()) {
      paint_region(box, active, ImGui::IsItemHovered());
    } else {
      paint_box(box, frame ? palette::kFaint : look.color, !state.has_initial(), active && !frame,
                ImGui::IsItemHovered());
    }
    Vec pen = box.corner() + Vec{line / 2, title_room.y == box.size().y ? (box.height() - line) / 2 : line / 2};
    const std::string count = with_commas(look.population);
    const Vec count_corner = {box.right - line / 2 - text_size(count, figure_.face).x, pen.y};
    if (!state.has_initial()) {
      draw_shape(list_, pen + Vec{line * 0.4, line / 2}, look.shape, ink(look.color));
      pen.x += line * 1.1;
    }
    draw_text(pen, own_name(state), ink(state.has_initial() ? palette::kDim : palette::kText), figure_.face);
    const Vec after_name = pen + Vec{text_size(own_name(state), figure_.face).x + line / 2, 0};
    draw_text(state.has_initial() ? after_name : count_corner, count,
              ink(look.population > 0 ? palette::kText : palette::kFaint), figure_.face);
    if (state.parallel()) {
      draw_text(after_name + Vec{text_size(count, figure_.face).x + line / 2, 0}, "parallel", ink(palette::kFaint),
                figure_.face);
    }
    paint_captions(figure_.node_captions[index], box.corner() + Vec{line / 2, 1.6 * line});
    if (breaks_on(workspace_, state)) draw_breakpoint_dot(box.corner() + Vec{px(1), px(1)});
  }

  void paint_box(const Box& box, Color color, bool innermost, bool active, bool hovered) {
    const unsigned tint = (innermost ? (active ? 80 : 30) : 9) + (hovered ? 16 : 0);
    const ImU32 edge = active ? ink(palette::kLit, innermost ? kOpaque : 110) : ink(color, innermost ? 130 : 60);
    const ImVec2 end = im(box.corner() + box.size());
    list_.AddRectFilled(im(box.corner()), end, ink(blend(palette::kPanel, color, tint)), px(7));
    list_.AddRect(im(box.corner()), end, edge, px(7), 0, px(active && innermost ? 2 : 1));
  }

  // Dashed, as statecharts draw the borders between regions.
  void paint_region(const Box& box, bool active, bool hovered) {
    const ImU32 edge = active ? ink(palette::kLit, 130) : ink(palette::kDim, 130);
    const int dash = round_int(px(5));
    const int thickness = round_int(px(1));
    const auto fill = [&](const Box& part, ImU32 color) {
      list_.AddRectFilled(im(part.corner()), im(part.corner() + part.size()), color);
    };
    if (hovered) fill(box, ink(palette::kWhite, 10));
    for (int x = box.left; x < box.right; x += 2 * dash) {
      for (const int y : {box.top, box.bottom - thickness}) fill(Box{x, y, x + dash, y + thickness}.cut_to(box), edge);
    }
    for (int y = box.top; y < box.bottom; y += 2 * dash) {
      for (const int x : {box.left, box.right - thickness}) fill(Box{x, y, x + thickness, y + dash}.cut_to(box), edge);
    }
  }

  void paint_captions(const Captions& captions, Vec corner) {
    for (const auto& [transition, text] : captions) {
      if (clickable("transition", transition, corner, {text_size(text, figure_.face).x, figure_.line_height})) {
        toggle_breakpoint(workspace_, transition, ImGui::GetIO().KeyShift);
      }
      if (ImGui::IsItemHovered())
        tip(describe(workspace_.scene(), workspace_.scene().transitions(transition)) + kBreakHint);
      const Color color = last_taken_.contains(transition) ? palette::kLit
                          : ImGui::IsItemHovered()         ? palette::kText
                                                           : palette::kDim;
      draw_text(corner, text, ink(color), figure_.face);
      if (breaks_on(workspace_, transition)) draw_breakpoint_dot(corner + Vec{-px(6), figure_.line_height / 2});
      corner.y += figure_.line_height;
    }
  }

  // A level line is sharp if it runs through the middle of its pixels.
  Vec on_screen(Vec point) const { return {origin_.x + point.x, std::floor(origin_.y + point.y) + 0.5}; }

  void paint_arrow(std::size_t index, bool lit) {
    const Diagram::Arrow& arrow = figure_.diagram.arrows[index];
    const ImU32 color = ink(lit ? palette::kLit : blend(palette::kFaint, palette::kDim, 100));
    const Vec head = on_screen(arrow.path.back());
    const double head_length = arrow.path.back().x > arrow.path.front().x ? px(6) : -px(6);
    Vec from = on_screen(arrow.path.front());
    list_.PathLineTo(im(from));
    for (const Vec point : arrow.path) {
      Vec to = on_screen(point);
      if (std::abs(to.x - head.x) < std::abs(head_length)) to.x = head.x - head_length;
      if (length(to - from) < 1) continue;
      const double middle = (from.x + to.x) / 2;
      list_.PathBezierCubicCurveTo(im({middle, from.y}), im({middle, to.y}), im(to), from.y == to.y ? 1 : 10);
      from = to;
    }
    list_.PathStroke(color, 0, static_cast<float>(ui_scale() * (lit ? 1.8 : 1)));
    const Vec wing = {0, head_length * 0.55};
    const Vec base = head - Vec{head_length, 0};
    list_.AddTriangleFilled(im(head), im(base + wing), im(base - wing), color);
    paint_captions(figure_.arrow_captions[index], origin_ + arrow.label_corner);
  }

  Workspace& workspace_;
  const MachineFigure& figure_;
  Vec origin_;
  ImDrawList& list_;
  std::vector<std::uint32_t> active_states_;
  std::set<std::uint32_t> last_taken_;
};

}  // namespace

void MachinePanel::show_choice(Workspace& workspace) {
  constexpr int kMostButtons = 6;
  const proto::Scene& scene = workspace.scene();
  if (!workspace.selected) shown_npc_.reset();
  if (const proto::Inspection* npc = workspace.inspection();
      npc != nullptr && std::exchange(shown_npc_, npc->npc()) != npc->npc()) {
    machine_ = scene.states(npc->state()).machine();
  }
  if (std::cmp_greater_equal(machine_, scene.machines_size())) machine_ = 0;
  const auto offer = [&](std::uint32_t machine) {
    const bool shown = workspace.drawer == Drawer::Machine && machine == machine_;
    if (!button(scene.machines(machine).name(), shown)) return false;
    machine_ = machine;
    workspace.drawer = shown ? Drawer::Closed : Drawer::Machine;
    return true;
  };
  for (int machine = 0; machine < std::min(scene.machines_size(), kMostButtons); ++machine) {
    offer(machine);
    tip("Show or hide this machine's diagram (M)");
    ImGui::SameLine(0, px(2));
  }
  if (scene.machines_size() <= kMostButtons) return;
  if (button("More…")) ImGui::OpenPopup("machines");
  ImGui::SameLine(0, px(2));
  if (!ImGui::BeginPopup("machines")) return;
  for (int machine = kMostButtons; machine < scene.machines_size(); ++machine) {
    if (offer(machine)) ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

void MachinePanel::show(Workspace& workspace) {
  if (workspace.scene().machines().empty()) return;
  const Vec margin = vec(ImGui::GetStyle().WindowPadding);
  const Vec room = vec(ImGui::GetWindowSize()) - margin * 2;
  prepare(workspace, room);
  const Vec size = figure_.diagram.nodes.front().size;
  const Vec corner = vec(ImGui::GetCursorScreenPos());
  const Vec spare = {std::max(room.x - size.x, 0.0), std::max(room.y - size.y, 0.0)};
  ImGui::Dummy(im(size));
  FigurePainter(workspace, figure_, corner + spare * 0.5).paint();
  if (figure_.partial) {
    draw_text(vec(ImGui::GetWindowPos()) + margin, "A large machine: only what is next to the active state is shown.",
              ink(palette::kFaint), Face::Tiny);
  }
  keep_active_state_in_sight(workspace, room);
  if (ImGui::IsWindowFocused() && ImGui::IsMouseDragging(ImGuiMouseButton_Left) &&
      box_at(vec(ImGui::GetWindowPos()), room).contains(vec(ImGui::GetIO().MouseClickedPos[0]))) {
    ImGui::SetScrollX(ImGui::GetScrollX() - ImGui::GetIO().MouseDelta.x);
    ImGui::SetScrollY(ImGui::GetScrollY() - ImGui::GetIO().MouseDelta.y);
  }
}

// Uses the largest text with which the figure fits, or else the layout that needs least scrolling.
void MachinePanel::prepare(const Workspace& workspace, Vec room) {
  const proto::Scene& scene = workspace.scene();
  const std::uint32_t root = scene.machines(machine_).root();
  const proto::Inspection* npc = workspace.inspection();
  std::vector<std::uint32_t> focus = {scene.states(root).has_initial() ? scene.states(root).initial() : root};
  if (figure_.partial && npc != nullptr && scene.states(npc->state()).machine() == machine_) {
    focus.assign(npc->states().begin(), npc->states().end());
  }
  const Recipe recipe = {workspace.stage.scene_version(), focus, with_commas(workspace.look(root).population).size(),
                         room, ui_scale()};
  if (std::exchange(recipe_, recipe) == recipe) return;
  shown_states_.clear();
  const auto overflow_of = [&](const MachineFigure& figure) {
    const Vec size = figure.diagram.nodes.front().size;
    return std::max(size.x / room.x, 1.0) * std::max(size.y / room.y, 1.0);
  };
  for (const Face face : {Face::Body, Face::Small, Face::Tiny}) {
    const std::string widest_count(recipe.count_digits, '0');
    figure_ = make_figure(scene, focus, face, 1, widest_count);
    const bool has_regions = std::ranges::any_of(figure_.diagram.nodes, [](const auto& node) { return node.rows > 0; });
    for (const int rows : {2, 4}) {
      if (!has_regions || overflow_of(figure_) <= 1) break;
      MachineFigure stacked = make_figure(scene, focus, face, rows, widest_count);
      if (overflow_of(stacked) < overflow_of(figure_)) figure_ = std::move(stacked);
    }
    if (overflow_of(figure_) <= 1) return;
  }
}

// Of several regions, it follows the first that has changed.
void MachinePanel::keep_active_state_in_sight(const Workspace& workspace, Vec room) {
  const proto::Inspection* npc = workspace.inspection();
  if (npc == nullptr) return;
  const std::vector<std::uint32_t> before = std::exchange(shown_states_, {npc->states().begin(), npc->states().end()});
  const auto entered =
      std::ranges::find_if(shown_states_, [&](std::uint32_t state) { return std::ranges::count(before, state) == 0; });
  if (entered == shown_states_.end()) return;
  const auto found = std::find(figure_.states.begin(), figure_.states.end(), *entered);
  if (found == figure_.states.end()) return;
  const Diagram::Node& node = figure_.diagram.nodes[found - figure_.states.begin()];
  const Box seen = box_at({ImGui::GetScrollX(), ImGui::GetScrollY()}, room);
  if (seen.contains(node.corner) && seen.contains(node.corner + node.size)) return;
  const ImVec2 scroll = im(node.corner + (node.size - room) * 0.5);
  ImGui::SetScrollX(scroll.x);
  ImGui::SetScrollY(scroll.y);
}

}  // namespace npcsim::viewer
