// Draws the progress line.
#include "cli/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>

#include "cli/log.hpp"

namespace npcsim::cli {
namespace {

constexpr double kFirstDrawSeconds = 0.5;
constexpr double kRedrawSeconds = 0.2;
constexpr double kFirstLogSeconds = 2;
constexpr double kRelogSeconds = 30;

double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::string rough_time(double seconds) {
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  return seconds < 7200 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

Progress::Progress(std::string unit, std::uint64_t total, std::uint64_t already_done)
    : unit_(std::move(unit)),
      total_(total),
      already_done_(already_done),
      on_terminal_(isatty(STDERR_FILENO) == 1),
      start_seconds_(steady_seconds()),
      due_seconds_(start_seconds_ + kFirstDrawSeconds) {}

Progress::~Progress() {
  if (on_terminal_) show_status_line("");
}

void Progress::log_without_terminal() {
  logged_ = !on_terminal_;
  if (logged_) due_seconds_ = start_seconds_ + kFirstLogSeconds;
}

void Progress::draw_if_due(std::uint64_t done) {
  const double now_seconds = steady_seconds();
  if (now_seconds < due_seconds_ || done <= already_done_ || done > total_) return;
  due_seconds_ = now_seconds + (logged_ ? kRelogSeconds : kRedrawSeconds);
  const double seconds_each = (now_seconds - start_seconds_) / static_cast<double>(done - already_done_);
  const double percent = 100 * static_cast<double>(done) / static_cast<double>(total_);
  const std::string line = fmt::format("{:3.0f}%  {} of {} {}, {} left", percent, done, total_, unit_,
                                       rough_time(seconds_each * static_cast<double>(total_ - done)));
  logged_ ? log_info(line) : show_status_line(line);
}

}  // namespace npcsim::cli
