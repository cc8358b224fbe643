// Where each panel goes, and the order of a frame.
#include "ui/screen.hpp"

#include <fmt/core.h>

#include "draw/imgui_versions.hpp"
#include "draw/ui_raster.hpp"
#include "ui/breakpoints_panel.hpp"
#include "ui/director.hpp"
#include "ui/feed.hpp"
#include "ui/inspector_panel.hpp"
#include "ui/keys.hpp"
#include "ui/machine_panel.hpp"
#include "ui/minimap.hpp"
#include "ui/panels.hpp"
#include "ui/timeline_panel.hpp"
#include "ui/top_bar.hpp"
#include "ui/why_not_panel.hpp"
#include "ui/widgets.hpp"
#include "ui/words.hpp"
#include "ui/world_panel.hpp"

namespace npcsim::viewer {
namespace {

constexpr ImGuiWindowFlags kNoScrolling = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

// An empty box is a panel that is not shown.
struct Layout {
  Box top, timeline, inspector, why_not, breakpoints, drawer, drawer_tabs, legend, world;
};

// Each of these cuts a strip from one side of `rest`, and leaves a line between the two.
Box cut_top(Box& rest, double pixels) {
  const Box strip = {rest.left, rest.top, rest.right, rest.top + round_int(pixels)};
  rest.top = strip.bottom + 1;
  return strip;
}

Box cut_bottom(Box& rest, double pixels) {
  const Box strip = {rest.left, rest.bottom - round_int(pixels), rest.right, rest.bottom};
  rest.bottom = strip.top - 1;
  return strip;
}

Box cut_left(Box& rest, double pixels) {
  const Box strip = {rest.left, rest.top, rest.left + round_int(pixels), rest.bottom};
  rest.left = strip.right + 1;
  return strip;
}

Box cut_right(Box& rest, double pixels) {
  const Box strip = {rest.right - round_int(pixels), rest.top, rest.right, rest.bottom};
  rest.right = strip.left - 1;
  return strip;
}

Layout arrange_panels(const Box& whole, const Workspace& workspace, double drawer_points, double inspector_pixels,
                      double why_not_pixels) {
  const auto at_most = [](double points, int room, double share) { return std::min<double>(px(points), room * share); };
  Layout layout;
  Box rest = whole;
  layout.top = cut_top(rest, px(44));
  if (workspace.session.picture().has_scene() && workspace.panels_shown) {
    layout.timeline = cut_bottom(rest, at_most(92, rest.height(), 0.3));
    Box right = cut_right(rest, at_most(300, whole.width(), 0.27));
    const int rows = std::max(workspace.session.status().breakpoints_size(), 1);
    const double breakpoints_pixels = at_most(94 + 19.0 * rows, right.height(), 0.35);
    const bool crowded = workspace.inspection() != nullptr && workspace.inspection()->variables_size() > kManyVariables;
    if (!crowded) layout.breakpoints = cut_bottom(right, breakpoints_pixels);
    if (workspace.inspection() != nullptr) {
      const double spare = right.height() - std::max<double>(inspector_pixels, px(300)) - 1;
      const double wanted = std::min(why_not_pixels, right.height() * 0.3);
      layout.why_not = cut_bottom(right, std::max({spare, wanted, at_most(100, right.height(), 0.22)}));
    }
    layout.inspector = right;
    if (workspace.drawer != Drawer::Closed) {
      layout.drawer = cut_bottom(rest, at_most(drawer_points, rest.height(), 0.7));
      ++rest.bottom;  // no line below the tabs
    }
    layout.drawer_tabs = cut_bottom(rest, px(34));
    layout.legend = cut_left(rest, at_most(250, whole.width(), 0.22));
    if (crowded)
      layout.breakpoints =
          cut_bottom(layout.legend, std::min(breakpoints_pixels + px(16), layout.legend.height() * 0.5));
  }
  layout.world = rest;
  return layout;
}

}  // namespace

class Screen::Parts {
 public:
  explicit Parts(const Opening& opening)
      : workspace({opening.address, opening.token, opening.read_only}), director_(opening) {
    workspace.overlays = opening.overlays;
    workspace.panels_shown = opening.panels;
  }

