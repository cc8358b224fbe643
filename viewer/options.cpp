// Reading and checking the options.
#include "options.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>

namespace npcsim::viewer {
namespace {

constexpr const char* kExamples = R"(Examples:
  npcsim-viewer                                watch the server at 127.0.0.1:7447
  npcsim-viewer sim.example:7447 --token-file token
  npcsim-viewer --select monster.rage --overlays routes,sight --screenshot rage.png

Press ? in the window for its keys.)";

double read_number(const std::string& option, std::string_view text, double least, double most) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || !(number >= least && number <= most)) {
    throw std::invalid_argument(fmt::format("{}: '{}' is not a number from {} to {}", option, text, least, most));
  }
  return number;
}

Vec read_pair(const std::string& option, std::string_view text, char between, double least, double most) {
  const std::size_t middle = text.find(between);
  if (middle == text.npos) {
    throw std::invalid_argument(
        fmt::format("{}: '{}' is not two numbers with '{}' between them", option, text, between));
  }
  return {read_number(option, text.substr(0, middle), least, most),
          read_number(option, text.substr(middle + 1), least, most)};
}

OverlayChoice read_overlays(const std::string& text) {
  OverlayChoice chosen = {.events = false};
  for (const std::string& name : CLI::detail::split(text, ',')) {
    if (name == "routes") {
      chosen.routes = true;
    } else if (name == "sight") {
      chosen.sight = true;
    } else if (name == "events") {
      chosen.events = true;
    } else if (name != "none") {
      throw std::invalid_argument(fmt::format("--overlays: '{}' is not routes, sight, events or none", name));
    }
  }
  return chosen;
}

void add_options(CLI::App& app, Options& options) {
  using Text = const std::string&;
  Opening& opening = options.opening;
  const auto add = [&](const char* name, const char* value, const char* help, const std::function<void(Text)>& take) {
    return app.add_option_function<std::string>(name, take, help)->type_name(value);
  };
  add("server", "HOST:PORT", "The server (default: 127.0.0.1:7447)",
      [&](Text text) { opening.address = proto::parse_address(text); });
  add("--token-file", "FILE", "The file with the server's token",
      [&](Text path) { opening.token = proto::read_token_file(path); });
  app.add_flag_callback("--read-only", [&] { opening.read_only = true; }, "Only watch");
  add("--size", "WxH", "The window's size in points (default: 1440x900)", [&](Text text) {
    const Vec size = read_pair("--size", text, 'x', 240, 4096);
    options.width = round_int(size.x);
    options.height = round_int(size.y);
  });
  add("--scale", "X", "Pixels a point (default: the display's)",
      [&](Text text) { options.scale = read_number("--scale", text, 0.75, 4); });
  add("--center", "X,Y", "The cell to look at",
      [&](Text text) { opening.center = read_pair("--center", text, ',', 0, 16'384); });
  add("--zoom", "X", "Pixels a cell (default: the whole map fits)",
      [&](Text text) { opening.zoom = read_number("--zoom", text, 0.01, 400); });
  add("--select", "NPC", "Go to an NPC, by id or selector", [&](Text text) { opening.select = text; });
  app.add_option("--plot", opening.plots, "Plot this over time, as the NPC of --select; may be repeated")
      ->type_name("EXPRESSION")
      ->allow_extra_args(false);
  add("--overlays", "LIST", "Any of routes,sight,events, or none (default: events)",
      [&](Text text) { opening.overlays = read_overlays(text); });
  app.add_flag_callback("--no-panels", [&] { opening.panels = false; }, "Show only the world");
  CLI::Option* screenshot =
      add("--screenshot", "FILE.png", "Draw the first snapshot, save it and exit; needs no display", [&](Text path) {
        if (path.empty()) throw std::invalid_argument("--screenshot needs the name of a file");
        options.screenshot = path;
      });
  add("--measure", "SECONDS", "Time the frames for this long, print the times as JSON and exit", [&](Text text) {
    options.measure_seconds = read_number("--measure", text, 0.1, 3600);
  })->excludes(screenshot);
  add("--wait", "SECONDS", "How long --screenshot and --measure wait for a server (default: 30)",
      [&](Text text) { options.wait_seconds = read_number("--wait", text, 0.1, 86'400); });
}

}  // namespace

std::optional<Options> read_options(int argc, char** argv) {
  Options options;
  CLI::App app("Watch, inspect and play a world that 'npcsim serve' runs.", "npcsim-viewer");
  app.set_version_flag("--version", "npcsim-viewer " NPCSIM_VERSION);
  app.footer(kExamples);
  add_options(app, options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw std::invalid_argument(std::string(error.what()) + " (see 'npcsim-viewer --help')");
  }
  return options;
}

}  // namespace npcsim::viewer
