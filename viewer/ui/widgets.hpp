// The small pieces that panels are made of. Any text may come from a server, so none is ever taken as a format.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "draw/canvas.hpp"
#include "draw/shapes.hpp"
#include "ui/theme.hpp"

namespace npcsim::proto {
class NamedValue;
class Scene;
}  // namespace npcsim::proto

namespace npcsim::viewer {

// A window that fills `box`, and cannot be moved.
void panel(const char* name, const Box& box, ImGuiWindowFlags flags, const std::function<void()>& content);
// A rounded window as large as its content. `pivot` says which point of it, from (0, 0) to (1, 1), is at `anchor`.
void card(const char* name, Vec anchor, Vec pivot, Color edge, const std::function<void()>& content);

void heading(const char* title);
void label(std::string_view text, Color color = palette::kText, Face face = Face::Body);
// Wraps at the window's edge, or after `width` pixels.
void paragraph(std::string_view text, Color color = palette::kText, Face face = Face::Body, float width = 0);
void label_at_right(std::string_view text, Color color = palette::kText, Face face = Face::Body);
// Starts a row with a name; the next widget fills the rest of it.
void row_name(std::string_view name);
// The same for a variable, which a click on its name plots. True on that click.
// The name takes `name_width` pixels and the next widget `value_width`; by default, they fill the row.
bool variable_name(std::string_view name, bool is_plotted, float name_width = 0, float value_width = 0);
// A heading that a click folds. Gives whether its section is open.
bool folding_heading(const char* title);
void state_label(const Look& look, std::string_view name);
// For the last widget.
void tip(std::string_view text);
// Puts the next widget beside the last, if one with this text fits there.
void flow(std::string_view text);

bool button(std::string_view text, bool chosen = false);
// A button that flips `on`, with a tip.
void toggle(const char* text, bool& on, std::string_view help);
// A text box that keeps what was typed. True on Enter.
bool entry(const char* id, const char* hint, std::string& text);
// A text box that shows `value` until it is edited, and gives the new text on Enter. For an enum, a menu.
std::optional<std::string> value_editor(const proto::Scene& scene, const proto::NamedValue& value);

// These draw at a place on the screen, and take no room in the layout.
Vec text_size(std::string_view text, Face face);
void draw_text(Vec corner, std::string_view text, ImU32 color, Face face = Face::Body);
void draw_picture(const Canvas& picture, Vec corner);
void draw_breakpoint_dot(Vec center);

}  // namespace npcsim::viewer
