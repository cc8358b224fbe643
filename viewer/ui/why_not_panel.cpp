// Why not: the events that the selected NPC ignored, the guards that stopped it and the moves that found no way.
#include <fmt/core.h>

#include "ui/panels.hpp"
#include "ui/widgets.hpp"
#include "ui/words.hpp"

namespace npcsim::viewer {
namespace {

constexpr int kMostReasons = 32;
constexpr int kMostValuesSeen = 16;

void show_failure(const std::string& what, const proto::WhyNot& reason) {
  paragraph(what, palette::kBad, Face::Small);
  for (int index = 0; index < std::min(reason.seen_size(), kMostValuesSeen); ++index) {
    paragraph(fmt::format("{} = {}", abridged(reason.seen(index).name(), 80), reason.seen(index).text()), palette::kDim,
              Face::Small);
  }
}

void show_reason(const proto::Scene& scene, std::uint32_t npc, const proto::WhyNot& reason) {
  const proto::Transition* transition = reason.has_transition() ? &scene.transitions(reason.transition()) : nullptr;
  std::string title = transition != nullptr ? trigger_of(*transition) : reason.event();
  if (!reason.refused_move().empty()) title = abridged(reason.refused_move(), 80);
  if (transition != nullptr && transition->has_to_state()) {
    title += fmt::format(" → {}", own_name(scene.states(transition->to_state())));
  }
  label(title);
  if (transition != nullptr) tip(describe(scene, *transition));
  const std::string times = reason.times() > 1 ? with_commas(reason.times()) + "×, " : "";
  label_at_right(times + "tick " + with_commas(reason.tick()), palette::kDim, Face::Small);
  ImGui::Indent(px(10));
  if (transition != nullptr) {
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

void why_not_panel(const Workspace& workspace) {
  if (workspace.inspection() == nullptr) return;
  const proto::Inspection& npc = *workspace.inspection();
  heading("WHY NOT?");
  if (npc.why_not().empty()) {
    paragraph("Since it was selected, it has ignored no event, and no guard or wall has stopped it.", palette::kFaint,
              Face::Small);
  }
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(6), px(2)});
  for (int age = 0; age < std::min(npc.why_not_size(), kMostReasons); ++age) {
    show_reason(workspace.scene(), npc.npc(), npc.why_not(npc.why_not_size() - 1 - age));
  }
  ImGui::PopStyleVar();
}

}  // namespace npcsim::viewer
