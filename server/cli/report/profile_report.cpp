#include "cli/report/profile_report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/report/formats.hpp"
#include "core/text.hpp"

namespace npcsim::cli {
namespace {

double milliseconds_of(const verify::ProfileLine& line) { return static_cast<double>(line.cost.nanoseconds) / 1e6; }

// Never 0.
double total_milliseconds(const std::vector<verify::ProfileLine>& lines) {
  double total = 0;
  for (const verify::ProfileLine& line : lines) total += milliseconds_of(line);
  return std::max(total, 1e-6);
}

}  // namespace

void declare_profile(Usage& usage, bool& wanted) {
  usage.flag("--profile", wanted, "List the costliest blocks, guards, expectations and Lua functions");
}

std::string profile_text(const std::vector<verify::ProfileLine>& lines) {
  constexpr std::size_t kMostShown = 15;
  const double total = total_milliseconds(lines);
  std::string text =
      fmt::format("profile: {:.1f} ms in code\n{:>8}{:>12}{:>12}  where\n", total, "share", "ms", "calls");
  for (const verify::ProfileLine& line : std::span(lines).first(std::min(lines.size(), kMostShown))) {
    const std::string place = line.where.file ? to_string(Location{line.where.file, line.where.line}) + ": " : "";
    text += fmt::format("{:>7.1f}%{:>12.2f}{:>12}  {}\n", 100 * milliseconds_of(line) / total, milliseconds_of(line),
                        line.cost.calls, printable(place + line.what));
  }
  return lines.size() > kMostShown ? text + fmt::format("  and {} more\n", lines.size() - kMostShown) : text;
}

std::string profile_json(const std::vector<verify::ProfileLine>& lines) {
  const double total = total_milliseconds(lines);
  std::vector<std::string> items;
  items.reserve(lines.size());
  for (const verify::ProfileLine& line : lines) {
    items.push_back(JsonObject()
                        .text("what", line.what)
                        .text("file", line.where.file ? line.where.file->path : "")
                        .whole("line", static_cast<std::uint64_t>(line.where.line))
                        .whole("calls", line.cost.calls)
                        .real("ms", milliseconds_of(line))
                        .real("share", milliseconds_of(line) / total)
                        .str());
  }
  return json_array(items);
}

}  // namespace npcsim::cli
