// Each reason is a title with its tick, and below it what the NPC saw.
#include "ui/why_not_panel.hpp"

#include <fmt/core.h>

#include <utility>

#include "ui/widgets.hpp"
#include "ui/words.hpp"

namespace npcsim::viewer {
namespace {

constexpr int kMostReasons = 32;
constexpr int kMostValuesSeen = 64;

void show_failure(const std::string& what, const proto::WhyNot& reason, int first_value = 0) {
  paragraph(what, palette::kBad, Face::Small);
  const double width = ImGui::GetContentRegionAvail().x;
  double left = 0;  // in the line so far
  for (int index = first_value; index < std::min(reason.seen_size(), kMostValuesSeen); ++index) {
    const std::string text = fmt::format("{} = {}", abridged(reason.seen(index).name(), 80), reason.seen(index).text());
    const double needed = text_size(text, Face::Small).x + px(14);
    if (needed <= left) ImGui::SameLine(0, px(14));
    left = (needed <= left ? left : width + px(14)) - needed;
    paragraph(text, palette::kDim, Face::Small);
  }
}

void show_wait(const proto::WhyNot& reason) {
  const bool wanted_nobody = reason.seen().empty() || !reason.seen(0).value().has_npc();
  std::string text = wanted_nobody ? "it found nobody to claim" : "it waited for " + reason.seen(0).text();
  const char* joint = ", held by ";
  for (int index = 1; index < std::min(reason.seen_size(), kMostValuesSeen); ++index) {
    const proto::NamedValue& seen = reason.seen(index);
    text += (seen.value().has_npc() ? std::exchange(joint, ", ") : "; place in line: ") + seen.text();
  }
  paragraph(text, palette::kBad, Face::Small);
}

void show_claim_line(std::uint32_t npc, const proto::ClaimLine& line) {
  const auto list = [](const auto& npcs, std::uint32_t count) {
    return npc_list({npcs.data(), static_cast<std::size_t>(npcs.size())}, count);
  };
  const bool holds = std::count(line.holders().begin(), line.holders().end(), npc) > 0;
  label(line.target() == npc ? "is claimed" : fmt::format("{} NPC {}", holds ? "holds" : "claims", line.target()));
  ImGui::Indent(px(10));
  paragraph("held by " + list(line.holders(), line.holder_count()), palette::kDim, Face::Small);
  if (line.waiting_count() > 0)
    paragraph("waiting: " + list(line.waiting(), line.waiting_count()), palette::kDim, Face::Small);
  ImGui::Unindent(px(10));
  ImGui::Dummy({0, px(3)});
}

void show_reason(const proto::Scene& scene, std::uint32_t npc, const proto::WhyNot& reason) {
  const proto::Transition* transition = reason.has_transition() ? &scene.transitions(reason.transition()) : nullptr;
  std::string title = transition != nullptr ? trigger_of(*transition) : reason.event();
  if (!reason.refused_move().empty()) title = abridged(reason.refused_move(), 80);
  if (reason.claim()) title = fmt::format("claim of {}", own_name(scene.states(reason.state())));
  if (transition != nullptr && transition->has_to_state()) {
    title += fmt::format(" → {}", own_name(scene.states(transition->to_state())));
  }
  const std::string times = reason.times() > 1 ? with_commas(reason.times()) + "×, " : "";
  const std::string when = times + "tick " + with_commas(reason.tick());
  const double room = ImGui::GetContentRegionAvail().x - text_size(when, Face::Small).x - px(8);
  paragraph(title, palette::kText, Face::Body, static_cast<float>(std::max<double>(room, px(60))));
  if (transition != nullptr) tip(describe(scene, *transition));
  label_at_right(when, palette::kDim, Face::Small);
  ImGui::Indent(px(10));
  if (reason.claim()) {
    show_wait(reason);
  } else if (reason.outscored() && reason.seen_size() >= 2) {
    show_failure(fmt::format("scored {}, and the best {}", reason.seen(0).text(), reason.seen(1).text()), reason, 2);
  } else if (transition != nullptr) {
    show_failure("false: " + abridged(transition->guard(), 300), reason);
  } else if (!reason.refused_move().empty()) {
    show_failure("there was no way", reason);
  } else {
    const std::string sender =
        reason.has_sender() && reason.sender() != npc ? fmt::format(", from NPC {}", reason.sender()) : "";
    paragraph(fmt::format("ignored in {}{}", name_in_machine(scene.states(reason.state())), sender), palette::kDim,
              Face::Small);
  }
  ImGui::Unindent(px(10));
  ImGui::Dummy({0, px(3)});
}

}  // namespace

void WhyNotPanel::show(Workspace& workspace) {
  if (workspace.inspection() == nullptr) return;
  const proto::Inspection& npc = *workspace.inspection();
  if (std::exchange(shown_npc_, npc.npc()) != npc.npc()) height_ = 0;
  heading("WHY NOT?");
  if (workspace.may_look_back()) {
    label_at_right("LOOK BACK", palette::kAccent, Face::Tiny);
    tip("Run the last ticks again, to learn what stopped it before it was selected");
    if (ImGui::IsItemClicked()) workspace.look_back_wanted = true;
  }
  if (npc.why_not().empty() && npc.claims().empty()) {
    paragraph("Since it was selected, it has ignored no event, and no guard or wall has stopped it.", palette::kFaint,
              Face::Small);
  }
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(6), px(2)});
  for (int line = 0; line < std::min(npc.claims_size(), kMostReasons); ++line)
    show_claim_line(npc.npc(), npc.claims(line));
  for (int age = 0; age < std::min(npc.why_not_size(), kMostReasons); ++age) {
    show_reason(workspace.scene(), npc.npc(), npc.why_not(npc.why_not_size() - 1 - age));
  }
  ImGui::PopStyleVar();
  height_ = std::max<double>(height_, ImGui::GetCursorPosY() + ImGui::GetStyle().WindowPadding.y);
}

}  // namespace npcsim::viewer
