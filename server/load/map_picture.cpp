#include "load/map_picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "load/canvas.hpp"

namespace npcsim::load {
namespace {

class MapPicture {
 public:
  explicit MapPicture(const program::Map& map)
      : map_(map),
        longest_(std::max(map.walls.width(), map.walls.height())),
        side_(longest_ > kLargestSide ? kLargestSide : longest_ * std::clamp(kUsualSide / longest_, 1, kLargestCell)),
        end_(corner_of({map.walls.width(), map.walls.height()})),
        key_(make_key()),
        canvas_(end_.x + 2 * kMargin + key_width(), std::max(end_.y, key_row(std::ssize(key_))) + kMargin, kPaper) {}

  std::string draw() {
    draw_cells();
    draw_rulers();
    draw_places();
    for (const program::MapObject& object : map_.objects) {
      if (!label_of(object).empty()) draw_object(pixel_of(object.position), object_colours_.at(label_of(object)));
    }
    draw_names();
    draw_key();
    return canvas_.to_png();
  }

 private:
  using Colour = Canvas::Colour;
  using Pixel = Canvas::Pixel;

  enum class Symbol : std::uint8_t { None, Patch, Frame, Line, Disc };

  struct KeyRow {
    Symbol symbol;
    Colour colour;
    std::string text;
  };

  static constexpr int kUsualSide = 1100;
  static constexpr int kLargestSide = 4096;
  static constexpr int kLargestCell = 48;
  static constexpr int kMargin = 32;
  static constexpr int kKeyRowHeight = 26;
  static constexpr std::size_t kMostKinds = 24;  // of objects, in the key
  static constexpr std::size_t kLongestLabel = 28;
  static constexpr Colour kPaper = 0xFFFFFF;
  static constexpr Colour kInk = 0x202020;
  static constexpr Colour kPlaceColour = 0x1565C0;
  static constexpr Colour kLineColour = 0xD81B60;

  // Cold for what stops feet, green for what stops only sight, and warm for the rest. Each kind has its own shade.
  Colour terrain_colour(std::size_t id) const {
    constexpr std::array<Colour, 4> kStopping{0x7FB2E0, 0x9C8AC9, 0x5FB5B5, 0x8794A8};
    constexpr std::array<Colour, 3> kHiding{0x6FAE5F, 0x9DBB61, 0x4F8F6B};
    constexpr std::array<Colour, 6> kOpen{0xB98F62, 0xE8CF7A, 0xC9DFA0, 0xE3A987, 0xBDB5AA, 0xE5B8CF};
    if (id == nav::kGround) return 0xF1EEE6;
    if (id == nav::kWall) return 0x40444C;
    const auto family = [&](std::size_t of) {
      const nav::TerrainTraits& traits = map_.terrains[of].traits;
      return !traits.walk ? std::span<const Colour>(kStopping) : traits.see ? std::span<const Colour>(kOpen) : kHiding;
    };
    std::size_t rank = 0;
    for (std::size_t earlier = nav::kWall + 1; earlier < id; ++earlier)
      rank += family(earlier).data() == family(id).data();
    return family(id)[rank % family(id).size()] - static_cast<Colour>(rank / family(id).size() % 5) * 0x121212;
  }

  static std::string_view label_of(const program::MapObject& object) {
    return object.kind.empty() ? object.name : object.kind;
  }

