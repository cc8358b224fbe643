// The help overlay: every key and mouse action.
#include <initializer_list>

#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace npcsim::viewer {
namespace {

struct HelpLine {
  const char* keys;
  const char* effect;
};

void help_section(const char* title, std::initializer_list<HelpLine> lines) {
  ImGui::Dummy({0, px(6)});
  label(title, palette::kAccent, Face::Tiny);
  for (const HelpLine& line : lines) {
    label(line.keys, palette::kText, Face::Strong);
    ImGui::SameLine(0, std::max(px(130) - ImGui::GetItemRectSize().x, px(6)));
    label(line.effect, palette::kDim);
  }
}

void help_on_looking() {
  help_section("LOOK", {{"Drag, arrows", "Pan"},
                        {"Wheel,  +  -", "Zoom"},
                        {"0,  Home", "Show the whole map"},
                        {"R,  V,  E", "Routes, sight, events"},
                        {"M,  L,  C", "The machine, the log, the plots"},
                        {"P", "Hide or show the panels"}});
  help_section("INSPECT", {{"Click", "Select an NPC"},
                           {"/", "Find by id or selector"},
                           {"F", "Follow it"},
                           {"Click a name", "Plot that variable"},
                           {"Esc", "Drop the seek, tool or selection"}});
  help_section("WINDOW", {{"?,  F1", "This help"}, {"Ctrl+Q", "Quit"}});
}

void help_on_changing() {
  help_section("TIME", {{"Space", "Pause or resume"},
                        {",   .", "One tick back or forward"},
                        {"<   >", "Twenty ticks"},
                        {"[   ]", "Slower, faster"},
                        {"B", "Break on an expression"},
                        {"Click the machine", "Break there; with Shift, for this NPC"}});
  help_section("PLAY", {{"T", "Take over the NPC, or let it go"},
                        {"Arrows, WASD", "Steer it"},
                        {"Right click", "Send it there"},
                        {"1 to 9", "Send it an event"},
                        {"X,  G", "Draw walls, paint terrain"},
                        {"N", "Spawn NPCs"},
                        {"Delete", "Remove the NPC"}});
}

}  // namespace

void help_overlay(Workspace& workspace, const Box& area) {
  ImGui::SetNextWindowFocus();
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(28), px(22)});
  card("help", area.center(), {0.5, 0.5}, palette::kFaint, [&] {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const Box window = box_at(vec(ImGui::GetWindowPos()), vec(ImGui::GetWindowSize()));
    list.PushClipRectFullScreen();
    for (const Box& shade : area.around(window)) {
      list.AddRectFilled(im(shade.corner()), im(shade.corner() + shade.size()), ink(palette::kVoid, 170));
    }
    list.PopClipRect();
    label("Keys and mouse", palette::kText, Face::Title);
    ImGui::BeginGroup();
    help_on_looking();
    ImGui::EndGroup();
    ImGui::SameLine(0, px(44));
    ImGui::BeginGroup();
    help_on_changing();
    ImGui::EndGroup();
    if (!ImGui::IsWindowAppearing() && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) workspace.help_shown = false;
  });
  ImGui::PopStyleVar();
}

}  // namespace npcsim::viewer
