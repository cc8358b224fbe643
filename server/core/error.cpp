#include "core/error.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"

namespace npcsim {
namespace {

std::string_view line_of(const Location& where) {
  std::string_view rest = where.file->text;
  for (int line = 1; line < where.line; ++line) {
    const std::size_t end = rest.find('\n');
    if (end == std::string_view::npos) return {};
    rest.remove_prefix(end + 1);
  }
  return rest.substr(0, rest.find('\n'));
}

std::string excerpt(const Location& where) {
  constexpr std::size_t kLongestShown = 240;
  if (!where.file || where.line == 0) return {};
  const std::string_view line = line_of(where);
  if (line.empty() || line.size() > kLongestShown) return {};
  std::string shown = "\n    " + printable(line);
  if (where.column == 0) return shown;
  std::string indent;
  for (const char byte : line) {
    if (std::cmp_equal(indent.size() + 1, where.column)) break;
    if (!continues_character(byte)) indent += byte == '\t' ? '\t' : ' ';
  }
  return shown + "\n    " + indent + "^";
}

std::string render_all(const std::vector<Diagnostic>& diagnostics) {
  std::vector<std::string> lines;
  lines.reserve(diagnostics.size());
  for (const Diagnostic& diagnostic : diagnostics) lines.push_back(to_string(diagnostic));
  return fmt::to_string(fmt::join(lines, "\n"));
}

Diagnostic with_both_places(Location where, std::string message) {
  if (const auto via = std::exchange(where.via, nullptr)) message += fmt::format(" ({})", *via);
  return {std::move(where), std::move(message)};
}

std::string with_moment(const std::string& cause, Tick tick, NpcId npc, const std::string& state) {
  if (npc == kNoNpc) return fmt::format("{} (tick {})", cause, tick);
  return fmt::format("{} (tick {}, NPC {} in {})", cause, tick, npc, state);
}

}  // namespace

std::string to_string(const Diagnostic& diagnostic) {
  const std::string place = to_string(diagnostic.where);
  return printable(fmt::format("{}{}{}{}", place, place.empty() ? "" : ": ",
                               diagnostic.severity == Severity::Warning ? "warning: " : "", diagnostic.message)) +
         excerpt(diagnostic.where);
}

void sort_diagnostics(std::vector<Diagnostic>& diagnostics) {
  const auto key = [](const Diagnostic& entry) {
    const std::string_view path = entry.where.file ? std::string_view(entry.where.file->path) : std::string_view();
    return std::tuple(path, entry.where.line, entry.where.column, std::string_view(entry.message));
  };
  std::ranges::sort(diagnostics, {}, key);
  // A mistake that a machine has itself is not listed again for each that inherits it.
  const auto repeats = [&](const Diagnostic& first, const Diagnostic& later) {
    return to_string(first.where) == to_string(later.where) &&
           (first.message == later.message || later.message.starts_with(first.message + " (inherited by "));
  };
  diagnostics.erase(std::unique(diagnostics.begin(), diagnostics.end(), repeats), diagnostics.end());
}

InputError::InputError(std::vector<Diagnostic> diagnostics)
    : std::runtime_error(render_all(diagnostics)), diagnostics_(std::move(diagnostics)) {}

InputError::InputError(Location where, std::string message)
    : InputError(std::vector<Diagnostic>{with_both_places(std::move(where), std::move(message))}) {}

InputError::InputError(std::string message) : InputError(Location{}, std::move(message)) {}

RunError::RunError(Location where, const std::string& cause, Tick at_tick, NpcId of_npc, const std::string& state)
    : InputError(std::move(where), with_moment(cause, at_tick, of_npc, state)), tick(at_tick), npc(of_npc) {}

void Diagnostics::error(Location where, std::string message) {
  if (errors_.size() < kMaxErrors) errors_.push_back(with_both_places(std::move(where), std::move(message)));
  if (errors_.size() == kMaxErrors) throw_if_any();
}

void Diagnostics::add(const InputError& failure) {
  for (const Diagnostic& diagnostic : failure.diagnostics()) error(diagnostic.where, diagnostic.message);
}

void Diagnostics::throw_if_any() const {
  if (errors_.empty()) return;
  std::vector<Diagnostic> sorted = errors_;
  sort_diagnostics(sorted);
  throw InputError(std::move(sorted));
}

}  // namespace npcsim
