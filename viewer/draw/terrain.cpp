// Keeping the map at every scale, and drawing it.
#include "draw/terrain.hpp"

#include <array>
#include <utility>

namespace npcsim::viewer {
namespace {

constexpr double kReliefZoom = 7;
constexpr double kGridZoom = 12;

constexpr std::array<Color, kOpaque + 1> kGroundShades = [] {
  std::array<Color, kOpaque + 1> shades{};
  for (unsigned share = 0; share <= kOpaque; ++share) shades[share] = blend(palette::kFloor, palette::kWall, share);
  return shades;
}();

}  // namespace

Terrain::Terrain(int width, int height, std::string wall_bits)
    : bounds_{0, 0, width, height}, bits_(std::move(wall_bits)) {
  if (bounds_.empty()) return;
  for (int level = 1; std::max(width, height) >> level > 0; ++level) {
    shares_.emplace_back(static_cast<std::size_t>(blocks_across(level)) * blocks_down(level));
    for (int y = 0; y < blocks_down(level); ++y) {
      for (int x = 0; x < blocks_across(level); ++x) average_block(level, x, y);
    }
  }
}

Terrain::Terrain(int width, int height, std::vector<std::uint8_t> cells, std::vector<TerrainLook> looks)
    : bounds_{0, 0, width, height}, tints_(std::in_place, width, height, std::move(cells), std::move(looks)) {}

bool Terrain::is_wall(int x, int y) const {
  if (x < 0 || y < 0 || x >= bounds_.right || y >= bounds_.bottom) return false;
  return tints_ ? tints_->look_at(x, y).solid() : bit_at(x, y) != 0;
}

void Terrain::set_terrain(int x, int y, std::uint8_t terrain) {
  if (tints_) tints_->set(x, y, terrain);
}

void Terrain::set_wall(int x, int y, bool wall) {
  if (is_wall(x, y) == wall) return;
  bits_[byte_of(x, y)] ^= static_cast<char>(1 << (x & 7));
  for (int level = 1; level <= std::ssize(shares_); ++level) average_block(level, x >> level, y >> level);
}

unsigned Terrain::share_of_wall(int level, int x, int y) const {
  if (level == 0) return bit_at(x, y) * kOpaque;
  return shares_[level - 1][static_cast<std::size_t>(y) * blocks_across(level) + x];
}

void Terrain::average_block(int level, int x, int y) {
  const int finer = level - 1;
  const int right = std::min(2 * x + 1, blocks_across(finer) - 1);
  const int bottom = std::min(2 * y + 1, blocks_down(finer) - 1);
  const unsigned sum = share_of_wall(finer, 2 * x, 2 * y) + share_of_wall(finer, right, 2 * y) +
                       share_of_wall(finer, 2 * x, bottom) + share_of_wall(finer, right, bottom);
  shares_[finer][static_cast<std::size_t>(y) * blocks_across(level) + x] = static_cast<std::uint8_t>(sum / 4);
}

void Terrain::draw(Canvas& canvas, const Camera& camera) const {
  const Box view = camera.viewport().cut_to(canvas.bounds());
  const Box map = camera.to_screen(bounds_).cut_to(view);
  canvas.set_clip(view);
  if (map.empty()) {
    canvas.fill(view, palette::kVoid);
    return;
  }
  for (const Box& strip : view.around(map)) canvas.fill(strip, palette::kVoid);
  canvas.set_clip(map);
  draw_blocks(canvas, camera);
  if (camera.zoom() >= kGridZoom) draw_grid(canvas, camera);
  if (camera.zoom() >= kReliefZoom) draw_patterns(canvas, camera);
  if (camera.zoom() >= kReliefZoom) draw_relief(canvas, camera);
  canvas.set_clip(view);
}

// Uses the finest level whose blocks are a pixel or more, so that no thin wall falls between two pixels.
void Terrain::draw_blocks(Canvas& canvas, const Camera& camera) const {
  int level = 0;
  while (std::max(bounds_.right, bounds_.bottom) >> (level + 1) > 0 && camera.zoom() * (1 << level) < 1) ++level;
  const Box area = canvas.clip();
  const auto block_at = [&](double cell, int cells) { return std::clamp(floor_int(cell), 0, cells - 1) >> level; };

  std::vector<int> columns;
  columns.reserve(area.width());
  for (int x = area.left; x < area.right; ++x)
    columns.push_back(block_at(camera.to_map({x + 0.5, 0}).x, bounds_.right));
  int last_row = -1;
  for (int y = area.top; y < area.bottom; ++y) {
    const int row = block_at(camera.to_map({0, y + 0.5}).y, bounds_.bottom);
    Color* pixel = canvas.row(y) + area.left;
    if (row == std::exchange(last_row, row)) {
      std::copy_n(pixel - canvas.width(), area.width(), pixel);
    } else if (tints_) {
      tints_->paint_row(level, row, columns, pixel);
    } else if (level == 0) {
      const char* bits = &bits_[byte_of(0, row)];
      for (const int x : columns) *pixel++ = kGroundShades[(bits[x >> 3] >> (x & 7) & 1) * kOpaque];
    } else {
      const std::uint8_t* shares = &shares_[level - 1][static_cast<std::size_t>(row) * blocks_across(level)];
      for (const int x : columns) *pixel++ = kGroundShades[shares[x]];
    }
  }
}

void Terrain::draw_grid(Canvas& canvas, const Camera& camera) const {
  const Box cells = camera.cells_in_view().cut_to(bounds_);
  for (int y = cells.top; y < cells.bottom; ++y) {
    for (int x = cells.left; x < cells.right; ++x) {
      if (is_wall(x, y)) continue;
      const Box box = camera.to_screen(cell_box(x, y));
      const Color under = tints_ ? tints_->look_at(x, y).color : palette::kFloor;
      const Color line = under == palette::kFloor ? palette::kGrid : blend(under, palette::kWhite, 7);
      canvas.fill({box.left, box.top, box.right, box.top + 1}, line);
      canvas.fill({box.left, box.top, box.left + 1, box.bottom}, line);
    }
  }
}

// Level strokes on what stops only feet, and upright ones on what stops only sight.
void Terrain::draw_patterns(Canvas& canvas, const Camera& camera) const {
  if (!tints_) return;
  const double thickness = std::max(1, round_int(camera.zoom() / 24));
  const Box cells = camera.cells_in_view().cut_to(bounds_);
  for (int y = cells.top; y < cells.bottom; ++y) {
    for (int x = cells.left; x < cells.right; ++x) {
      const TerrainLook& look = tints_->look_at(x, y);
      if (look.stops_feet == look.stops_sight) continue;
      const Vec size = look.stops_feet ? Vec{camera.zoom() / 4, thickness} : Vec{thickness, camera.zoom() / 4};
      for (const Vec start : {Vec{0.2, 0.2}, Vec{0.6, 0.6}}) {
        canvas.fill(box_at(camera.to_screen(cell_box(x, y).corner() + start), size), palette::kWhite, 36);
      }
    }
  }
}

// A wall gets a bright edge where it meets the floor, and casts a shadow below it.
void Terrain::draw_relief(Canvas& canvas, const Camera& camera) const {
  const int edge = std::max(1, round_int(camera.zoom() / 24));
  const int shadow = round_int(camera.zoom() / 6);
  const Box cells = camera.cells_in_view().grown(1).cut_to(bounds_);
  for (int y = cells.top; y < cells.bottom; ++y) {
    for (int x = cells.left; x < cells.right; ++x) {
      if (!is_wall(x, y)) continue;
      const auto [left, top, right, bottom] = camera.to_screen(cell_box(x, y));
      if (!is_wall(x, y - 1)) canvas.fill({left, top, right, top + edge}, palette::kWallEdge);
      if (!is_wall(x - 1, y)) canvas.fill({left, top, left + edge, bottom}, palette::kWallEdge);
      if (!is_wall(x + 1, y)) canvas.fill({right - edge, top, right, bottom}, palette::kWallEdge);
      if (is_wall(x, y + 1)) continue;
      canvas.fill({left, bottom - edge, right, bottom}, palette::kWallEdge);
      canvas.fill({left, bottom, right, bottom + shadow}, palette::kVoid, 150);
    }
  }
}

}  // namespace npcsim::viewer
