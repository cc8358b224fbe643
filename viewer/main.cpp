// npcsim-viewer: a window on a served world, a picture of it, or the time that its frames take.
#include <fmt/core.h>

#include <chrono>
#include <numeric>
#include <stdexcept>
#include <thread>

#include "draw/png.hpp"
#include "options.hpp"
#include "window.hpp"

namespace npcsim::viewer {
namespace {

constexpr double kFrameSeconds = 1.0 / 60;

double now_seconds() {
  static const auto start = std::chrono::steady_clock::now();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void sleep_until(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds - now_seconds()));
}

// Draws frames until one is complete. Throws if the server refuses, or takes too long.
template <class Draw>
void await_complete_frame(Screen& screen, const Options& options, const Draw& draw) {
  const double deadline = now_seconds() + options.wait_seconds;
  while (!screen.complete()) {
    const double began = now_seconds();
    if (screen.turned_away() || began > deadline) {
      throw std::runtime_error(fmt::format("no picture from {}: {}", to_string(options.opening.address),
                                           screen.problem().empty() ? "it does not answer" : screen.problem()));
    }
    screen.receive(began);
    if (screen.problem().empty()) draw();
    sleep_until(began + kFrameSeconds);
  }
}

void take_screenshot(Screen& screen, const Options& options) {
  const double scale = options.scale.value_or(1);
  const Canvas* canvas = nullptr;
  await_complete_frame(screen, options, [&] {
    canvas = &screen.draw(round_int(options.width * scale), round_int(options.height * scale), scale);
  });
  save_png(*canvas, options.screenshot);
}

void show_frame(Screen& screen, Window& window) {
  const Canvas& canvas = screen.draw(window.pixels().width(), window.pixels().height(), window.scale());
  window.present(canvas, screen.title());
}

// A frame's time covers all of its work: reading and decoding, the panels, drawing, and handing it to the display.
void measure_frames(Screen& screen, const Options& options) {
  Window window(options.width, options.height, options.scale);
  await_complete_frame(screen, options, [&] { show_frame(screen, window); });
  std::vector<double> times_ms;
  const double end = now_seconds() + *options.measure_seconds;
  do {
    const double began = now_seconds();
    window.take_input();
    screen.receive(began);
    show_frame(screen, window);
    times_ms.push_back((now_seconds() - began) * 1000);
    if (!screen.problem().empty()) throw std::runtime_error("the server went away: " + screen.problem());
    sleep_until(began + kFrameSeconds);
  } while (now_seconds() < end && !window.closed());
  std::sort(times_ms.begin(), times_ms.end());
  const std::size_t frames = times_ms.size();
  fmt::print(
      R"({{"width": {}, "height": {}, "frames": {}, "mean_ms": {:.2f}, "p50_ms": {:.2f}, "p99_ms": {:.2f}, "max_ms": {:.2f}}})"
      "\n",
      window.pixels().width(), window.pixels().height(), frames,
      std::accumulate(times_ms.begin(), times_ms.end(), 0.0) / static_cast<double>(frames), times_ms[frames / 2],
      times_ms[frames * 99 / 100], times_ms.back());
}

// While nothing happens, it draws only a few frames a second.
void run_window(Screen& screen, const Options& options) {
  constexpr int kFramesAfterChange = 3;
  constexpr double kIdleFrameSeconds = 0.25;
  Window window(options.width, options.height, options.scale);
  int frames_due = 0;
  for (double drawn = 0; !window.closed();) {
    const double began = now_seconds();
    const bool input = window.take_input();
    const bool news = screen.receive(began);
    if (input || (news && !window.minimized())) frames_due = kFramesAfterChange;
    if (frames_due > 0 || began > drawn + kIdleFrameSeconds) {
      frames_due = std::max(frames_due - 1, 0);
      drawn = began;
      show_frame(screen, window);
    }
    sleep_until(began + kFrameSeconds);
  }
}

}  // namespace
}  // namespace npcsim::viewer

int main(int argc, char** argv) {
  namespace viewer = npcsim::viewer;
  try {
    const std::optional<viewer::Options> options = viewer::read_options(argc, argv);
    if (!options) return 0;
    viewer::Screen screen(options->opening);
    if (!options->screenshot.empty()) {
      viewer::take_screenshot(screen, *options);
    } else if (options->measure_seconds) {
      viewer::measure_frames(screen, *options);
    } else {
      viewer::run_window(screen, *options);
    }
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "npcsim-viewer: {}\n", error.what());
    return 2;
  }
}
