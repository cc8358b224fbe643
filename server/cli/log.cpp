// The only file that compiles spdlog.
#include "cli/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/ansicolor_sink.h>

#include <cstdio>
#include <mutex>

#include "core/error.hpp"
#include "core/text.hpp"

namespace npcsim::cli {
namespace {

struct Console {
  Console() { logger.set_pattern("%Y-%m-%d %H:%M:%S.%e %^%l%$: %v"); }

  // Nothing is left to tell of a failure to write here.
  static void put(std::string_view text) { static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr)); }

  void clear_status() {
    if (shows_status) put("\r\x1b[K");
    shows_status = false;
  }

  std::mutex mutex;
  spdlog::logger logger{"npcsim", std::make_shared<spdlog::sinks::ansicolor_stderr_sink_st>()};
  bool shows_status = false;
};

Console& console() {
  static Console instance;
  return instance;
}

void log_at(spdlog::level::level_enum level, std::string_view message) {
  const std::scoped_lock lock(console().mutex);
  console().clear_status();
  const std::string line = printable(message);
  console().logger.log(level, spdlog::string_view_t(line));
}

}  // namespace

void log_info(std::string_view message) { log_at(spdlog::level::info, message); }
void log_warning(std::string_view message) { log_at(spdlog::level::warn, message); }
void log_error(std::string_view message) { log_at(spdlog::level::err, message); }

std::vector<std::string> log_levels() { return {"info", "warning", "error"}; }

void set_log_level(const std::string& name) {
  for (const std::string& known : log_levels()) {
    if (name == known) return console().logger.set_level(spdlog::level::from_str(name));
  }
  throw InputError("'" + name + "' is not one of info, warning, error");
}

void write_standard_error(std::string_view text) {
  const std::scoped_lock lock(console().mutex);
  console().clear_status();
  Console::put(text);
}

void show_status_line(std::string_view line) {
  const std::scoped_lock lock(console().mutex);
  console().clear_status();
  Console::put(line);
  console().shows_status = !line.empty();
}

}  // namespace npcsim::cli
