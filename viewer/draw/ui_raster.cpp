// Rectangles and glyphs, which are nearly all of the pixels, are recognised and drawn directly; the rest as triangles.
#include "draw/ui_raster.hpp"

#include <imgui.h>

#include <array>

#include "draw/imgui_versions.hpp"

namespace npcsim::viewer {
namespace {

unsigned alpha_of(const ImDrawVert& vertex) { return vertex.col >> IM_COL32_A_SHIFT & 0xff; }

Color color_of(const ImDrawVert& vertex) {
  return (vertex.col >> IM_COL32_R_SHIFT & 0xff) << 16 | (vertex.col >> IM_COL32_G_SHIFT & 0xff) << 8 |
         (vertex.col >> IM_COL32_B_SHIFT & 0xff);
}

// The first pixel whose centre is at or after `edge`. Shapes that share an edge thus share no pixel.
int pixel_from(double edge) { return -floor_int(0.5 - edge); }

Box pixels_between(const ImVec2& first, const ImVec2& last) {
  return {pixel_from(first.x), pixel_from(first.y), pixel_from(last.x), pixel_from(last.y)};
}

bool is_rectangle(const ImDrawVert* vertices, const ImDrawIdx* index) {
  if (index[3] != index[0] || index[4] != index[2]) return false;
  const ImDrawVert& a = vertices[index[0]];
  const ImDrawVert& b = vertices[index[1]];
  const ImDrawVert& c = vertices[index[2]];
  const ImDrawVert& d = vertices[index[5]];
  return a.pos.y == b.pos.y && b.pos.x == c.pos.x && c.pos.y == d.pos.y && d.pos.x == a.pos.x && a.pos.x < c.pos.x &&
         a.pos.y < c.pos.y && a.col == b.col && a.col == c.col && a.col == d.col;
}

void draw_glyph(Canvas& canvas, const ImDrawVert& first, const ImDrawVert& last, const AtlasPixels& atlas) {
  const Box whole = pixels_between(first.pos, last.pos);
  const int to_atlas_x = round_int(first.uv.x * static_cast<float>(atlas.width)) - whole.left;
  const int to_atlas_y = round_int(first.uv.y * static_cast<float>(atlas.height)) - whole.top;
  const Box in_atlas = {-to_atlas_x, -to_atlas_y, atlas.width - to_atlas_x, atlas.height - to_atlas_y};
  const Box area = whole.cut_to(canvas.clip()).cut_to(in_atlas);
  const Color color = color_of(first);
  const unsigned alpha = alpha_of(first) + 1;
  for (int y = area.top; y < area.bottom; ++y) {
    const unsigned char* ink = atlas.ink + (y + to_atlas_y) * atlas.width;
    Color* pixels = canvas.row(y);
    for (int x = area.left; x < area.right; ++x) pixels[x] = blend(pixels[x], color, ink[x + to_atlas_x] * alpha >> 8);
  }
}

void draw_triangle(Canvas& canvas, std::array<const ImDrawVert*, 3> corners) {
  std::sort(corners.begin(), corners.end(), [](const auto* a, const auto* b) { return a->pos.y < b->pos.y; });
  const Vec top = {corners[0]->pos.x, corners[0]->pos.y};
  const Vec middle = {corners[1]->pos.x, corners[1]->pos.y};
  const Vec bottom = {corners[2]->pos.x, corners[2]->pos.y};
  const Vec down = bottom - top;
  const Vec across = middle - top;
  const double area = across.x * down.y - down.x * across.y;
  if (!std::isnormal(area)) return;

  const double alpha = alpha_of(*corners[0]);
  const double to_middle = alpha_of(*corners[1]) - alpha;
  const double to_bottom = alpha_of(*corners[2]) - alpha;
  const Vec fade =
      Vec{to_middle * down.y - to_bottom * across.y, to_bottom * across.x - to_middle * down.x} * (1 / area);
  const Color color = color_of(*corners[0]);
  const auto x_at = [](Vec from, Vec to, double y) {
    return from.x + (y - from.y) * (to.x - from.x) / (to.y - from.y);
  };

  const Box clip = canvas.clip();
  const int end_y = std::min(pixel_from(bottom.y), clip.bottom);
  for (int y = std::max(pixel_from(top.y), clip.top); y < end_y; ++y) {
    const double center = y + 0.5;
    const int one = pixel_from(x_at(top, bottom, center));
    const int other = pixel_from(center < middle.y ? x_at(top, middle, center) : x_at(middle, bottom, center));
    const int begin_x = std::max(std::min(one, other), clip.left);
    const int end_x = std::min(std::max(one, other), clip.right);
    if (fade == Vec{}) {
      canvas.fill({begin_x, y, end_x, y + 1}, color, alpha_of(*corners[0]));
      continue;
    }
    for (int x = begin_x; x < end_x; ++x) {
      const int strength = round_int(alpha + dot(fade, Vec{x + 0.5, center} - top));
      canvas.row(y)[x] = blend(canvas.row(y)[x], color, std::clamp<int>(strength, 0, kOpaque));
    }
  }
}

void draw_command(Canvas& canvas, const ImDrawList& list, const ImDrawCmd& command, const AtlasPixels& atlas) {
  canvas.set_clip(pixels_between({command.ClipRect.x, command.ClipRect.y}, {command.ClipRect.z, command.ClipRect.w}));
  const ImDrawVert* vertices = list.VtxBuffer.Data + command.VtxOffset;
  const ImDrawIdx* index = list.IdxBuffer.Data + command.IdxOffset;
  const ImDrawIdx* const end = index + command.ElemCount;
  while (index < end) {
    const ImDrawVert& first = vertices[index[0]];
    const ImDrawVert& last = vertices[index[2]];
    if (end - index < 6 || !is_rectangle(vertices, index)) {
      draw_triangle(canvas, {&first, &vertices[index[1]], &last});
      index += 3;
      continue;
    }
    const Box box = pixels_between(first.pos, last.pos);
    if (const Canvas* picture = picture_of(command)) {
      canvas.paste(*picture, box.left, box.top);
    } else if (first.uv.x == last.uv.x) {
      canvas.fill(box, color_of(first), alpha_of(first));
    } else {
      draw_glyph(canvas, first, last, atlas);
    }
    index += 6;
  }
}

}  // namespace

AtlasPixels pixels_of(ImFontAtlas& fonts) {
  AtlasPixels atlas;
  fonts.GetTexDataAsAlpha8(&atlas.ink, &atlas.width, &atlas.height);
  return atlas;
}

void draw_ui(Canvas& canvas, const ImDrawData& ui, ImFontAtlas& fonts) {
  const AtlasPixels atlas = pixels_of(fonts);
  for (int list = 0; list < ui.CmdListsCount; ++list) {
    for (const ImDrawCmd& command : ui.CmdLists[list]->CmdBuffer)
      draw_command(canvas, *ui.CmdLists[list], command, atlas);
  }
}

}  // namespace npcsim::viewer
