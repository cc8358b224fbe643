// The inspector's sections, from the top down.
#include "ui/inspector_panel.hpp"

#include <fmt/core.h>

#include <cfloat>
#include <utility>

#include "ui/panels.hpp"
#include "ui/widgets.hpp"
#include "ui/words.hpp"

namespace npcsim::viewer {
namespace {

constexpr int kMostRows = 200;

std::string place_text(const proto::Point& point) { return fmt::format("{:.2f}, {:.2f}", point.x(), point.y()); }

void fact(std::string_view name, std::string_view value) {
  label(name, palette::kDim, Face::Small);
  label_at_right(value, palette::kText, Face::Small);
}

void active_states(const Workspace& workspace, const proto::Inspection& npc) {
  for (int region = 0; region < std::min(npc.states_size(), kMostRows); ++region) {
    const proto::State& state = workspace.scene().states(npc.states(region));
    state_label(workspace.look(npc.states(region)), state.name());
    tip(describe(workspace.scene(), state));
  }
}

void npc_buttons(Workspace& workspace, const proto::Inspection& npc) {
  toggle("Follow", workspace.following, "Keep the camera on it (F)");
  ImGui::BeginDisabled(!workspace.session.may_control());
  flow("Take over");
  if (button("Take over", npc.controlled())) workspace.toggle_take_over();
  tip("Steer it yourself, with the arrows, WASD or a right click (T)");
  flow("Remove");
  if (button("Remove")) workspace.controls.remove(npc.npc());
  tip("Take it out of the world (Delete)");
  ImGui::EndDisabled();
}

std::string whereabouts(const proto::Inspection& npc) {
  const std::string text = "at " + place_text(npc.position());
  if (!npc.route().empty()) {
    return fmt::format("{}  ·  {} {} to {}", text, npc.route_size(), npc.route_size() == 1 ? "leg" : "legs",
                       place_text(*npc.route().rbegin()));
  }
  if (npc.has_held()) return fmt::format("{}  ·  blocks cell {}, {}", text, npc.held().x(), npc.held().y());
  return text + (npc.arrived() ? "  ·  arrived" : "  ·  no route");
}

void sight_slider(int& radius) {
  ImGui::SetNextItemWidth(-FLT_MIN);
  ImGui::PushStyleColor(ImGuiCol_SliderGrab, ink(palette::kAccent, 110));
  ImGui::SliderInt("##sight", &radius, 1, 64, "sight shown: %d cells", ImGuiSliderFlags_AlwaysClamp);
  ImGui::PopStyleColor();
}

void timers(const Workspace& workspace, const proto::Inspection& npc) {
  const proto::Scene& scene = workspace.scene();
  const auto due = [&](std::uint32_t tick) {
    const double ticks = static_cast<double>(tick) - workspace.session.snapshot().tick();
    return fmt::format("in {:.2f}s", ticks * static_cast<double>(scene.tick_us()) / 1e6);
  };
  if (npc.next_think_tick() > workspace.session.snapshot().tick() && npc.next_think_tick() < INT32_MAX) {
    fact("thinks", due(npc.next_think_tick()));
  }
  for (int index = 0; index < std::min(npc.timers_size(), kMostRows); ++index) {
    const proto::Transition& transition = scene.transitions(npc.timers(index).transition());
    std::string name = trigger_of(transition);
    if (transition.has_to_state()) name += fmt::format(" → {}", own_name(scene.states(transition.to_state())));
    fact(name, due(npc.timers(index).due_tick()));
    tip(describe(scene, transition));
  }
}

// Only a number's later decimals may be out of sight: without any other digit, or its unit, it would be misread.
std::string_view needed_part(const proto::NamedValue& variable) {
  const std::string_view text = variable.text();
  return variable.value().has_number() ? text.substr(0, std::min(text.find('.'), text.size()) + 2) : text;
}

// Where there are many, numbers, times and truths with short names stand two to a row.
// One that has had a long value keeps a row to itself, so that the rows do not swap at every tick.
void variables(Workspace& workspace, const proto::Inspection& npc, std::set<std::string>& long_ones) {
  constexpr int kMostInOneColumn = 8;
  const float half = std::floor((ImGui::GetContentRegionAvail().x - px(8)) / 2);
  const float short_value = px(54);
  const auto is_short = [&](const proto::NamedValue& variable) {
    const proto::Value& value = variable.value();
    return npc.variables_size() > kMostInOneColumn &&
           (value.has_number() || value.has_boolean() || value.has_duration_us()) &&
           text_size(variable.name(), Face::Small).x + px(3) <= half - short_value &&
           !long_ones.contains(variable.name());
  };
  for (int index = 0; index < std::min(npc.variables_size(), kMostRows); ++index) {
    const proto::NamedValue& variable = npc.variables(index);
    if (text_size(needed_part(variable), Face::Small).x > short_value - ImGui::GetStyle().FramePadding.x)
      long_ones.insert(variable.name());
  }
  for (const bool in_pairs : {true, false}) {
    int shown = 0;
    for (int index = 0; index < std::min(npc.variables_size(), kMostRows); ++index) {
      const proto::NamedValue& variable = npc.variables(index);
      if (is_short(variable) != in_pairs) continue;
      if (in_pairs && shown++ % 2 == 1) ImGui::SameLine(0, px(8));
      ImGui::PushID(index);
      if (variable_name(variable.name(), workspace.is_plotted(variable.name(), npc.npc()),
                        in_pairs ? half - short_value : 0, in_pairs ? short_value : 0)) {
        workspace.toggle_plot(variable.name(), npc.npc(), variable.value().has_point());
      }
      ImGui::BeginDisabled(!workspace.session.may_control());
      if (const auto text = value_editor(workspace.scene(), variable))
        workspace.controls.set_variable(npc.npc(), variable.name(), *text);
      if (in_pairs && !ImGui::IsItemActive()) tip(variable.text());
      ImGui::EndDisabled();
      ImGui::PopID();
    }
  }
}

void event_buttons(Workspace& workspace, const proto::Inspection& npc) {
  const std::vector<std::string> events = workspace.events_of_selected();
  if (events.empty() || !folding_heading("SEND AN EVENT")) return;
  ImGui::BeginDisabled(!workspace.session.may_control());
  for (std::size_t index = 0; index < events.size(); ++index) {
    if (index > 0) flow(events[index]);
    if (button(events[index])) workspace.controls.send_event(npc.npc(), events[index], workspace.event_value);
    if (index < 9) tip(fmt::format("Send it to this NPC ({})", index + 1));
  }
  flow("value 000");
  ImGui::SetNextItemWidth(px(68));
  ImGui::InputDouble("##event value", &workspace.event_value, 0, 0, "value %g");
  tip("The value that the event carries");
  ImGui::EndDisabled();
}

void transition_row(Workspace& workspace, const proto::Taken& taken, bool latest) {
  const proto::Scene& scene = workspace.scene();
  const Vec corner = vec(ImGui::GetCursorScreenPos());
  if (ImGui::Selectable("##taken", false, 0, {0, px(31)})) workspace.controls.seek(taken.tick());
  tip((taken.has_transition() ? describe(scene, scene.transitions(taken.transition())) + "\n" : "") +
      "Click to go to that tick.");
  const Look& look = workspace.look(taken.to_state());
  draw_shape(*ImGui::GetWindowDrawList(), corner + Vec{px(6), px(8)}, look.shape, ink(look.color));
  const proto::State& from = scene.states(taken.from_state());
  const proto::State& to = scene.states(taken.to_state());
  std::string title = fmt::format("{} → {}", name_in_machine(from), name_in_machine(to));
  if (text_size(title, Face::Body).x > ImGui::GetContentRegionAvail().x - px(18)) {
    title = fmt::format("{} → {}", own_name(from), own_name(to));
  }
  draw_text(corner + Vec{px(18), 0}, title, ink(latest ? palette::kLit : palette::kText));
  const std::string sender =
      taken.has_sender() && taken.sender() != taken.npc() ? fmt::format(" from NPC {}", taken.sender()) : "";
  draw_text(corner + Vec{px(18), px(17)},
            fmt::format("{}{}, tick {}", taken.cause(), sender, with_commas(taken.tick())), ink(palette::kDim),
            Face::Small);
}

// The list has a fixed height, so that what is below it stays put.
void last_transitions(Workspace& workspace, const proto::Inspection& npc) {
  if (!folding_heading("LAST TRANSITIONS")) return;
  ImGui::BeginChild("transitions", {0, px(npc.variables_size() > kManyVariables ? 68 : 104)});
  if (npc.taken().empty()) label("None lately.", palette::kFaint, Face::Small);
  for (int age = 0; age < std::min(npc.taken_size(), kMostRows); ++age) {
    ImGui::PushID(age);
    transition_row(workspace, npc.taken(npc.taken_size() - 1 - age), age == 0);
    ImGui::PopID();
  }
  ImGui::EndChild();
}

}  // namespace

void InspectorPanel::show(Workspace& workspace) {
  if (!workspace.selected) {
    heading("INSPECTOR");
    return paragraph("Click an NPC, or press / to find one, and see what it is doing and why.", palette::kFaint);
  }
  label(fmt::format("NPC {}", *workspace.selected), palette::kText, Face::Title);
  if (workspace.inspection() == nullptr) {
    if (workspace.session.idle()) paragraph("No such NPC is alive at this tick.", palette::kDim);
    return;
  }
  const proto::Inspection& npc = *workspace.inspection();
  if (std::exchange(shown_npc_, npc.npc()) != npc.npc()) {
    result_.clear();
    long_variables_.clear();
    height_ = 0;
  }
  if (npc.controlled()) label_at_right("controlled", palette::kGood, Face::Small);
  active_states(workspace, npc);
  label(whereabouts(npc), palette::kDim, Face::Small);
  npc_buttons(workspace, npc);
  last_transitions(workspace, npc);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(7), px(2)});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(3), px(3)});
  ImGui::PushFont(font(Face::Small));
  event_buttons(workspace, npc);
  if (folding_heading("VARIABLES AND TIMERS")) {
    variables(workspace, npc, long_variables_);
    timers(workspace, npc);
  }
  evaluator(workspace, npc);
  if (workspace.overlays.sight || npc.has_fov()) sight_slider(workspace.sight_radius);
  ImGui::PopFont();
  ImGui::PopStyleVar(2);
  height_ = std::max<double>(height_, ImGui::GetCursorPosY() + ImGui::GetStyle().WindowPadding.y);
}

void InspectorPanel::evaluator(Workspace& workspace, const proto::Inspection& npc) {
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (entry("##evaluate", "Evaluate as this NPC", expression_)) {
    result_.clear();
    evaluated_ = expression_;
    workspace.controls.evaluate(expression_, npc.npc(), [this](const std::string& value) { result_ = value; });
  }
  if (result_.empty()) return;
  if (button("Plot", workspace.is_plotted(evaluated_, npc.npc()))) workspace.toggle_plot(evaluated_, npc.npc());
  ImGui::SameLine(0, px(6));
  paragraph("= " + result_, palette::kAccent, Face::Small);
}

}  // namespace npcsim::viewer
