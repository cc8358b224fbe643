// All that differs between the versions of Dear ImGui: 1.89 changed its input, and 1.92 its fonts and textures.
#pragma once

#include <imgui.h>

#include "draw/canvas.hpp"

namespace npcsim::viewer {

// The first four are where W, A, S and D are on an American keyboard, whatever is printed on them.
#if IMGUI_VERSION_NUM >= 18900
// They borrow the names of keys that the viewer has no other use for.
inline constexpr ImGuiKey kKeyNorth = ImGuiKey_Keypad8;
inline constexpr ImGuiKey kKeyWest = ImGuiKey_Keypad4;
inline constexpr ImGuiKey kKeySouth = ImGuiKey_Keypad2;
inline constexpr ImGuiKey kKeyEast = ImGuiKey_Keypad6;
inline constexpr ImGuiKey kKeyHelp = ImGuiKey_F1;
#else
enum ExtraKey { kKeyNorth = ImGuiKey_COUNT, kKeyWest, kKeySouth, kKeyEast, kKeyHelp };
#endif

// Sets up a new context. Whatever input is given between two frames is seen together in the second.
void prepare_context();
void give_key(ImGuiKey key, bool down);
void give_modifiers(bool control, bool shift);
void give_pointer(ImVec2 place);
void give_button(ImGuiMouseButton button, bool down);
void give_wheel(ImVec2 notches);

// The size at which the font was added.
float size_of(const ImFont& face);
// Of a font whose atlas is built. After changing them, call `index_glyphs`.
ImVector<ImFontGlyph>& glyphs_of(ImFont& face);
void index_glyphs(ImFont& face);
// Call it after the atlas is built.
void stand_in_if_missing(ImFont& face, ImWchar sign, ImWchar stand_in);

// The corner of a custom rectangle in a built atlas.
ImVec2 corner_in_atlas(ImFontAtlas& atlas, int rectangle);
// What a command draws from, or null for the atlas.
const Canvas* picture_of(const ImDrawCmd& command);

}  // namespace npcsim::viewer
