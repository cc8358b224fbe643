// Plots: variables and expressions over time, one above the other, on one span of ticks.
#include <fmt/core.h>

#include "ui/chart.hpp"
#include "ui/panels.hpp"
#include "ui/widgets.hpp"
#include "ui/words.hpp"

namespace npcsim::viewer {
namespace {

using Samples = proto::Chart::Plot;

std::string plotted_text(const Samples& samples, double value) {
  if (!std::isfinite(value)) return "no value";
  if (value >= 0 && value < samples.names_size()) return abridged(samples.names(floor_int(value)), 24);
  return fmt::format("{:.6g}", value);
}

// The present tick, and all that have a sample.
TimeAxis span_of_plots(const Workspace& workspace) {
  TimeAxis axis = {{}, workspace.session.snapshot().tick(), workspace.session.snapshot().tick()};
  for (const Plot& plot : workspace.plots) {
    if (!plot.samples || plot.samples->ticks().empty()) continue;
    axis.first_tick = std::min(axis.first_tick, plot.samples->ticks(0));
    axis.last_tick = std::max(axis.last_tick, *plot.samples->ticks().rbegin());
  }
  return axis;
}

// As steps, since a variable keeps its value until it changes. Ticks that a seek passed over are a gap.
void draw_curve(const Samples& samples, const TimeAxis& axis) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  std::uint32_t interval = UINT32_MAX;
  for (int at = 0; at < samples.values_size(); ++at) {
    low = std::fmin(low, samples.values(at));
    high = std::fmax(high, samples.values(at));
    if (at > 0) interval = std::min(interval, samples.ticks(at) - samples.ticks(at - 1));
  }
  if (!std::isfinite(high - low)) return;
  const auto y_of = [&](double value) {
    const double share = high > low ? (value - low) / (high - low) : 0.5;
    return std::round(std::lerp(axis.box.bottom - px(5.0), axis.box.top + px(4.0), static_cast<float>(share)));
  };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto stroke = [&](Vec from, Vec to) {
    list.AddRectFilled(im({from.x, std::min(from.y, to.y)}), im({to.x + px(1), std::max(from.y, to.y) + px(1)}),
                       ink(palette::kAccent));
  };
  for (int at = 0; at < samples.values_size(); ++at) {
    if (!std::isfinite(samples.values(at))) continue;
    const Vec point = {std::round(axis.x_of(samples.ticks(at))), y_of(samples.values(at))};
    const bool goes_on = at + 1 < samples.values_size() && samples.ticks(at + 1) - samples.ticks(at) == interval;
    const Vec corner = goes_on ? Vec{std::round(axis.x_of(samples.ticks(at + 1))), point.y} : point;
    stroke(point, corner);
    if (goes_on && std::isfinite(samples.values(at + 1))) stroke(corner, {corner.x, y_of(samples.values(at + 1))});
  }
  const double left = axis.box.right + px(6);
  draw_text({left, y_of(high) - px(4)}, plotted_text(samples, high), ink(palette::kDim), Face::Tiny);
  if (high > low) draw_text({left, y_of(low) - px(8)}, plotted_text(samples, low), ink(palette::kDim), Face::Tiny);
}

void point_at_curve(Workspace& workspace, const Samples& samples, const TimeAxis& axis) {
  ImGui::SetCursorScreenPos(im(axis.box.corner()));
  const bool pressed = ImGui::InvisibleButton("curve", im(axis.box.size()));
  if (!ImGui::IsItemHovered() || samples.ticks().empty()) return;
  const auto tick = static_cast<std::uint32_t>(std::round(axis.tick_at(ImGui::GetMousePos().x)));
  const auto after = std::upper_bound(samples.ticks().begin() + 1, samples.ticks().end(), tick);
  const auto at = static_cast<int>(after - samples.ticks().begin()) - 1;
  tip(fmt::format("{} at tick {}", plotted_text(samples, samples.values(at)), with_commas(samples.ticks(at))));
  if (pressed && workspace.session.may_control()) workspace.controls.seek(tick);
}

// Gives whether the user has closed it.
bool plot_row(Workspace& workspace, const Plot& plot, TimeAxis axis, const Box& row) {
  ImGui::SetCursorScreenPos(im(row.corner()));
  const bool closed = button("×");
  tip("Remove this plot");
  const Vec pen = row.corner() + Vec{px(32), 0};
  const std::string present = plot.samples ? abridged(plot.samples->present(), 20) : "";
  draw_text(pen, abridged(plot.expression, 22), ink(palette::kText), Face::Strong);
  draw_text(pen + Vec{0, px(17)},
            (plot.npc ? fmt::format("NPC {}", *plot.npc) : "world") + (present.empty() ? "" : ":  " + present),
            ink(palette::kDim), Face::Small);
  axis.box = {row.left + round_int(px(200)), row.top, row.right - round_int(px(70)), row.bottom};
  if (axis.box.empty() || !plot.samples) return closed;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(im(axis.box.corner()), im(axis.box.corner() + axis.box.size()), ink(palette::kVoid));
  if (!plot.samples->error().empty()) {
    draw_text(axis.box.corner() + Vec{px(8), px(4)}, abridged(plot.samples->error(), 160), ink(palette::kBad),
              Face::Small);
    return closed;
  }
  const double now = std::round(axis.x_of(workspace.session.snapshot().tick()));
  list.AddRectFilled(im({now, axis.box.corner().y}), im({now + px(1), 1.0 * axis.box.bottom}), ink(palette::kLit, 160));
  draw_curve(*plot.samples, axis);
  point_at_curve(workspace, *plot.samples, axis);
  return closed;
}

}  // namespace

void plots_panel(Workspace& workspace) {
  if (workspace.plots.empty()) {
    return paragraph("Click a variable's name, in the inspector or under World, to plot it over time.",
                     palette::kFaint);
  }
  const TimeAxis axis = span_of_plots(workspace);
  const Vec room = vec(ImGui::GetContentRegionAvail());
  const double height = std::max<double>(px(38), std::floor(room.y / static_cast<double>(workspace.plots.size())));
  Vec corner = vec(ImGui::GetCursorScreenPos());
  auto closed = workspace.plots.end();
  for (auto plot = workspace.plots.begin(); plot != workspace.plots.end(); ++plot) {
    ImGui::PushID(&*plot);
    if (plot_row(workspace, *plot, axis, box_at(corner, {room.x, height - px(4)}))) closed = plot;
    ImGui::PopID();
    corner.y += height;
  }
  if (closed != workspace.plots.end()) workspace.plots.erase(closed);
}

}  // namespace npcsim::viewer
