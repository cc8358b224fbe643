// The colours of a map that has more terrains than ground and wall, at every scale.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "draw/color.hpp"

namespace npcsim::viewer {

// How the cells of one terrain are drawn. Seen close, what stops feet or sight shows without colour too.
struct TerrainLook {
  Color color = palette::kFloor;
  bool stops_feet = false;
  bool stops_sight = false;

  bool solid() const { return stops_feet && stops_sight; }
  friend bool operator==(const TerrainLook&, const TerrainLook&) = default;
};

// Every cell that it is given is on the map.
class Tints {
 public:
  // `cells` is in reading order, and holds indexes into `looks`.
  Tints(int width, int height, std::vector<std::uint8_t> cells, std::vector<TerrainLook> looks);

  const TerrainLook& look_at(int x, int y) const { return looks_[cells_[index(0, x, y)]]; }
  void set(int x, int y, std::uint8_t terrain);

  // One pixel for each of `columns`, from a row of squares of 2^level cells a side.
  void paint_row(int level, int row, std::span<const int> columns, Color* pixel) const;

 private:
  int across(int level) const { return ((width_ - 1) >> level) + 1; }
  int down(int level) const { return ((height_ - 1) >> level) + 1; }
  std::size_t index(int level, int x, int y) const { return static_cast<std::size_t>(y) * across(level) + x; }
  Color color_at(int level, int x, int y) const {
    return level == 0 ? look_at(x, y).color : means_[level - 1][index(level, x, y)];
  }
  void average(int level, int x, int y);

  int width_;
  int height_;
  std::vector<std::uint8_t> cells_;
  std::vector<TerrainLook> looks_;
  std::vector<std::vector<Color>> means_;  // by level, from 1
};

}  // namespace npcsim::viewer
