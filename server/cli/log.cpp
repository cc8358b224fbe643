// The only file that compiles spdlog.
#include "cli/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/ansicolor_sink.h>
#include <unistd.h>

#include <cstdio>
#include <mutex>
#include <optional>

#include "core/error.hpp"
#include "core/text.hpp"
#include "os/background_writer.hpp"
#include "os/file.hpp"

namespace npcsim::cli {
namespace {

constexpr const char* kLogPattern = "%Y-%m-%d %H:%M:%S.%e %^%l%$: %v";
constexpr std::size_t kMaxUnreadLogBytes = std::size_t{4} << 20;
constexpr std::chrono::milliseconds kLogReaderPatience{300};

struct Console {
  Console() { logger.set_pattern(kLogPattern); }

  // Nothing is left to tell of a failure to write here.
  void put(std::string_view text) const {
    static_cast<void>(std::fwrite(text.data(), 1, text.size(), stream));
    static_cast<void>(std::fflush(stream));
  }

  void clear_status() {
    if (shows_status) put("\r\x1b[K");
    shows_status = false;
  }

  std::mutex mutex;
  std::optional<os::BackgroundWriter> background;
  std::FILE* stream = stderr;  // or one that leads to `background`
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
  console().put(text);
}

void stop_waiting_for_log_reader() {
  if (os::is_regular_file("/dev/stderr")) return;  // which has no reader, and should be whole even after a kill
  const std::scoped_lock lock(console().mutex);
  const auto write = [](void* writer, const char* bytes, std::size_t size) {
    static_cast<os::BackgroundWriter*>(writer)->write({bytes, size});
    return static_cast<ssize_t>(size);
  };
  console().stream =
      fopencookie(&console().background.emplace(STDERR_FILENO, kMaxUnreadLogBytes), "w", {.write = write});
  const bool coloured = spdlog::sinks::ansicolor_stderr_sink_st().should_color();
  console().logger.sinks() = {std::make_shared<spdlog::sinks::ansicolor_sink<spdlog::details::console_nullmutex>>(
      console().stream, coloured ? spdlog::color_mode::always : spdlog::color_mode::never)};
  console().logger.set_pattern(kLogPattern);
}

void flush_log() {
  if (console().background) console().background->wait_until_written(kLogReaderPatience);
}

void show_status_line(std::string_view line) {
  const std::scoped_lock lock(console().mutex);
  console().clear_status();
  console().put(line);
  console().shows_status = !line.empty();
}

}  // namespace npcsim::cli
