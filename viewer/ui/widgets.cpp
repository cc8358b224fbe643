// Widgets, in terms of Dear ImGui's.
#include "ui/widgets.hpp"

#include <imgui_stdlib.h>

#include <bit>
#include <cfloat>
#include <cmath>
#include <utility>

#include "client/journal.hpp"
#include "proto/world.pb.h"

namespace npcsim::viewer {
namespace {

constexpr ImGuiWindowFlags kFixedWindow = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                          ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing;

// An error's last line points into the one above by a space a letter, but this font's spaces are narrower.
std::string with_carets_aligned(std::string_view text, Face face) {
  std::string aligned;
  std::string_view above;
  for (std::size_t start = 0; start <= text.size();) {
    const std::string_view line = text.substr(start, text.find('\n', start) - start);
    if (start > 0) aligned += '\n';
    if (line.ends_with('^') && line.find_first_not_of(" \t") + 1 == line.size()) {
      std::size_t bytes = 0;
      for (std::size_t letter = 1; letter < line.size() && bytes < above.size(); ++letter) {
        do ++bytes;
        while (bytes < above.size() && (above[bytes] & 0xC0) == 0x80);
      }
      const auto spaces = std::lround(text_size(above.substr(0, bytes), face).x / text_size(" ", face).x);
      aligned.append(static_cast<std::size_t>(spaces), ' ') += '^';
    } else {
      aligned += line;
    }
    above = line;
    start += line.size() + 1;
  }
  return aligned;
}

}  // namespace

void panel(const char* name, const Box& box, ImGuiWindowFlags flags, const std::function<void()>& content) {
  if (box.empty()) return;
  ImGui::SetNextWindowPos(im(box.corner()));
  ImGui::SetNextWindowSize(im(box.size()));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  const bool shown = ImGui::Begin(name, nullptr, flags | kFixedWindow | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
  if (shown) content();
  ImGui::End();
}

void card(const char* name, Vec anchor, Vec pivot, Color edge, const std::function<void()>& content) {
  ImGui::SetNextWindowPos(im(anchor), ImGuiCond_Always, im(pivot));

  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, px(1));
  ImGui::PushStyleColor(ImGuiCol_Border, ink(edge));
  const bool shown = ImGui::Begin(name, nullptr, kFixedWindow | ImGuiWindowFlags_AlwaysAutoResize);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
  if (shown) content();
  ImGui::End();
}

void heading(const char* title) {
  if (ImGui::GetCursorPosY() > ImGui::GetStyle().WindowPadding.y) ImGui::Dummy({0, px(4)});
  label(title, palette::kDim, Face::Tiny);
}

void label(std::string_view text, Color color, Face face) {
  ImGui::PushFont(font(face));
  ImGui::PushStyleColor(ImGuiCol_Text, ink(color));
  ImGui::TextUnformatted(printable(text).c_str());
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

void paragraph(std::string_view text, Color color, Face face, float width) {
  ImGui::PushTextWrapPos(width > 0 ? ImGui::GetCursorPosX() + width : 0);
  label(with_carets_aligned(text, face), color, face);
  ImGui::PopTextWrapPos();
}

void label_at_right(std::string_view text, Color color, Face face) {
  ImGui::SameLine();
  const double spare = ImGui::GetContentRegionAvail().x - text_size(text, face).x;
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + static_cast<float>(std::max(spare, 0.0)));
  label(text, color, face);
}

void row_name(std::string_view name) {
  const float width = std::floor(ImGui::GetContentRegionAvail().x * 0.42F);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::PushClipRect(corner, {corner.x + width - px(4), corner.y + ImGui::GetFrameHeight()}, true);
  ImGui::AlignTextToFramePadding();
  ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(ink(palette::kDim)), "%s", printable(name).c_str());
  ImGui::PopClipRect();
  if (ImGui::GetItemRectSize().x > width) tip(name);
  ImGui::SameLine(ImGui::GetStyle().WindowPadding.x + width);
  ImGui::SetNextItemWidth(-FLT_MIN);
}

