// Showing, adding and removing breakpoints.
#include "ui/breakpoints_panel.hpp"

#include <cfloat>

#include "ui/widgets.hpp"

namespace npcsim::viewer {
namespace {

void toggle_for(Workspace& workspace, proto::Breakpoint breakpoint, bool selected_only) {
  if (selected_only && workspace.selected) breakpoint.set_npc(*workspace.selected);
  workspace.controls.toggle_breakpoint(breakpoint);
}

template <class Test>
bool any_breakpoint(const Workspace& workspace, const Test& test) {
  const auto& breakpoints = workspace.session.status().breakpoints();
  return std::any_of(breakpoints.begin(), breakpoints.end(), test);
}

bool choice(const std::string& text, bool chosen) {
  return ImGui::Selectable((printable(text) + "##choice").c_str(), chosen);
}

void expectation_menu(Workspace& workspace) {
  if (!ImGui::BeginCombo("##expectation", "Expectation", ImGuiComboFlags_NoArrowButton)) return;
  const auto offer = [&](const std::string& text, const std::string& name) {
    proto::Breakpoint breakpoint;
    breakpoint.set_expectation_fails(name);
    const bool set = any_breakpoint(workspace, [&](const proto::Breakpoint& other) {
      return other.has_expectation_fails() && other.expectation_fails() == name;
    });
    if (choice(text, set)) workspace.controls.toggle_breakpoint(breakpoint);
  };
  offer("Break when any fails", "");
  for (const std::string& name : workspace.scene().expectations()) offer(name, name);
  ImGui::EndCombo();
}

void breakpoint_row(Workspace& workspace, const proto::Breakpoint& breakpoint) {
  const proto::Status& status = workspace.session.status();
  const bool hit = status.has_halt() && status.halt().breakpoint_id() == breakpoint.id();
  const Vec corner = vec(ImGui::GetCursorScreenPos());
  if (ImGui::InvisibleButton("remove", {px(12), ImGui::GetTextLineHeight()})) {
    workspace.controls.remove_breakpoint(breakpoint.id());
  }
  tip("Remove this breakpoint");
  draw_breakpoint_dot(corner + Vec{px(6), px(7)});
  ImGui::SameLine();
  paragraph(breakpoint.text(), hit ? palette::kLit : palette::kText, Face::Small);
}

}  // namespace

void toggle_breakpoint(Workspace& workspace, const proto::State& entered, bool selected_only) {
  proto::Breakpoint breakpoint;
  breakpoint.set_enters_state(entered.name());
  toggle_for(workspace, breakpoint, selected_only);
}

void toggle_breakpoint(Workspace& workspace, std::uint32_t transition, bool selected_only) {
  proto::Breakpoint breakpoint;
  breakpoint.set_takes_transition(transition);
  toggle_for(workspace, breakpoint, selected_only);
}

void toggle_breakpoint_on_leaving(Workspace& workspace, const proto::State& left, bool selected_only) {
  proto::Breakpoint breakpoint;
  breakpoint.set_leaves_state(left.name());
  toggle_for(workspace, breakpoint, selected_only);
}

bool breaks_on(const Workspace& workspace, const proto::State& state) {
  return any_breakpoint(workspace, [&](const proto::Breakpoint& breakpoint) {
    return breakpoint.enters_state() == state.name() || breakpoint.leaves_state() == state.name();
  });
}

bool breaks_on(const Workspace& workspace, std::uint32_t transition) {
  return any_breakpoint(workspace, [&](const proto::Breakpoint& breakpoint) {
    return breakpoint.has_takes_transition() && breakpoint.takes_transition() == transition;
  });
}

void BreakpointsPanel::show(Workspace& workspace) {
  heading("BREAKPOINTS");
  ImGui::BeginDisabled(!workspace.session.may_control());
  ImGui::SetNextItemWidth(-FLT_MIN);
  workspace.answer_prompt(Prompt::Condition);
  if (entry("##condition", "Break when this turns true", condition_)) add_condition(workspace);
  tip("An expression, such as: count(monster.rage) > 3  (B)");
  ImGui::SetNextItemWidth(std::floor(ImGui::GetContentRegionAvail().x * 0.55F));
  scope_menu(workspace);
  if (workspace.scene().expectations_size() > 0) {
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    expectation_menu(workspace);
  }
  for (const proto::Breakpoint& breakpoint : workspace.session.status().breakpoints()) {
    ImGui::PushID(static_cast<int>(breakpoint.id()));
    breakpoint_row(workspace, breakpoint);
    ImGui::PopID();
  }
  ImGui::EndDisabled();
  if (workspace.session.status().breakpoints().empty()) {
    paragraph("Or click a state or a transition in the machine.", palette::kFaint, Face::Small);
  }
}

void BreakpointsPanel::scope_menu(const Workspace& workspace) {
  if (scope_ == Scope::Selected && !workspace.selected) scope_ = Scope::World;
  const auto wording = [](Scope scope, const std::string& selector) -> std::string {
    if (scope == Scope::Selector) return "for any " + printable(selector);
    return scope == Scope::World ? "for the world" : "for this NPC";
  };
  if (!ImGui::BeginCombo("##scope", wording(scope_, selector_).c_str(), ImGuiComboFlags_NoArrowButton)) return;
  const auto offer = [&](Scope scope, const std::string& selector) {
    if (!choice(wording(scope, selector), scope == scope_ && selector == selector_)) return;
    scope_ = scope;
    selector_ = selector;
  };
  offer(Scope::World, "");
  if (workspace.selected) offer(Scope::Selected, "");
  for (const proto::Machine& machine : workspace.scene().machines()) offer(Scope::Selector, machine.name());
  ImGui::EndCombo();
}

void BreakpointsPanel::add_condition(Workspace& workspace) const {
  proto::Breakpoint breakpoint;
  breakpoint.mutable_condition()->set_expression(condition_);
  if (scope_ == Scope::Selector) breakpoint.mutable_condition()->set_subjects(selector_);
  if (scope_ == Scope::Selected && workspace.selected) breakpoint.set_npc(*workspace.selected);
  workspace.controls.add_breakpoint(breakpoint);
}

}  // namespace npcsim::viewer