  std::vector<KeyRow> make_key() {
    constexpr std::array<Colour, 12> kBright{0xE53935, 0x43A047, 0xFB8C00, 0x8E24AA, 0x00ACC1, 0xFDD835,
                                             0x6D4C41, 0xF48FB1, 0x3949AB, 0xAEEA00, 0x00695C, 0xFFFFFF};
    std::vector<KeyRow> key{
        {Symbol::None, kInk, fmt::format("{} by {} cells", map_.walls.width(), map_.walls.height())}};
    std::array<bool, nav::kMaxTerrains> is_shown{true, true};
    for (const nav::TerrainId terrain : map_.cells) is_shown[terrain] = true;
    for (std::size_t id = 0; id < map_.terrains.size(); ++id) {
      const nav::TerrainTraits& traits = map_.terrains[id].traits;
      if (!is_shown[id]) continue;
      const std::string cost = "cost " + format_fixed(traits.cost * kOne / nav::kUnitCost);
      key.push_back({Symbol::Patch, terrain_colour(id),
                     fmt::format("{}: {}{}", map_.terrains[id].name.substr(0, kLongestLabel),
                                 traits.walk ? cost : "no walking", traits.see ? "" : ", no sight")});
    }
    if (!map_.places.empty()) key.push_back({Symbol::Frame, kPlaceColour, "named place or area"});
    if (!map_.lines.empty()) key.push_back({Symbol::Line, kLineColour, "line, from its large dot"});
    std::map<std::string_view, std::size_t> counts;
    for (const program::MapObject& object : map_.objects) ++counts[label_of(object)];
    counts.erase("");
    for (const auto& [label, count] : counts) {
      const std::size_t rank = object_colours_.size();
      const Colour colour = object_colours_[label] = rank < kMostKinds ? kBright[rank % kBright.size()] : 0x9E9E9E;
      if (rank < kMostKinds)
        key.push_back({Symbol::Disc, colour, fmt::format("{} ({})", label.substr(0, kLongestLabel), count)});
      if (rank == kMostKinds) key.push_back({Symbol::Disc, colour, "other objects"});
    }
    return key;
  }

  int key_width() const {
    int width = 0;
    for (const KeyRow& row : key_) width = std::max(width, kKeyRowHeight + 2 * Canvas::text_width(row.text));
    return width;
  }

  static int key_row(std::ptrdiff_t row) { return kMargin + static_cast<int>(row) * kKeyRowHeight; }
  int scaled(std::int64_t fixed) const { return kMargin + static_cast<int>(fixed * side_ / to_fixed(longest_)); }
  Pixel pixel_of(Point point) const { return {scaled(point.x), scaled(point.y)}; }
  Pixel corner_of(Cell cell) const { return {scaled(to_fixed(cell.x)), scaled(to_fixed(cell.y))}; }
  int cell_pixels() const { return side_ / longest_; }

  void draw_cells() {
    std::vector<Colour> colours(map_.terrains.size());
    for (std::size_t id = 0; id < colours.size(); ++id) colours[id] = terrain_colour(id);
    // Where cells share a pixel, the blocked ones are drawn last, so that no thin wall is lost.
    const int gap = cell_pixels() >= 8 ? 1 : 0;
    canvas_.fill(corner_of({}), end_, 0xDDD9CF);
    for (const bool open : {true, false}) {
      std::size_t index = 0;
      for (Cell cell; cell.y < map_.walls.height(); ++cell.y) {
        for (cell.x = 0; cell.x < map_.walls.width(); ++cell.x, ++index) {
          if (map_.walls.open(cell) != open) continue;
          const Pixel start = corner_of(cell);
          const Pixel end = corner_of({cell.x + 1, cell.y + 1});
          const int inset = open ? gap : 0;
          canvas_.fill(start, {std::max(end.x - inset, start.x + 1), std::max(end.y - inset, start.y + 1)},
                       colours[map_.cells.empty() ? (open ? nav::kGround : nav::kWall) : map_.cells[index]]);
        }
      }
    }
  }

  void draw_rulers() {
    int step = 1;
    while (scaled(to_fixed(step)) - kMargin < 40) step *= std::to_string(step)[0] == '1' ? 5 : 2;
    for (int at = 0; at < longest_; at += step) {
      const std::string number = std::to_string(at);
      const int middle = scaled(to_fixed(at) + kOne / 2);
      const int width = Canvas::text_width(number);
      if (at < map_.walls.width()) canvas_.text({middle - width / 2, kMargin - 12}, number, kInk);
      if (at < map_.walls.height()) canvas_.text({kMargin - width - 2, middle - 4}, number, kInk);
    }
  }