bool variable_name(std::string_view name, bool is_plotted, float name_width, float value_width) {
  const float room = ImGui::GetContentRegionAvail().x;
  const float needed = ImGui::CalcTextSize(printable(name).c_str()).x + px(8);
  if (name_width == 0) name_width = std::floor(std::max(room * 0.42F, std::min(needed, room * 0.68F)));
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size = {std::max(name_width, 1.0F), ImGui::GetFrameHeight()};
  const bool clicked = ImGui::InvisibleButton("name", size);
  const Color color = is_plotted ? palette::kAccent : ImGui::IsItemHovered() ? palette::kText : palette::kDim;
  tip(std::string(name) + (is_plotted ? "\nClick to remove its plot." : "\nClick to plot it over time."));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(corner, {corner.x + size.x - px(3), corner.y + size.y}, true);
  list.AddText({corner.x, corner.y + ImGui::GetStyle().FramePadding.y}, ink(color), printable(name).c_str());
  list.PopClipRect();
  ImGui::SameLine(0, 0);
  ImGui::SetNextItemWidth(value_width > 0 ? value_width : -FLT_MIN);
  return clicked;
}

bool folding_heading(const char* title) {
  ImGuiStorage& memory = *ImGui::GetStateStorage();
  const ImGuiID id = ImGui::GetID(title);
  const bool open = memory.GetBool(id, true);
  heading(open ? title : (std::string(title) + "  …").c_str());
  tip(open ? "Click to fold" : "Click to unfold");
  if (ImGui::IsItemClicked()) memory.SetBool(id, !open);
  return open;
}

void state_label(const Look& look, std::string_view name) {
  ImGui::Dummy({px(12), ImGui::GetTextLineHeight()});
  const Vec center = (vec(ImGui::GetItemRectMin()) + vec(ImGui::GetItemRectMax())) * 0.5;
  draw_shape(*ImGui::GetWindowDrawList(), center, look.shape, ink(look.color));
  ImGui::SameLine();
  label(name);
}

void tip(std::string_view text) {
  if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyMouseDown()) return;
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
  ImGui::BeginTooltip();
  paragraph(text, palette::kText, Face::Small, px(380));
  ImGui::EndTooltip();
  ImGui::PopStyleVar();
}

void flow(std::string_view text) {
  ImGui::SameLine();
  const double width = ImGui::CalcTextSize(printable(text).c_str()).x + 2 * ImGui::GetStyle().FramePadding.x;
  if (width > ImGui::GetContentRegionAvail().x) ImGui::NewLine();
}

bool button(std::string_view text, bool chosen) {
  if (chosen) {
    ImGui::PushStyleColor(ImGuiCol_Button, ink(palette::kChosen));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, ink(blend(palette::kChosen, palette::kAccent, 40)));
  }
  const bool pressed = ImGui::Button((printable(text) + "##button").c_str());
  if (chosen) ImGui::PopStyleColor(2);
  return pressed;
}

void toggle(const char* text, bool& on, std::string_view help) {
  if (button(text, on)) on = !on;
  tip(help);
}

bool entry(const char* id, const char* hint, std::string& text) {
  return ImGui::InputTextWithHint(id, hint, &text,
                                  ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll) &&
         !text.empty();
}

std::optional<std::string> value_editor(const proto::Scene& scene, const proto::NamedValue& value) {
  constexpr int kLongestMenu = 300;
  std::string text = printable(value.text());
  // A summary may be older than the scene.
  const bool is_enum = value.has_enumeration() && std::cmp_less(value.enumeration(), scene.enums_size());
  if (!is_enum || scene.enums(value.enumeration()).values_size() > kLongestMenu) {
    return entry("##value", "", text) ? std::optional(text) : std::nullopt;
  }
  std::optional<std::string> chosen;
  if (!ImGui::BeginCombo("##names", text.c_str())) return chosen;
  for (const std::string& name : scene.enums(value.enumeration()).values()) {
    if (ImGui::Selectable((printable(name) + "##name").c_str(), name == value.text())) chosen = name;
  }
  ImGui::EndCombo();
  return chosen;
}

Vec text_size(std::string_view text, Face face) {
  return vec(font(face)->CalcTextSizeA(font_size(face), FLT_MAX, 0, printable(text).c_str()));
}

void draw_text(Vec corner, std::string_view text, ImU32 color, Face face) {
  ImGui::GetWindowDrawList()->AddText(font(face), font_size(face), im(corner), color, printable(text).c_str());
}

void draw_picture(const Canvas& picture, Vec corner) {
  corner = {std::floor(corner.x), std::floor(corner.y)};
  ImGui::GetWindowDrawList()->AddImage(std::bit_cast<ImTextureID>(&picture), im(corner),
                                       im(corner + picture.bounds().size()));
}

void draw_breakpoint_dot(Vec center) {
  ImGui::GetWindowDrawList()->AddCircleFilled(im(center), px(5), ink(palette::kPanel));
  ImGui::GetWindowDrawList()->AddCircleFilled(im(center), px(4), ink(palette::kBad));
}

}  // namespace npcsim::viewer
