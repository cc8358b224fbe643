// Painting the chart when it changes, and reading values from it.
#include "ui/chart.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "ui/widgets.hpp"
#include "ui/words.hpp"

namespace npcsim::viewer {
namespace {

constexpr std::array<Color, 6> kMetricColors = {0xf2f5fa, 0xffc46b, 0x7de3f4, 0xff9ecb, 0xb9f27c, 0xc7b2ff};

// The last sample at or before a tick, or else the first. There must be one.
int sample_at(const proto::Chart& chart, double tick) {
  int low = 0;
  for (int high = chart.ticks_size(); high - low > 1;) {
    const int middle = (low + high) / 2;
    (chart.ticks(middle) <= tick ? low : high) = middle;
  }
  return low;
}

int metrics_shown(const proto::Chart& chart) {
  return chart.ticks().empty() ? 0 : std::min<int>(chart.metrics_size(), kMetricColors.size());
}

constexpr std::size_t kLongestMetricName = 24;

std::string metric_text(const std::string& full_name, double value) {
  const std::string name = abridged(full_name, kLongestMetricName);
  if (std::isnan(value)) return name + " –";
  const bool count = value >= 0 && value < 1e15 && value == std::floor(value);
  return count ? name + " " + with_commas(static_cast<std::uint64_t>(value)) : fmt::format("{} {:.2f}", name, value);
}

// The chart has only some ticks, and the summary is exact. While a large world runs, though, summaries are rarer.
std::string present_metric_text(const Workspace& workspace, const proto::Chart::Metric& metric) {
  if (workspace.session.status().paused()) {
    for (const proto::NamedValue& exact : workspace.summary.metrics()) {
      if (exact.name() != metric.name()) continue;
      if (exact.value().has_number()) return metric_text(exact.name(), exact.value().number());
      return abridged(exact.name(), kLongestMetricName) + " " + printable(abridged(exact.text(), kLongestMetricName));
    }
  }
  return metric_text(metric.name(), metric.values(sample_at(workspace.chart, workspace.session.snapshot().tick())));
}

}  // namespace

double TimeAxis::x_of(double tick) const {
  return box.left + (tick - first_tick) * box.width() / std::max(last_tick - first_tick, 1U);
}

double TimeAxis::tick_at(double x) const {
  return first_tick + std::clamp((x - box.left) / box.width(), 0.0, 1.0) * (last_tick - first_tick);
}

void ChartFigure::draw(const Workspace& workspace, const TimeAxis& axis) {
  const std::uint64_t version = workspace.chart_version + workspace.stage.cast().version();
  if (axis != painted_axis_ || version != painted_version_) {
    painted_axis_ = axis;
    painted_version_ = version;
    picture_.resize(axis.box.width(), axis.box.height());
    picture_.fill(picture_.bounds(), palette::kVoid);
    const TimeAxis own = {picture_.bounds(), axis.first_tick, axis.last_tick};
    if (!workspace.chart.ticks().empty()) paint_states(workspace, own);
    paint_metrics(workspace.chart, own);
  }
  draw_picture(picture_, axis.box.corner());
}

void ChartFigure::paint_states(const Workspace& workspace, const TimeAxis& axis) {
  const proto::Chart& chart = workspace.chart;
  std::vector<const proto::Chart::Counts*> shown;
  for (const proto::Chart::Counts& counts : chart.states()) {
    if (!workspace.look(counts.state()).hidden) shown.push_back(&counts);
  }
  const auto band = [&](const proto::Chart::Counts* counts, int sample) {
    return counts->values(sample) * workspace.stage.cast().share(counts->state());
  };
  double most = 1;
  for (int sample = sample_at(chart, axis.first_tick); sample < chart.ticks_size(); ++sample) {
    double total = 0;
    for (const proto::Chart::Counts* counts : shown) total += band(counts, sample);
    most = std::max(most, total);
  }
  const int width = picture_.width();
  for (int left = 0, right = 1; left < width; left = right++) {
    const int sample = sample_at(chart, axis.tick_at(left + 0.5));
    while (right < width && sample_at(chart, axis.tick_at(right + 0.5)) == sample) ++right;
    double floor = picture_.height();
    for (const proto::Chart::Counts* counts : shown) {
      const double top = floor - band(counts, sample) / most * picture_.height();
      const Look& look = workspace.look(counts->state());
      // Neighbours often share a colour, so every second one is lighter.
      picture_.fill({left, round_int(top), right, round_int(floor)},
                    blend(palette::kPanel, look.color, look.shape % 2 == 0 ? 125 : 100));
      floor = top;
    }
  }
}

void ChartFigure::paint_metrics(const proto::Chart& chart, const TimeAxis& axis) {
  for (int index = 0; index < metrics_shown(chart); ++index) {
    const auto& values = chart.metrics(index).values();
    const int first = sample_at(chart, axis.first_tick);
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (int sample = first; sample < values.size(); ++sample) {
      low = std::fmin(low, values[sample]);
      high = std::fmax(high, values[sample]);
    }
    const double margin = px(4) + px(2) * index;  // so that level lines do not cover each other
    const auto point = [&](int sample) {
      const double share = (values[sample] - low) / (high > low ? high - low : 1);
      return Vec{axis.x_of(chart.ticks(sample)), std::lerp(picture_.height() - margin, margin, share)};
    };
    for (int sample = first + 1; sample <= values.size(); ++sample) {
      const Vec from = point(sample - 1);
      const Vec to = sample < values.size() ? point(sample) : Vec{axis.box.size().x, from.y};
      if (!std::isfinite(from.y + to.y)) continue;
      for (int row = 0; row < px(1); ++row)
        picture_.line(from + Vec{0, 1.0 * row}, to + Vec{0, 1.0 * row}, kMetricColors[index], kOpaque);
    }
  }
}

void metric_labels(const Workspace& workspace, Vec pen) {
  const proto::Chart& chart = workspace.chart;
  for (int index = 0; index < metrics_shown(chart); ++index) {
    const std::string text = "— " + present_metric_text(workspace, chart.metrics(index));
    draw_text(pen, text, ink(kMetricColors[index]), Face::Small);
    pen.x += text_size(text, Face::Small).x + px(14);
  }
}

void chart_tip(const Workspace& workspace, std::uint32_t tick) {
  constexpr int kMostLines = 16;
  const proto::Chart& chart = workspace.chart;
  ImGui::BeginTooltip();
  label(fmt::format("tick {}  ·  {}", with_commas(tick), clock_time(workspace.scene(), tick)), palette::kText,
        Face::Strong);
  if (!chart.ticks().empty()) {
    const int sample = sample_at(chart, tick);
    int lines = 0;
    for (const proto::Chart::Counts& counts : chart.states()) {
      if (counts.values(sample) == 0 || ++lines > kMostLines) continue;
      state_label(workspace.look(counts.state()),
                  workspace.scene().states(counts.state()).name() + "  " + with_commas(counts.values(sample)));
    }
    for (int index = 0; index < std::min(chart.metrics_size(), kMostLines); ++index) {
      label(metric_text(chart.metrics(index).name(), chart.metrics(index).values(sample)),
            index < metrics_shown(chart) ? kMetricColors[index] : palette::kDim);
    }
  }
  ImGui::EndTooltip();
}

}  // namespace npcsim::viewer
