// Standard error: the log and the progress line. Any thread may call these.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace npcsim::cli {

// One line each, with the time and level in front. Control characters in the message are spelt out.
void log_info(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);

std::vector<std::string> log_levels();
void set_log_level(const std::string& name);

// As it is, whatever the log's level: for diagnostics and timings.
void write_standard_error(std::string_view text);

// From now on no call here waits for standard error's reader. If that falls megabytes behind, lines are left out.
void stop_waiting_for_log_reader();
// Gives the reader a moment to take what is still waiting.
void flush_log();

// Shows a line that the next one, or any other output, replaces. An empty one clears it.
void show_status_line(std::string_view line);

}  // namespace npcsim::cli
