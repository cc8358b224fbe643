// The viewer's command line.
#pragma once

#include <optional>
#include <string>

#include "ui/screen.hpp"

namespace npcsim::viewer {

struct Options {
  Opening opening;
  int width = 1440;  // in points
  int height = 900;
  std::optional<double> scale;
  std::string screenshot;
  std::optional<double> measure_seconds;
  double wait_seconds = 30;
};

// Nothing if the help or the version was asked for, and printed. Throws std::invalid_argument with the cause.
std::optional<Options> read_options(int argc, char** argv);

}  // namespace npcsim::viewer
