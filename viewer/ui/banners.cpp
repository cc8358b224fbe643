// What must not be missed, over the world: a missing server, a long seek, a halt, a failed reload, and the latest
// refusal.
#include <fmt/core.h>

#include <algorithm>

#include "ui/panels.hpp"
#include "ui/widgets.hpp"
#include "ui/words.hpp"

namespace npcsim::viewer {
namespace {

constexpr double kToastSeconds = 5;

// Cards, one below the other, from the top of an area.
class BannerStack {
 public:
  explicit BannerStack(const Box& area) : anchor_{area.center().x, area.top + px(12)}, width_(area.width() * 0.8F) {}

  void add(const char* name, Color color, std::string_view title, std::string_view text) {
    card(name, anchor_, {0.5, 0}, blend(palette::kPanel, color, 150), [&] {
      label(title, color, Face::Strong);
      if (text_size(title, Face::Strong).x + text_size(text, Face::Body).x < width_ && text.find('\n') == text.npos) {
        ImGui::SameLine(0, px(10));
      }
      if (!text.empty()) paragraph(text, palette::kText, Face::Body, width_);
      anchor_.y += ImGui::GetWindowHeight() + px(6);
    });
  }

 private:
  Vec anchor_;
  float width_;
};

void halt_banner(BannerStack& stack, const proto::Halt& halt) {
  const std::string when = " at tick " + with_commas(halt.tick());
  if (!halt.expectation().empty()) return stack.add("halt", palette::kBad, "Failed" + when, halt.text());
  switch (halt.cause()) {
    case proto::Halt::BREAKPOINT: return stack.add("halt", palette::kLit, "Breakpoint" + when, halt.text());
    case proto::Halt::END: return stack.add("halt", palette::kAccent, "The end" + when, halt.text());
    default: return stack.add("halt", palette::kBad, "Error" + when, halt.text());
  }
}

void waiting_card(const Session& session, const Box& area) {
  card("waiting", area.center(), {0.5, 0.5}, palette::kBorder, [&] {
    label("Waiting for a server at " + to_string(session.address()), palette::kText, Face::Title);
    if (!session.problem().empty())
      paragraph(session.problem(), session.turned_away() ? palette::kBad : palette::kDim, Face::Body, px(460));
    if (!session.turned_away()) label("Start one with:  npcsim serve tag", palette::kAccent);
  });
}

void seek_card(Workspace& workspace, const Box& area) {
  const proto::SeekProgress& seeking = workspace.session.status().seeking();
  const double first = seeking.first_tick();
  const double share = std::clamp((seeking.tick() - first) / std::max(seeking.target_tick() - first, 1.0), 0.0, 1.0);
  card("seek", area.center(), {0.5, 0.5}, palette::kBorder, [&] {
    label("Going to tick " + with_commas(seeking.target_tick()), palette::kText, Face::Strong);
    ImGui::PushStyleColor(ImGuiCol_PlotHistogram, ink(palette::kAccent));
    ImGui::ProgressBar(static_cast<float>(share), {px(240), 0}, "");
    ImGui::PopStyleColor();
    if (!workspace.session.may_control()) return;
    ImGui::SameLine();
    if (button("Cancel")) workspace.controls.cancel_seek();
    tip("Stay at the tick reached (Esc)");
  });
}

void toast(Workspace& workspace, const Box& area) {
  const std::deque<Journal::Entry>& entries = workspace.session.journal().entries();
  if (entries.empty() || workspace.now_seconds > entries.back().seconds + kToastSeconds) return;
  const Journal::Entry& entry = entries.back();
  const proto::Status& status = workspace.session.status();
  const auto in_banner = [&](const std::string& text) { return !text.empty() && entry.text.find(text) != text.npos; };
  if (!workspace.session.online() || in_banner(status.halt().text()) || in_banner(status.reload_error())) return;
  card("toast", {area.center().x, area.bottom - px(40)}, {0.5, 1}, palette::kBorder,
       [&] { paragraph(entry.text, color_of(entry.level), Face::Body, area.width() * 0.6F); });
}

}  // namespace

void banners(Workspace& workspace, const Box& area) {
  const Session& session = workspace.session;
  if (session.status().has_seeking()) return seek_card(workspace, area);
  if (!session.picture().has_scene()) return waiting_card(session, area);
  BannerStack stack(area);
  if (!session.online()) stack.add("offline", palette::kBad, "Reconnecting", session.problem());
  if (session.status().has_halt()) halt_banner(stack, session.status().halt());
  if (!session.status().reload_error().empty()) {
    stack.add("reload", palette::kBad, "Not reloaded", session.status().reload_error());
  }
  toast(workspace, area);
}

}  // namespace npcsim::viewer
