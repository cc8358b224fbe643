// Choosing an NPC, and what is known of the chosen one.
#include "ui/workspace.hpp"

#include <imgui.h>

#include <charconv>

namespace npcsim::viewer {
namespace {

bool is_of(const Plot& plot, const std::string& expression, std::optional<std::uint32_t> npc) {
  return plot.npc == npc && (plot.expression == expression || plot.expression == expression + ".x" ||
                             plot.expression == expression + ".y");
}

}  // namespace

void Workspace::select(std::optional<std::uint32_t> npc) {
  selected = npc;
  seeking_selected = false;
  if (!npc) following = false;
}

void Workspace::go_to(std::uint32_t npc) {
  select(npc);
  seeking_selected = true;
}

void Workspace::find(const std::string& wanted) {
  std::uint32_t id = 0;
  const char* const end = wanted.data() + wanted.size();
  if (const auto read = std::from_chars(wanted.data(), end, id); read.ec == std::errc{} && read.ptr == end) {
    return go_to(id);
  }
  controls.select(wanted, [this, wanted](const std::vector<std::uint32_t>& found) {
    if (found.empty()) return session.note(Journal::Level::Warning, "nobody fits '" + wanted + "'");
    const auto next = std::find_if(found.begin(), found.end(), [&](std::uint32_t npc) { return npc > selected; });
    go_to(next == found.end() ? found.front() : *next);
  });
}

const proto::Inspection* Workspace::inspection() const {
  const proto::Snapshot& snapshot = session.snapshot();
  const bool known = session.picture().has_snapshot() && snapshot.has_inspection();
  return known && snapshot.inspection().npc() == selected ? &snapshot.inspection() : nullptr;
}

std::optional<Vec> Workspace::selected_place() const {
  if (!selected) return std::nullopt;
  if (const std::optional<Vec> shown = stage.crowd().place_of(*selected)) return shown;
  if (inspection() == nullptr) return std::nullopt;
  return Vec{inspection()->position().x(), inspection()->position().y()};
}

const proto::Terrain& Workspace::terrain_at(int x, int y) const {
  const std::uint8_t terrain = session.picture().terrain(x, y);
  if (inspection() == nullptr) return scene().terrains(terrain);
  return session.picture().traits(terrain, scene().states(inspection()->state()).machine());
}

void Workspace::toggle_take_over() {
  if (inspection() == nullptr) return;
  following = !inspection()->controlled();
  controls.take_over(*selected, following);
}

std::vector<std::string> Workspace::events_of_selected() const {
  constexpr std::size_t kMostEvents = 64;
  std::vector<std::string> events;
  if (inspection() == nullptr) return events;
  const std::uint32_t machine = scene().states(inspection()->state()).machine();
  for (const proto::Transition& transition : scene().transitions()) {
    const bool answers = transition.trigger() == proto::Transition::EVENT &&
                         scene().states(transition.from_state()).machine() == machine;
    if (answers && std::count(events.begin(), events.end(), transition.event()) == 0)
      events.push_back(transition.event());
    if (events.size() == kMostEvents) break;
  }
  return events;
}

bool Workspace::is_plotted(const std::string& expression, std::optional<std::uint32_t> npc) const {
  return std::any_of(plots.begin(), plots.end(), [&](const Plot& plot) { return is_of(plot, expression, npc); });
}

void Workspace::toggle_plot(const std::string& expression, std::optional<std::uint32_t> npc, bool is_point) {
  if (std::erase_if(plots, [&](const Plot& plot) { return is_of(plot, expression, npc); }) > 0) return;
  if (is_point) plots.push_back({expression + ".x", npc});
  plots.push_back({is_point ? expression + ".y" : expression, npc});
  while (plots.size() > proto::kMaxPlots) plots.erase(plots.begin());
  drawer = Drawer::Plots;
  look_back_wanted = true;
}

bool Workspace::may_look_back() const {
  const proto::Status& status = session.status();
  return session.may_control() && status.paused() && !status.has_seeking() &&
         status.halt().cause() != proto::Halt::RUN_ERROR && session.snapshot().tick() > session.snapshot().first_tick();
}

void Workspace::answer_prompt(Prompt which) {
  if (prompt != which) return;
  prompt = Prompt::None;
  ImGui::SetWindowFocus();  // Dear ImGui 1.90.1 gives the keyboard only within the window that has the focus
  ImGui::SetKeyboardFocusHere();
}

}  // namespace npcsim::viewer
