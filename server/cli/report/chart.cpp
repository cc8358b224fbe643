// Lays out axes, lines and legends. Lines of one colour differ by their dashes.
#include "cli/report/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "cli/report/formats.hpp"

namespace npcsim::cli {
namespace {

constexpr double kChartWidth = 960;
constexpr double kPlotLeft = 70;
constexpr double kPlotRight = 740;
constexpr double kPlotHeight = 150;
constexpr double kTitleHeight = 36;
constexpr double kTimeAxisHeight = 24;
constexpr double kLegendRowHeight = 17;

// From a round number to a round number, in round steps.
class Scale {
 public:
  Scale(double lowest, double highest, double most_steps) {
    const double least_step = highest > lowest ? (highest - lowest) / most_steps : 1;
    double power = 1;
    while (power < least_step) power *= 10;
    while (power / 10 >= least_step) power /= 10;
    for (const double divisor : {1, 2, 5}) {
      if (power / divisor >= least_step) step_ = power / divisor;
    }
    first_ = std::floor(lowest / step_);
    steps_ = std::max(1, static_cast<int>(std::ceil(highest / step_) - first_));
  }

  int steps() const { return steps_; }
  double mark(int step) const { return (first_ + step) * step_; }
  // From 0 to 1.
  double share(double value) const { return (value / step_ - first_) / steps_; }

 private:
  double step_ = 1;
  double first_ = 0;
  int steps_ = 1;
};

Scale scale_of(const ChartPanel& panel) {
  double lowest = 0;
  double highest = 0;
  bool whole = true;
  for (const ChartLine& line : panel.lines) {
    for (const std::optional<double>& known : line.values) {
      const double value = known.value_or(0);
      lowest = std::min(lowest, value);
      highest = std::max(highest, value);
      whole = whole && value == std::floor(value);
    }
  }
  return {lowest, highest, whole ? std::min(5.0, highest - lowest) : 5};
}

// States' colours are chosen for the viewer's dark ground, so pale ones are darkened for white paper.
std::uint32_t ink_for(std::uint32_t color) {
  constexpr std::uint32_t kBrightest = 170;
  const std::uint32_t red = color >> 16 & 0xFF;
  const std::uint32_t green = color >> 8 & 0xFF;
  const std::uint32_t blue = color & 0xFF;
  const std::uint32_t brightness = std::max(kBrightest, (3 * red + 6 * green + blue) / 10);
  const auto dim = [&](std::uint32_t channel) { return channel * kBrightest / brightness; };
  return dim(red) << 16 | dim(green) << 8 | dim(blue);
}

std::string svg_label(double x, double y, std::string_view attributes, std::string_view text) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, attributes, xml_text(text));
}

std::string svg_segment(double x1, double y1, double x2, double y2, std::string_view stroke) {
  return fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" {}/>\n", x1, y1, x2, y2, stroke);
}

class PanelDrawing {
 public:
  PanelDrawing(const ChartPanel& panel, const std::vector<double>& seconds, double top)
      : panel_(panel),
        seconds_(seconds),
        top_(top + kTitleHeight),
        time_(0, seconds.back(), 12),
        scale_(scale_of(panel)) {}

  double bottom() const {
    return top_ + std::max(kPlotHeight + kTimeAxisHeight, kLegendRowHeight * static_cast<double>(panel_.lines.size()));
  }

  std::string svg() const {
    return svg_label(kPlotLeft, top_ - 10, "font-weight=\"bold\"", panel_.title) + axes() + lines();
  }

 private:
  double x_of(double seconds) const { return kPlotLeft + time_.share(seconds) * (kPlotRight - kPlotLeft); }
  double y_of(double value) const { return top_ + (1 - scale_.share(value)) * kPlotHeight; }

  std::string axes() const {
    constexpr std::string_view kGrid = "stroke=\"#e2e2e2\"";
    std::string svg;
    for (int step = 0; step <= scale_.steps(); ++step) {
      const double y = y_of(scale_.mark(step));
      svg += svg_segment(kPlotLeft, y, kPlotRight, y, kGrid);
      svg += svg_label(kPlotLeft - 8, y + 4, "text-anchor=\"end\"", fmt::format("{:.7g}", scale_.mark(step)));
    }
    for (int step = 0; step <= time_.steps(); ++step) {
      const double x = x_of(time_.mark(step));
      svg += svg_segment(x, top_, x, top_ + kPlotHeight, kGrid);
      svg += svg_label(x, top_ + kPlotHeight + 16, "text-anchor=\"middle\"", fmt::format("{:.7g} s", time_.mark(step)));
    }
    return svg;
  }

  std::string lines() const {
    constexpr std::array kDashes{"none", "7 3", "2 3", "9 3 2 3"};
    std::map<std::uint32_t, std::size_t> uses_of_color;
    std::string svg;
    double legend_y = top_ + 4;
    for (const ChartLine& line : panel_.lines) {
      const std::string stroke =
          fmt::format(R"(stroke="#{:06x}" stroke-width="1.5" stroke-dasharray="{}")", ink_for(line.color),
                      kDashes[uses_of_color[line.color]++ % kDashes.size()]);
      svg += fmt::format("<path fill=\"none\" {} d=\"{}\"/>\n", stroke, course(line));
      if (line.name.empty()) continue;
      svg += svg_segment(kPlotRight + 16, legend_y, kPlotRight + 44, legend_y, stroke);
      svg += svg_label(kPlotRight + 50, legend_y + 4, "", line.name);
      legend_y += kLegendRowHeight;
    }
    return svg;
  }

  // Without the points in the middle of a level stretch.
  std::string course(const ChartLine& line) const {
    std::string path;
    std::optional<double> before;
    for (std::size_t at = 0; at < line.values.size(); ++at) {
      const std::optional<double>& value = line.values[at];
      const bool level = value == before && at + 1 < line.values.size() && value == line.values[at + 1];
      if (value && !level) path += fmt::format("{}{:.1f} {:.1f}", before ? 'L' : 'M', x_of(seconds_[at]), y_of(*value));
      before = value;
    }
    return path;
  }

  const ChartPanel& panel_;
  const std::vector<double>& seconds_;
  double top_;
  Scale time_;
  Scale scale_;
};

}  // namespace

std::string draw_svg(const LineChart& chart) {
  std::string body = svg_label(kPlotLeft, 26, R"(font-size="17" font-weight="bold")", chart.title);
  double height = kTitleHeight;
  for (const ChartPanel& panel : chart.panels) {
    const PanelDrawing drawing(panel, chart.seconds, height);
    body += drawing.svg();
    height = drawing.bottom();
  }
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
      "font-family=\"sans-serif\" font-size=\"12\" fill=\"#333\">\n"
      "<title>{2}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{3}</svg>\n",
      kChartWidth, height + 8, xml_text(chart.title), body);
}

}  // namespace npcsim::cli
