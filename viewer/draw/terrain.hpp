// The map's floor, walls and other terrain, drawn in a time that follows the pixels and not the cells.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "draw/camera.hpp"
#include "draw/canvas.hpp"
#include "draw/tints.hpp"

namespace npcsim::viewer {

class Terrain {
 public:
  Terrain() = default;
  // `wall_bits` is laid out as in the protocol's Bitmap.
  Terrain(int width, int height, std::string wall_bits);
  // For a map with more than ground and wall. Then a wall is whatever stops both feet and sight.
  Terrain(int width, int height, std::vector<std::uint8_t> cells, std::vector<TerrainLook> looks);

  const Box& bounds() const { return bounds_; }
  // False off the map.
  bool is_wall(int x, int y) const;
  // For a map made in the first way, and in the second.
  void set_wall(int x, int y, bool wall);
  void set_terrain(int x, int y, std::uint8_t terrain);

  // Fills the camera's whole viewport.
  void draw(Canvas& canvas, const Camera& camera) const;

 private:
  std::size_t byte_of(int x, int y) const { return static_cast<std::size_t>(y) * ((bounds_.right + 7) / 8) + x / 8; }
  unsigned bit_at(int x, int y) const { return static_cast<unsigned char>(bits_[byte_of(x, y)]) >> (x & 7) & 1U; }
  int blocks_across(int level) const { return ((bounds_.right - 1) >> level) + 1; }
  int blocks_down(int level) const { return ((bounds_.bottom - 1) >> level) + 1; }
  unsigned share_of_wall(int level, int x, int y) const;
  void average_block(int level, int x, int y);

  void draw_blocks(Canvas& canvas, const Camera& camera) const;
  void draw_grid(Canvas& canvas, const Camera& camera) const;
  void draw_relief(Canvas& canvas, const Camera& camera) const;
  void draw_patterns(Canvas& canvas, const Camera& camera) const;

  Box bounds_;
  std::string bits_;
  // shares_[level - 1] says how much of each square of 2^level cells a side is wall, from 0 to kOpaque.
  std::vector<std::vector<std::uint8_t>> shares_;
  std::optional<Tints> tints_;  // in place of those two
};

}  // namespace npcsim::viewer
