#include "load/foreign_charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "core/error.hpp"
#include "load/text_file.hpp"

namespace npcsim::load {
namespace {

// Past empty lines, each format's comments, and Mermaid's front matter.
std::string_view opening_line(std::string_view text) {
  bool in_front_matter = false;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    const std::string_view line = trimmed(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
    const bool says_nothing = line.empty() || line.starts_with("%%") || line.starts_with('\'') || line.starts_with('#');
    if (line == "---") {
      in_front_matter = !in_front_matter;
    } else if (!in_front_matter && !says_nothing) {
      return line;
    }
  }
  return {};
}

// A title above a table may well start with "graph", so a flowchart is known by its direction.
bool opens_mermaid(std::string_view line) {
  constexpr std::array<std::string_view, 5> kDirections{"TB", "TD", "BT", "LR", "RL"};
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  if (word == "stateDiagram" || word == "stateDiagram-v2" || word == "```mermaid") return true;
  const std::string_view rest = trimmed(line.substr(word.size()));
  return (word == "graph" || word == "flowchart") &&
         std::ranges::find(kDirections, rest.substr(0, rest.find(';'))) != kDirections.end();
}

std::string_view foreign_format(std::string_view text) {
  const std::string_view line = opening_line(text);
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  if (line.starts_with('<') && (has("<scxml") || has("www.w3.org/2005/07/scxml"))) return "an SCXML";
  if (line.starts_with("@startuml") || line == "```plantuml") return "a PlantUML";
  return opens_mermaid(line) ? "a Mermaid" : "";
}

}  // namespace

void refuse_foreign_chart(const std::shared_ptr<const SourceFile>& file) {
  constexpr std::size_t kBytesLookedAt = 65'536;
  const std::string_view format = foreign_format(std::string_view(file->text).substr(0, kBytesLookedAt));
  if (format.empty()) return;
  throw InputError({file}, fmt::format("this is {} file, which npcsim does not read; write the machine in TOML, or "
                                       "as a CSV table of state, event and next state",
                                       format));
}

}  // namespace npcsim::load
