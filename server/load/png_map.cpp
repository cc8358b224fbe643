#include "load/png_map.hpp"

#include <fmt/core.h>
#include <stb_image.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <memory>

namespace npcsim::load {
namespace {

constexpr std::uint32_t kBlack = 0x000000;
constexpr std::uint32_t kWhite = 0xFFFFFF;

std::map<std::uint32_t, LegendEntry> legend_by_colour(const MapChoice& choice) {
  std::map<std::uint32_t, LegendEntry> entries;
  for (const LegendEntry& entry : choice.legend) {
    const std::string& key = entry.key.text;
    std::uint32_t colour = 0;
    if (key.size() != 7 || key[0] != '#' || std::from_chars(&key[1], &key[7], colour, 16).ptr != &key[7]) {
      if (choice.is_stand_in) continue;
      throw InputError(entry.key.where,
                       fmt::format("a picture's legend has colours such as \"#0000ff\", not '{}'", key));
    }
    if (!entries.emplace(colour, entry).second) throw InputError(entry.key.where, "the legend has this colour twice");
  }
  if (entries.empty()) return entries;
  entries.try_emplace(kBlack, LegendEntry{.terrain = nav::kWall});
  entries.try_emplace(kWhite, LegendEntry{});
  return entries;
}

// Transparent counts as white.
std::uint32_t colour_of(const stbi_uc* pixel) {
  return pixel[3] < 128 ? kWhite : static_cast<std::uint32_t>(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

std::string legend_advice(std::uint32_t colour, Cell cell, std::string_view fault) {
  return fmt::format(
      R"(the colour #{0:06x} at {1},{2} {3}; say what it is under [map]: legend = {{ "#{0:06x}" = "wall" }})", colour,
      cell.x, cell.y, fault);
}

void read_by_brightness(const stbi_uc* pixel, const Location& where, MapDraft& draft) {
  for (Cell cell; cell.y < draft.walls().height(); ++cell.y) {
    for (cell.x = 0; cell.x < draft.walls().width(); ++cell.x, pixel += 4) {
      if (pixel[3] < 128) continue;
      const bool is_dark = 299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2] < 128'000;
      if (is_dark) draft.block(cell);
      const bool is_plain = is_dark ? std::max({pixel[0], pixel[1], pixel[2]}) < 96  //
                                    : std::min({pixel[0], pixel[1], pixel[2]}) >= 160;
      if (is_plain || !draft.warnings.empty()) continue;
      draft.warn(where, legend_advice(colour_of(pixel), cell, is_dark ? "is taken for wall" : "is taken for ground"));
    }
  }
  draft.walls_taken = "the dark pixels";
}

void read_by_legend(const stbi_uc* pixel, const std::map<std::uint32_t, LegendEntry>& legend, const Location& where,
                    MapDraft& draft) {
  auto entry = legend.begin();
  for (Cell cell; cell.y < draft.walls().height(); ++cell.y) {
    for (cell.x = 0; cell.x < draft.walls().width(); ++cell.x, pixel += 4) {
      const std::uint32_t colour = colour_of(pixel);
      if (entry->first != colour) entry = legend.find(colour);
      if (entry == legend.end()) throw InputError(where, legend_advice(colour, cell, "is not in the legend"));
      draft.paint(cell, entry->second.terrain);
      draft.mark(cell, entry->second, where);
    }
  }
  draft.settle();
}

}  // namespace

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG\r\n\x1a\n"); }

MapDraft read_png_map(std::string_view bytes, const MapChoice& choice) {
  const Location where{std::make_shared<SourceFile>(SourceFile{choice.path})};
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto size = static_cast<int>(bytes.size());
  int width = 0;
  int height = 0;
  int channels = 0;
  constexpr const char* kDamaged = "this PNG is damaged or cut short";
  if (stbi_info_from_memory(data, size, &width, &height, &channels) == 0) throw InputError(where, kDamaged);
  if (std::int64_t{width} * height > kMaxPngPixels) {
    throw InputError(where, fmt::format("the picture has more than the limit of {} pixels", kMaxPngPixels));
  }
  MapDraft draft(make_grid(width, height, true, where), choice.terrains);
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(data, size, &width, &height, &channels, 4), stbi_image_free);
  if (!pixels) throw InputError(where, kDamaged);
  if (const auto legend = legend_by_colour(choice); legend.empty()) {
    read_by_brightness(pixels.get(), where, draft);
  } else {
    read_by_legend(pixels.get(), legend, where, draft);
  }
  return draft;
}

}  // namespace npcsim::load
