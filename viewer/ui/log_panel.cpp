// The log: the server's notices and refusals, newest last.
#include "ui/panels.hpp"
#include "ui/widgets.hpp"
#include "ui/words.hpp"

namespace npcsim::viewer {

Color color_of(Journal::Level level) {
  if (level == Journal::Level::Info) return palette::kText;
  return level == Journal::Level::Warning ? palette::kLit : palette::kBad;
}

void log_panel(Workspace& workspace) {
  const std::deque<Journal::Entry>& entries = workspace.session.journal().entries();
  if (entries.empty()) label("Nothing has been logged.", palette::kFaint);
  for (const Journal::Entry& entry : entries) {
    label("tick " + with_commas(entry.tick), palette::kFaint, Face::Small);
    ImGui::SameLine(px(110));
    const std::string repeats = entry.times > 1 ? "  (" + with_commas(entry.times) + " times)" : "";
    paragraph(entry.text + repeats, color_of(entry.level), Face::Small);
  }
  if (ImGui::GetScrollY() >= ImGui::GetScrollMaxY()) ImGui::SetScrollHereY(1);
}

}  // namespace npcsim::viewer
