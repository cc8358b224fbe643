// Working out the View, and polling.
#include "ui/feed.hpp"

#include <utility>

namespace npcsim::viewer {
namespace {

constexpr double kViewSeconds = 0.1;
constexpr double kPollSeconds = 0.5;
constexpr double kPlotSeconds = 0.2;
constexpr double kSummaryNpcsASecond = 100'000;  // a summary costs the server a hash of the whole world
constexpr float kSnapshotsASecond = 30;
constexpr int kPixelsABin = 2;
constexpr std::uint32_t kMinimapBins = 128;
constexpr std::uint32_t kMostEmitted = 200;
constexpr std::uint32_t kMostNpcsWithShow = 2500;
constexpr std::uint64_t kLookBackTicks = 3000;
constexpr std::uint64_t kLookBackNpcTicks = 2'000'000;

// The area asked for has a margin, and stays while it will do, so that a small move of the camera needs no new View.
Box area_to_watch(const Camera& camera, const Box& map, const Box& watched) {
  const Box seen = camera.cells_in_view();
  const int margin = std::max(seen.width(), seen.height()) / 12 + 2;
  const Box needed = seen.grown(1).cut_to(map);
  const bool covers = needed.cut_to(watched) == needed;
  const bool snug = watched.cut_to(seen.grown(2 * margin)) == watched;
  return covers && snug ? watched : seen.grown(margin).cut_to(map);
}

proto::View view_of(const Workspace& workspace, const Box& area) {
  const Camera& camera = workspace.camera;
  proto::View view;
  view.mutable_area()->set_x(area.left);
  view.mutable_area()->set_y(area.top);
  view.mutable_area()->set_width(std::max(area.width(), 0));
  view.mutable_area()->set_height(std::max(area.height(), 0));
  view.set_rate(kSnapshotsASecond);
  view.set_precision(std::clamp(floor_int(std::log2(camera.zoom())) + 2, 0, 10));  // half a pixel or finer
  view.set_density_bins(
      std::clamp(std::max(camera.viewport().width(), camera.viewport().height()) / kPixelsABin, 16, 400));
  view.set_minimap_bins(kMinimapBins);
  view.set_routes(workspace.overlays.routes);
  view.set_taken(workspace.overlays.events);
  view.set_max_emitted(workspace.overlays.events ? kMostEmitted : 0);
  view.set_shapes(true);
  view.set_leaps(true);
  view.set_max_shown(kMostNpcsWithShow);
  for (const Plot& plot : workspace.plots) {
    proto::Evaluate& asked = *view.add_plots();
    asked.set_expression(plot.expression);
    if (plot.npc) asked.set_npc(*plot.npc);
  }
  if (workspace.selected) {
    view.mutable_inspect()->set_npc(*workspace.selected);
    view.mutable_inspect()->set_sight_radius(workspace.overlays.sight ? workspace.sight_radius : 0);
  }
  return view;
}

// The server's answer is in the order of the view that it had, and the user may have changed the list since.
void take_plots(Workspace& workspace, const proto::View& view, const proto::Chart& chart) {
  for (int number = 0; number < std::min(view.plots_size(), chart.plots_size()); ++number) {
    const proto::Evaluate& asked = view.plots(number);
    const auto npc = asked.has_npc() ? std::optional(asked.npc()) : std::nullopt;
    for (Plot& plot : workspace.plots) {
      if (plot.expression == asked.expression() && plot.npc == npc) plot.samples = chart.plots(number);
    }
  }
}

}  // namespace

bool Feed::Poll::due(std::uint64_t moment, double now_seconds, double interval_seconds) {
  if (asked_about == moment || now_seconds < next_seconds) return false;
  asked_about = moment;
  next_seconds = now_seconds + interval_seconds;
  return true;
}

void Feed::update(Workspace& workspace) {
  const Session& session = workspace.session;
  if (std::exchange(visit_, session.visits()) != session.visits()) last_view_.clear();
  const std::uint64_t scene_version = workspace.stage.scene_version();
  if (std::exchange(scene_version_, scene_version) != scene_version) {
    chart_ = summary_ = {};
    workspace.chart.Clear();  // its states were numbered by the last scene
    ++workspace.chart_version;
  }
  up_to_date_ = false;
  if (!session.has_scene()) return;
  update_view(workspace);
  look_back(workspace);
  poll(workspace);
}

void Feed::update_view(Workspace& workspace) {
  const Box area = area_to_watch(workspace.camera, workspace.stage.terrain().bounds(), area_);
  proto::Request request;
  *request.mutable_view() = view_of(workspace, area);
  std::string view = request.view().SerializeAsString();
  up_to_date_ = view == last_view_;
  if (up_to_date_ || workspace.now_seconds < next_view_seconds_) return;
  area_ = area;
  last_view_ = std::move(view);
  next_view_seconds_ = workspace.now_seconds + kViewSeconds;
  request.set_with_snapshot(true);
  const proto::View asked = request.view();
  workspace.session.ask_latest(std::move(request), [this, asked](const proto::Reply&) {
    accepted_view_ = asked;
    if (!asked.plots().empty()) chart_.asked_about.reset();
  });
}

void Feed::look_back(Workspace& workspace) {
  if (!workspace.look_back_wanted) return;
  if (!up_to_date_ || !workspace.session.idle() || !workspace.session.picture().has_snapshot()) {
    up_to_date_ = false;
    return;
  }
  workspace.look_back_wanted = false;
  if (!workspace.may_look_back()) return;
  const std::uint64_t affordable = kLookBackNpcTicks / (workspace.stage.cast().npcs() + 1) + 1;
  workspace.controls.look_back(static_cast<std::uint32_t>(std::min(kLookBackTicks, affordable)));
  chart_.asked_about.reset();
}

void Feed::poll(Workspace& workspace) {
  Session& session = workspace.session;
  if (!session.picture().has_snapshot()) return;
  const std::uint64_t last_tick = session.snapshot().last_tick();
  const std::uint64_t moment = last_tick << 32 | session.snapshot().tick();
  const bool plotting = !workspace.plots.empty();
  if (session.status().paused()) chart_.next_seconds = std::min(chart_.next_seconds, workspace.now_seconds);
  // During a seek, an answer would be about a tick on the way.
  if (session.awaits(proto::Request::kSeek) || session.status().has_seeking()) return;
  if (chart_.due(plotting ? moment : last_tick, workspace.now_seconds, plotting ? kPlotSeconds : kPollSeconds)) {
    proto::Request request;
    request.mutable_get_chart();
    session.ask_latest(std::move(request), [this, &workspace](const proto::Reply& reply) {
      workspace.session.picture().check(reply.chart());
      take_plots(workspace, accepted_view_, reply.chart());
      workspace.chart = reply.chart();
      ++workspace.chart_version;
    });
  }
  const double interval =
      std::max(kPollSeconds, static_cast<double>(workspace.stage.cast().npcs()) / kSummaryNpcsASecond);
  if (session.status().paused()) summary_.next_seconds = std::min(summary_.next_seconds, workspace.now_seconds);
  if (summary_.due(moment, workspace.now_seconds, interval)) {
    proto::Request request;
    request.mutable_get_summary();
    session.ask_latest(std::move(request),
                       [&workspace](const proto::Reply& reply) { workspace.summary = reply.summary(); });
  }
}

}  // namespace npcsim::viewer
