// The scenario's params, with sliders, and the world's variables.
#include <fmt/core.h>

#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace npcsim::viewer {
namespace {

// The slider reaches four times the first value seen, in whole steps if that was a whole number. The param is set on
// release, since each change compiles the rules again.
std::optional<std::string> param_slider(double value, const char* unit) {
  ImGuiStorage& memory = *ImGui::GetStateStorage();
  const auto present = static_cast<float>(std::clamp(std::isnan(value) ? 0 : value, -1e9, 1e9));
  const float first = *memory.GetFloatRef(ImGui::GetID("first"), present);
  const float reach = std::max({4 * std::abs(first), std::abs(present), first == 0 ? 10.0F : 0.0F});
  const bool fraction = first > 0 && first < 1 && present <= 1 && *unit == '\0';
  const bool whole = first == std::round(first) && *unit == '\0';
  float dragged = present;
  ImGui::PushStyleColor(ImGuiCol_SliderGrab, ink(palette::kAccent, 170));
  const bool moved =
      ImGui::SliderFloat("##slider", &dragged, std::min(first, present) < 0 ? -reach : 0, fraction ? 1 : reach, "",
                         ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  ImGui::PopStyleColor();
  if (moved) memory.SetFloat(ImGui::GetID("dragged"), dragged);
  std::string text = fmt::format("{:.{}f}{}", memory.GetFloat(ImGui::GetID("dragged"), present), whole ? 0 : 2, unit);
  if (ImGui::IsItemActive()) ImGui::SetTooltip("%s", text.c_str());
  if (ImGui::IsItemDeactivatedAfterEdit()) return text;
  return std::nullopt;
}

std::optional<std::string> param_editor(const proto::Scene& scene, const proto::NamedValue& param) {
  const proto::Value& value = param.value();
  if (value.has_boolean()) {
    bool on = value.boolean();
    if (ImGui::Checkbox("##on", &on)) return on ? "true" : "false";
    return std::nullopt;
  }
  std::optional<std::string> slid;
  if (value.has_number() || value.has_duration_us()) {
    const float box_width = std::max<float>(px(48), text_size(param.text(), Face::Body).x + px(17));
    ImGui::SetNextItemWidth(-box_width - px(3));
    slid = value.has_number() ? param_slider(value.number(), "")
                              : param_slider(static_cast<double>(value.duration_us()) / 1e6, "s");
    ImGui::SameLine(0, px(3));
    ImGui::SetNextItemWidth(box_width);
  }
  const std::optional<std::string> typed = value_editor(scene, param);
  return typed ? typed : slid;
}

// Shows the rows that are in sight, and calls `edit` for each.
template <class Edit>
void value_rows(const char* title, const google::protobuf::RepeatedPtrField<proto::NamedValue>& values,
                const Edit& edit) {
  if (values.empty()) return;
  heading(title);
  ImGui::PushID(title);
  ImGuiListClipper clipper;
  clipper.Begin(values.size(), ImGui::GetFrameHeightWithSpacing());
  while (clipper.Step()) {
    for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
      ImGui::PushID(values[index].name().c_str());
      edit(values[index]);
      ImGui::PopID();
    }
  }
  ImGui::PopID();
}

}  // namespace

void values_panel(Workspace& workspace) {
  const bool watches_only = !workspace.session.may_control();
  ImGui::BeginDisabled(watches_only);
  value_rows("PARAMS", workspace.scene().params(), [&](const proto::NamedValue& param) {
    row_name(param.name());
    if (const auto text = param_editor(workspace.scene(), param)) workspace.controls.set_param(param.name(), *text);
  });
  ImGui::EndDisabled();
  value_rows("WORLD", workspace.summary.world(), [&](const proto::NamedValue& variable) {
    const std::string expression = "world." + variable.name();
    if (variable_name(variable.name(), workspace.is_plotted(expression, std::nullopt)))
      workspace.toggle_plot(expression, std::nullopt, variable.value().has_point());
    ImGui::BeginDisabled(watches_only);
    if (const auto text = value_editor(workspace.scene(), variable))
      workspace.controls.set_world_variable(variable.name(), *text);
    ImGui::EndDisabled();
  });
}

}  // namespace npcsim::viewer
