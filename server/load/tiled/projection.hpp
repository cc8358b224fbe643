// Between Tiled's three kinds of coordinates: an object's own, the screen's and the grid's.
#pragma once

namespace npcsim::load::tiled {

struct Vector {
  double x = 0;
  double y = 0;
  friend Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y}; }
  friend Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y}; }
  friend Vector operator*(Vector a, double factor) { return {a.x * factor, a.y * factor}; }
};

struct Projection {
  Vector tile_size;
  bool isometric = false;

  // On an isometric map, objects measure both of the grid's axes in tile heights. Layers' offsets are the screen's.
  Vector object_to_screen(Vector position) const {
    if (!isometric) return position;
    return {(position.x - position.y) / tile_size.y * tile_size.x / 2, (position.x + position.y) / 2};
  }

  Vector screen_to_grid(Vector pixels) const {
    const Vector tiles{pixels.x / tile_size.x, pixels.y / tile_size.y};
    return isometric ? Vector{tiles.y + tiles.x, tiles.y - tiles.x} : tiles;
  }
};

}  // namespace npcsim::load::tiled
