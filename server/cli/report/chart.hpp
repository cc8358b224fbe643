// Line charts over time, as SVG.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace npcsim::cli {

struct ChartLine {
  std::string name;  // without one, it has no entry in the legend
  std::uint32_t color = 0;
  std::vector<std::optional<double>> values;  // one for each of LineChart::seconds; nothing is a gap
};

struct ChartPanel {
  std::string title;
  std::vector<ChartLine> lines;
};

struct LineChart {
  std::string title;
  std::vector<double> seconds;  // rising, and not empty
  std::vector<ChartPanel> panels;
};

// The panels stand one above the other, each with a scale of its own.
std::string draw_svg(const LineChart& chart);

}  // namespace npcsim::cli