  const Canvas& draw(int width, int height, double scale);

  Workspace workspace;
  int complete_frames = 0;

 private:
  void show_panels(const Layout& layout);
  void show_drawer_tabs();
  void paint(const Layout& layout);

  Canvas canvas_;
  double scale_ = 0;
  double drawn_seconds_ = 0;
  std::optional<double> drawer_points_;  // once the user has dragged it
  Director director_;
  Feed feed_;
  Keys keys_;
  TopBar top_bar_;
  WorldPanel world_;
  Minimap minimap_;
  MachinePanel machine_;
  InspectorPanel inspector_;
  WhyNotPanel why_not_;
  BreakpointsPanel breakpoints_;
  TimelinePanel timeline_;
};

const Canvas& Screen::Parts::draw(int width, int height, double scale) {
  constexpr double kLongestGlideStepSeconds = 0.05;
  if (std::exchange(scale_, scale) != scale) apply_theme(scale);
  canvas_.resize(width, height);
  const double elapsed = std::max(workspace.now_seconds - std::exchange(drawn_seconds_, workspace.now_seconds), 1e-4);
  ImGui::GetIO().DisplaySize = im(canvas_.bounds().size());
  ImGui::GetIO().DeltaTime = static_cast<float>(elapsed);
  ImGui::NewFrame();

  keys_.obey(workspace);
  const bool lacks_brush = workspace.tool == Tool::Terrain && !workspace.session.picture().has_terrain();
  if (!workspace.session.may_control() || lacks_brush) workspace.tool = Tool::Select;
  const Layout layout = arrange_panels(canvas_.bounds(), workspace, drawer_points_.value_or(0.24 * height / scale),
                                       inspector_.height(), why_not_.height());
  workspace.camera.frame(layout.world, workspace.stage.terrain().bounds());
  workspace.stage.advance(workspace.now_seconds);
  director_.direct(workspace, std::min(elapsed, kLongestGlideStepSeconds));
  feed_.update(workspace);
  show_panels(layout);
  if (!ImGui::IsAnyMouseDown()) workspace.controls.show_changes();
  workspace.controls.skip_outdated_seek();
  workspace.session.flush();

  ImGui::Render();
  paint(layout);
  const Session& session = workspace.session;
  const bool complete = feed_.up_to_date() && session.idle() && session.picture().has_snapshot();
  complete_frames = complete ? complete_frames + 1 : 0;
  return canvas_;
}

void Screen::Parts::show_panels(const Layout& layout) {
  panel("top", layout.top, kNoScrolling, [&] { top_bar_.show(workspace); });
  panel("world", layout.world, kNoScrolling | ImGuiWindowFlags_NoBackground, [&] { world_.show(workspace); });
  panel("legend", layout.legend, 0, [&] {
    legend_panel(workspace);
    terrain_panel(workspace);
    values_panel(workspace);
  });
  panel("tabs", layout.drawer_tabs, kNoScrolling, [&] {
    show_drawer_tabs();
    if (ImGui::IsItemActive() && !ImGui::IsItemActivated() && !layout.drawer.empty()) {
      drawer_points_ = std::max((layout.drawer.height() - ImGui::GetIO().MouseDelta.y) / scale_, 60.0);
    }
  });
  if (workspace.drawer == Drawer::Log) {
    panel("log", layout.drawer, 0, [&] { log_panel(workspace); });
  } else if (workspace.drawer == Drawer::Plots) {
    panel("plots", layout.drawer, 0, [&] { plots_panel(workspace); });
  } else {
    panel("machine", layout.drawer, ImGuiWindowFlags_HorizontalScrollbar, [&] { machine_.show(workspace); });
  }
  panel("inspector", layout.inspector, 0, [&] { inspector_.show(workspace); });
  panel("why not", layout.why_not, 0, [&] { why_not_.show(workspace); });
  panel("breakpoints", layout.breakpoints, 0, [&] { breakpoints_.show(workspace); });
  panel("timeline", layout.timeline, kNoScrolling, [&] { timeline_.show(workspace); });
  minimap_.show(workspace);
  banners(workspace, layout.world);
  if (workspace.help_shown) help_overlay(workspace, canvas_.bounds());
}

// The last item is the rest of the row, by which the drawer is dragged taller or shorter.
void Screen::Parts::show_drawer_tabs() {
  ImGui::SetCursorPosY(px(5));
  ImGui::AlignTextToFramePadding();
  label("Machine", palette::kDim);
  ImGui::SameLine(0, px(10));
  ImGui::PushID("machines");
  machine_.show_choice(workspace);
  ImGui::PopID();
  ImGui::SameLine(0, px(16));
  const bool logging = workspace.drawer == Drawer::Log;
  if (button("Log", logging)) workspace.drawer = logging ? Drawer::Closed : Drawer::Log;
  tip("The server's notices and refusals (L)");
  ImGui::SameLine();
  const bool plotting = workspace.drawer == Drawer::Plots;
  if (button("Plots", plotting)) workspace.drawer = plotting ? Drawer::Closed : Drawer::Plots;
  tip("Variables over time (C)");
  ImGui::SameLine();
  ImGui::SetCursorPosY(0);
  ImGui::InvisibleButton("grip", {std::max(ImGui::GetContentRegionAvail().x, 1.0F), ImGui::GetWindowHeight()});
  if (ImGui::IsItemHovered() && workspace.drawer != Drawer::Closed) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
}

void Screen::Parts::paint(const Layout& layout) {
  canvas_.set_clip(canvas_.bounds());
  for (const Box& strip : canvas_.bounds().around(layout.world)) canvas_.fill(strip, palette::kBorder);
  if (!layout.world.empty()) world_.draw(canvas_, workspace);
  draw_ui(canvas_, *ImGui::GetDrawData(), *ImGui::GetIO().Fonts);
}

Screen::Screen(const Opening& opening) : parts_(std::make_unique<Parts>(opening)) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  prepare_context();
}

