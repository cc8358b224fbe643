// Building the font atlas, and setting the style.
#include "ui/theme.hpp"

#include <unistd.h>

#include <array>
#include <initializer_list>
#include <utility>

#include "draw/shapes.hpp"

namespace npcsim::viewer {
namespace {

struct FaceSpec {
  float points = 0;
  bool strong = false;
};

// In the order of Face.
constexpr std::array<FaceSpec, 5> kFaces = {{{16, false}, {16, true}, {20, true}, {14, false}, {12, false}}};
constexpr double kShapeRadiusPoints = 4.5;

const char* first_readable(std::initializer_list<const char*> paths) {
  for (const char* path : paths) {
    if (access(path, R_OK) == 0) return path;
  }
  return nullptr;
}

void add_face(ImFontAtlas& atlas, FaceSpec spec, double scale) {
  // Latin, Greek, Cyrillic, punctuation and arrows.
  static constexpr std::array<ImWchar, 11> kLetters = {0x20,   0x17f,  0x391,  0x3c9,  0x400, 0x45f,
                                                       0x2013, 0x2026, 0x2190, 0x21bb, 0};
  const char* file = spec.strong ? first_readable({"/usr/share/fonts/opentype/inter/Inter-SemiBold.otf",
                                                   "/usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf"})
                                 : first_readable({"/usr/share/fonts/opentype/inter/Inter-Regular.otf",
                                                   "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"});
  ImFontConfig config;
  config.SizePixels = std::round(spec.points * static_cast<float>(scale));
  config.OversampleH = 1;  // glyphs are copied pixel for pixel
  config.PixelSnapH = true;
  config.RasterizerMultiply = 1.15F;
  if (file == nullptr || atlas.AddFontFromFileTTF(file, config.SizePixels, &config, kLetters.data()) == nullptr) {
    config.SizePixels = std::round(config.SizePixels * 13 / kFaces[0].points);  // ImGui's own font is drawn for 13
    atlas.AddFontDefault(&config);
  }
}

// Otherwise every count would tremble as it changes.
void give_digits_one_width(ImFont& face) {
  const float width = face.GetCharAdvance('0');
  for (ImFontGlyph& glyph : face.Glyphs) {
    if (glyph.Codepoint < '0' || glyph.Codepoint > '9') continue;
    const float shift = std::floor((width - glyph.AdvanceX) / 2);
    glyph.X0 += shift;
    glyph.X1 += shift;
    glyph.AdvanceX = width;
  }
  face.BuildLookupTable();
}

// ImGui's own font has none of these signs.
void stand_in_for_missing_signs(ImFont& face) {
  constexpr std::array<std::pair<ImWchar, ImWchar>, 6> kStandIns = {
      {{u'→', u'»'}, {u'↻', u'@'}, {u'•', u'·'}, {u'…', u'~'}, {u'—', u'-'}, {u'–', u'-'}}};
  for (const auto& [sign, stand_in] : kStandIns) {
    if (face.FindGlyphNoFallback(sign) == nullptr) face.AddRemapChar(sign, stand_in);
  }
}

// A shape's number is also that of its rectangle in the atlas.
void build_atlas(ImFontAtlas& atlas, double scale) {
  atlas.Clear();
  atlas.Flags |= ImFontAtlasFlags_NoBakedLines | ImFontAtlasFlags_NoMouseCursors;
  for (const FaceSpec spec : kFaces) add_face(atlas, spec, scale);
  std::array<Mask, kShapeCount> masks;
  for (int shape = 0; shape < kShapeCount; ++shape) {
    masks[shape] = make_mask(shape, kShapeRadiusPoints * scale);
    atlas.AddCustomRectRegular(masks[shape].side, masks[shape].side);
  }
  atlas.Build();
  for (int shape = 0; shape < kShapeCount; ++shape) {
    const ImFontAtlasCustomRect& room = *atlas.GetCustomRectByIndex(shape);
    for (int y = 0; y < room.Height; ++y) {
      std::copy_n(&masks[shape].body[y * room.Width], room.Width,
                  atlas.TexPixelsAlpha8 + (room.Y + y) * atlas.TexWidth + room.X);
    }
  }
  for (ImFont* face : atlas.Fonts) {
    give_digits_one_width(*face);
    stand_in_for_missing_signs(*face);
  }
}

void set_colors(ImGuiStyle& style) {
  const auto set = [&](std::initializer_list<ImGuiCol> parts, Color color, unsigned alpha = kOpaque) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(ink(color, alpha));
  };
  set({ImGuiCol_Text}, palette::kText);
  set({ImGuiCol_TextDisabled}, palette::kFaint);
  set({ImGuiCol_WindowBg}, palette::kPanel);
  set({ImGuiCol_Border, ImGuiCol_Separator}, palette::kBorder);
  set({ImGuiCol_PopupBg, ImGuiCol_FrameBg, ImGuiCol_Button}, palette::kRaised);
  set({ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
       ImGuiCol_ScrollbarGrab},
      palette::kHover);
  set({ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg}, palette::kChosen);
  set({ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive}, palette::kFaint);
  set({ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive}, palette::kAccent);
  set({ImGuiCol_ScrollbarBg}, palette::kPanel, 0);
}

}  // namespace

void apply_theme(double scale) {
  build_atlas(*ImGui::GetIO().Fonts, scale);
  ImGuiStyle style;
  style.WindowPadding = {12, 10};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {6, 5};
  style.FrameRounding = style.GrabRounding = 5;
  style.WindowRounding = style.PopupRounding = 7;
  style.ScrollbarSize = 10;
  style.GrabMinSize = 8;
  style.WindowBorderSize = 0;
  style.ScaleAllSizes(static_cast<float>(scale));
  style.WindowMinSize = {1, 1};
  style.AntiAliasedLinesUseTex = false;
  style.DisabledAlpha = 0.4F;
  set_colors(style);
  ImGui::GetStyle() = style;
  ImGui::GetIO().MouseDragThreshold = static_cast<float>(4 * scale);
}

ImFont* font(Face face) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(face)]; }

double ui_scale() { return font(Face::Body)->FontSize / kFaces[0].points; }

float px(double points) { return static_cast<float>(std::round(points * ui_scale())); }

void draw_shape(ImDrawList& list, Vec center, int shape, ImU32 color) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  const ImFontAtlasCustomRect& room = *atlas.GetCustomRectByIndex(shape);
  ImVec2 first;
  ImVec2 last;
  atlas.CalcCustomRectUV(&room, &first, &last);
  const Box box = cell_box(round_int(center.x), round_int(center.y)).grown(room.Width / 2);
  list.AddImage(atlas.TexID, im(box.corner()), im(box.corner() + box.size()), first, last, color);
}

}  // namespace npcsim::viewer
