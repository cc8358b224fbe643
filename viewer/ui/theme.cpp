// Building the font atlas, and setting the style.
#include "ui/theme.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string>
#include <utility>

#include "draw/imgui_versions.hpp"
#include "draw/shapes.hpp"
#include "draw/ui_raster.hpp"
#include "ui/font_files.hpp"

namespace npcsim::viewer {
namespace {

struct FaceSpec {
  float points = 0;
  bool strong = false;
};

// In the order of Face.
constexpr std::array<FaceSpec, 5> kFaces = {{{16, false}, {16, true}, {20, true}, {14, false}, {12, false}}};
constexpr double kShapeRadiusPoints = 4.5;

struct ShapeRoom {
  int rectangle = 0;  // in the atlas
  int side = 0;
};

std::array<ShapeRoom, kShapeCount> shape_rooms;

// Without a file, the face is ImGui's own.
void add_face(ImFontAtlas& atlas, FaceSpec spec, const std::string& file, double scale) {
  // Latin, Greek, Cyrillic, punctuation and arrows.
  static constexpr std::array<ImWchar, 11> kLetters = {0x20,   0x17f,  0x391,  0x3c9,  0x400, 0x45f,
                                                       0x2013, 0x2026, 0x2190, 0x21bb, 0};
  ImFontConfig config;
  config.SizePixels = std::round(spec.points * static_cast<float>(scale));
  config.OversampleH = 1;  // glyphs are copied pixel for pixel
  config.PixelSnapH = true;
  config.RasterizerMultiply = 1.15F;
  config.GlyphRanges = kLetters.data();
  if (file.empty() || atlas.AddFontFromFileTTF(file.c_str(), config.SizePixels, &config) == nullptr) {
    config.SizePixels = std::round(config.SizePixels * 13 / kFaces[0].points);  // ImGui's own font is drawn for 13
    atlas.AddFontDefault(&config);
  }
}

// Otherwise every count would tremble as it changes.
void give_digits_one_width(ImFont& face) {
  ImVector<ImFontGlyph>& glyphs = glyphs_of(face);
  const auto* zero =
      std::find_if(glyphs.begin(), glyphs.end(), [](const auto& glyph) { return glyph.Codepoint == '0'; });
  if (zero == glyphs.end()) return;
  const float width = zero->AdvanceX;
  for (ImFontGlyph& glyph : glyphs) {
    if (glyph.Codepoint < '0' || glyph.Codepoint > '9') continue;
    const float shift = std::floor((width - glyph.AdvanceX) / 2);
    glyph.X0 += shift;
    glyph.X1 += shift;
    glyph.AdvanceX = width;
  }
  index_glyphs(face);
}

// ImGui's own font has none of these signs.
void stand_in_for_missing_signs(ImFont& face) {
  constexpr std::array<std::pair<ImWchar, ImWchar>, 6> kStandIns = {
      {{u'→', u'»'}, {u'↻', u'@'}, {u'•', u'·'}, {u'…', u'~'}, {u'—', u'-'}, {u'–', u'-'}}};
  for (const auto& [sign, stand_in] : kStandIns) stand_in_if_missing(face, sign, stand_in);
}

void build_atlas(ImFontAtlas& atlas, double scale) {
  atlas.Clear();
  atlas.Flags |= ImFontAtlasFlags_NoBakedLines | ImFontAtlasFlags_NoMouseCursors;
  const std::string regular = find_font_file({"Inter-Regular.otf", "Inter-Regular.ttf", "DejaVuSans.ttf"});
  const std::string strong = find_font_file({"Inter-SemiBold.otf", "Inter-SemiBold.ttf", "DejaVuSans-Bold.ttf"});
  for (const FaceSpec spec : kFaces) add_face(atlas, spec, spec.strong && !strong.empty() ? strong : regular, scale);
  std::array<Mask, kShapeCount> masks;
  for (int shape = 0; shape < kShapeCount; ++shape) {
    masks[shape] = make_mask(shape, kShapeRadiusPoints * scale);
    const int side = masks[shape].side;
    shape_rooms[shape] = {atlas.AddCustomRectRegular(side, side), side};
  }
  const AtlasPixels pixels = pixels_of(atlas);
  for (int shape = 0; shape < kShapeCount; ++shape) {
    const auto [rectangle, side] = shape_rooms[shape];
    const Vec corner = vec(corner_in_atlas(atlas, rectangle));
    for (int y = 0; y < side; ++y) {
      std::copy_n(&masks[shape].body[y * side], side,
                  pixels.ink + (round_int(corner.y) + y) * pixels.width + round_int(corner.x));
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

float font_size(Face face) { return size_of(*font(face)); }

double ui_scale() { return font_size(Face::Body) / kFaces[0].points; }

float px(double points) { return static_cast<float>(std::round(points * ui_scale())); }

void draw_shape(ImDrawList& list, Vec center, int shape, ImU32 color) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  const auto [rectangle, side] = shape_rooms[shape];
  const Box box = cell_box(round_int(center.x), round_int(center.y)).grown(side / 2);
  const Vec first = vec(corner_in_atlas(atlas, rectangle));
  const auto uv = [&](Vec pixel) { return im({pixel.x * atlas.TexUvScale.x, pixel.y * atlas.TexUvScale.y}); };
  list.AddImage(atlas.TexID, im(box.corner()), im(box.corner() + box.size()), uv(first), uv(first + box.size()), color);
}

}  // namespace npcsim::viewer
