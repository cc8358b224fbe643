#include "draw/imgui_versions.hpp"

#include <bit>

namespace npcsim::viewer {

void prepare_context() {
  ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 18900
  io.ConfigInputTrickleEventQueue = false;
#else
  for (int key = 0; key < ImGuiKey_COUNT; ++key) io.KeyMap[key] = key;
#endif
#if IMGUI_VERSION_NUM >= 19200
  io.Fonts->TexDesiredFormat = ImTextureFormat_Alpha8;
#endif
}

#if IMGUI_VERSION_NUM >= 18900

void give_key(ImGuiKey key, bool down) { ImGui::GetIO().AddKeyEvent(key, down); }

void give_modifiers(bool control, bool shift) {
  give_key(ImGuiMod_Ctrl, control);
  give_key(ImGuiMod_Shift, shift);
}

void give_pointer(ImVec2 place) { ImGui::GetIO().AddMousePosEvent(place.x, place.y); }

void give_button(ImGuiMouseButton button, bool down) { ImGui::GetIO().AddMouseButtonEvent(button, down); }

void give_wheel(ImVec2 notches) { ImGui::GetIO().AddMouseWheelEvent(notches.x, notches.y); }

#else

void give_key(ImGuiKey key, bool down) { ImGui::GetIO().KeysDown[key] = down; }

void give_modifiers(bool control, bool shift) {
  ImGui::GetIO().KeyCtrl = control;
  ImGui::GetIO().KeyShift = shift;
}

void give_pointer(ImVec2 place) { ImGui::GetIO().MousePos = place; }

void give_button(ImGuiMouseButton button, bool down) { ImGui::GetIO().MouseDown[button] = down; }

void give_wheel(ImVec2 notches) {
  ImGui::GetIO().MouseWheelH += notches.x;
  ImGui::GetIO().MouseWheel += notches.y;
}

#endif

#if IMGUI_VERSION_NUM >= 19200

float size_of(const ImFont& face) { return face.LegacySize; }

ImVector<ImFontGlyph>& glyphs_of(ImFont& face) { return face.GetFontBaked(size_of(face))->Glyphs; }

void index_glyphs(ImFont& face) {
  ImFontBaked& baked = *face.GetFontBaked(size_of(face));
  for (const ImFontGlyph& glyph : baked.Glyphs) {
    const int code = static_cast<int>(glyph.Codepoint);
    if (code < baked.IndexAdvanceX.Size) baked.IndexAdvanceX[code] = glyph.AdvanceX;
  }
}

// AddRemapChar acts only on glyphs that are yet to be loaded.
void stand_in_if_missing(ImFont& face, ImWchar sign, ImWchar stand_in) {
  ImFontBaked& baked = *face.GetFontBaked(size_of(face));
  if (face.IsGlyphInFont(sign) || sign >= baked.IndexLookup.Size) return;
  baked.IndexLookup[sign] = baked.IndexLookup[stand_in];
  baked.IndexAdvanceX[sign] = baked.IndexAdvanceX[stand_in];
}

ImVec2 corner_in_atlas(ImFontAtlas& atlas, int rectangle) {
  ImFontAtlasRect room;
  atlas.GetCustomRect(rectangle, &room);
  return {static_cast<float>(room.x), static_cast<float>(room.y)};
}

const Canvas* picture_of(const ImDrawCmd& command) { return std::bit_cast<const Canvas*>(command.TexRef._TexID); }

#else

float size_of(const ImFont& face) { return face.FontSize; }

ImVector<ImFontGlyph>& glyphs_of(ImFont& face) { return face.Glyphs; }

void index_glyphs(ImFont& face) { face.BuildLookupTable(); }

void stand_in_if_missing(ImFont& face, ImWchar sign, ImWchar stand_in) {
  if (face.FindGlyphNoFallback(sign) == nullptr) face.AddRemapChar(sign, stand_in);
}

ImVec2 corner_in_atlas(ImFontAtlas& atlas, int rectangle) {
  const ImFontAtlasCustomRect& room = *atlas.GetCustomRectByIndex(rectangle);
  return {static_cast<float>(room.X), static_cast<float>(room.Y)};
}

const Canvas* picture_of(const ImDrawCmd& command) { return std::bit_cast<const Canvas*>(command.TextureId); }

#endif

}  // namespace npcsim::viewer