  void draw_line(std::span<const Pixel> points) {
    for (std::size_t at = 0; at < points.size(); ++at) {
      if (at > 0) canvas_.line(points[at - 1], points[at], kLineColour);
      canvas_.disc(points[at], at == 0 ? std::clamp(cell_pixels() / 4, 2, 7) + 4 : 2, kLineColour);
    }
  }

  void draw_places() {
    for (program::PlaceId place = 0; place < map_.places.size(); ++place) {
      const auto [first, last] = map_.cells_of(place);
      if (map_.points_of(place).empty())
        canvas_.frame(corner_of(first), corner_of({last.x + 1, last.y + 1}), kPlaceColour);
    }
    for (const auto& [place, points] : map_.lines) {
      std::vector<Pixel> pixels(points.size());
      std::ranges::transform(points, pixels.begin(), [&](Point point) { return pixel_of(point); });
      if (map_.polygons.contains(place)) canvas_.line(pixels.back(), pixels.front(), kLineColour);
      draw_line(pixels);
    }
  }

  void draw_object(Pixel centre, Colour colour) {
    const int radius = std::clamp(cell_pixels() / 4, 2, 7);
    canvas_.disc(centre, radius + 1, kInk);
    canvas_.disc(centre, radius, colour);
  }

  // A name that many share is in the key, and one that would hide another is left out.
  void draw_names() {
    constexpr int kSlot = 6;
    std::map<std::string_view, int> uses;
    for (const program::Place& place : map_.places) ++uses[place.name];
    std::set<std::pair<int, int>> taken;
    for (program::PlaceId place = 0; place < map_.places.size(); ++place) {
      const std::string name = map_.places[place].name.substr(0, kLongestLabel);
      if (uses[map_.places[place].name] > 2) continue;
      const auto points = map_.points_of(place);
      Pixel start = points.empty() ? corner_of(map_.places[place].cells.first) : pixel_of(points[0]);
      const int width = Canvas::text_width(name) + 3;
      start = {std::clamp(end_.x - width, 0, start.x), start.y - Canvas::kTextHeight - (points.empty() ? 2 : 12)};
      const Pixel end{start.x + width, start.y + Canvas::kTextHeight + 2};
      std::vector<std::pair<int, int>> slots;
      for (int y = start.y / kSlot; y <= end.y / kSlot; ++y) {
        for (int x = start.x / kSlot; x <= end.x / kSlot; ++x) slots.emplace_back(x, y);
      }
      if (std::ranges::any_of(slots, [&](const auto& slot) { return taken.contains(slot); })) continue;
      taken.insert(slots.begin(), slots.end());
      canvas_.fill(start, end, points.empty() ? kPlaceColour : kLineColour);
      canvas_.text({start.x + 2, start.y + 2}, name, kPaper);
    }
  }

  void draw_key() {
    const int left = end_.x + kMargin;
    int top = key_row(0);
    for (const auto& [symbol, colour, text] : key_) {
      if (symbol == Symbol::Patch) canvas_.fill({left - 1, top - 1}, {left + 17, top + 17}, kInk);
      if (symbol == Symbol::Patch) canvas_.fill({left, top}, {left + 16, top + 16}, colour);
      if (symbol == Symbol::Frame) canvas_.frame({left, top}, {left + 16, top + 16}, colour);
      if (symbol == Symbol::Line) canvas_.line({left, top + 14}, {left + 16, top + 2}, colour);
      if (symbol == Symbol::Disc) draw_object({left + 8, top + 8}, colour);
      canvas_.text({left + (symbol == Symbol::None ? 0 : kKeyRowHeight), top}, text, kInk, 2);
      top += kKeyRowHeight;
    }
  }

  const program::Map& map_;
  int longest_;  // side, in cells
  int side_;     // the same in pixels
  Pixel end_;    // of the map
  std::map<std::string_view, Colour> object_colours_;
  std::vector<KeyRow> key_;
  Canvas canvas_;
};

}  // namespace

std::string draw_map(const program::Map& map) { return MapPicture(map).draw(); }

}  // namespace npcsim::load