Screen::~Screen() { ImGui::DestroyContext(); }

bool Screen::receive(double now_seconds) {
  Workspace& workspace = parts_->workspace;
  workspace.now_seconds = now_seconds;
  const bool news = workspace.session.receive(now_seconds);
  workspace.session.flush();
  return news || workspace.camera.moving() || workspace.stage.crowd().moving();
}

const Canvas& Screen::draw(int width, int height, double scale) { return parts_->draw(width, height, scale); }

bool Screen::complete() const {
  constexpr int kFramesToSettle = 3;  // ImGui sizes some things from the frame before
  return parts_->complete_frames >= kFramesToSettle;
}

std::string Screen::problem() const { return parts_->workspace.session.problem(); }

bool Screen::turned_away() const { return parts_->workspace.session.turned_away(); }

std::string Screen::title() const {
  const Workspace& workspace = parts_->workspace;
  const Session& session = workspace.session;
  if (!session.has_scene() || !session.picture().has_snapshot())
    return "waiting for " + to_string(session.address()) + " - npcsim";
  std::string title = printable(abridged(session.scene().name(), 60));
  if (session.status().has_seeking()) {
    title += fmt::format(" - going to tick {}", session.status().seeking().target_tick());
  } else if (session.status().paused()) {
    title += fmt::format(" - paused at tick {}", session.snapshot().tick());
  }
  if (const proto::Inspection* npc = workspace.inspection()) {
    title += fmt::format(" - {}NPC {}", npc->controlled() ? "playing " : "", npc->npc());
  }
  return title + " - npcsim";
}

}  // namespace npcsim::viewer
