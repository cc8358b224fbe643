// Connected regions, kept right as walls change.
//
// No step cuts a corner, so cells are connected exactly if straight steps join them. Each tile of 16 by 16 cells is
// cut into connected pieces, and each piece carries its region's label.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/geometry.hpp"
#include "nav/grid.hpp"

namespace npcsim::nav {

class Regions {
 public:
  using Label = std::uint64_t;

  explicit Regions(const Grid& grid);

  // For open cells.
  Label label(Cell cell) const { return piece(find(cell)).label; }
  bool connected(Cell a, Cell b) const { return label(a) == label(b); }

  // Call after each single change of `grid`. A door that splits or joins regions costs as much as the smaller one.
  void repair(const Grid& grid, Cell changed);

  // The cell of the region of `member` whose centre is nearest to a point on the map; of equals, the first in reading
  // order.
  Cell nearest(Cell member, Point place) const;

  Grid largest(const Grid& grid) const;
  std::size_t memory_bytes() const;

 private:
  using TileCells = std::array<std::uint64_t, 4>;  // in reading order

  struct Piece {
    TileCells cells;
    Label label = 0;
    std::uint64_t flood = 0;  // the last one to reach it
  };

  struct PieceId {
    std::uint32_t tile;
    std::uint32_t index;
    friend bool operator==(PieceId, PieceId) = default;
  };

  // A breadth-first walk over pieces.
  struct Flood {
    std::uint64_t id = 0;
    std::vector<PieceId> reached;
    std::size_t done = 0;
    bool finished() const { return done == reached.size(); }
  };

  const Piece& piece(PieceId id) const { return tiles_[id.tile][id.index]; }
  Piece& piece(PieceId id) { return tiles_[id.tile][id.index]; }
  std::uint32_t tile_of(Cell cell) const;
  Cell origin_of(std::uint32_t tile) const;
  PieceId find(Cell cell) const;
  std::vector<PieceId> pieces_beside(const Grid& grid, Cell cell) const;

  std::vector<Piece> cut_tile(const Grid& grid, std::uint32_t tile) const;
  void recut_tile(const Grid& grid, std::uint32_t tile, Label of_new_cell);
  void start(Flood& flood, PieceId seed);
  bool advance(Flood& flood, std::uint64_t rival);
  const Flood* smaller_region(PieceId a, PieceId b);
  void relabel(const std::vector<PieceId>& pieces, Label label);
  void join_at(const Grid& grid, Cell opened);
  void split_at(const Grid& grid, Cell blocked);

  std::uint32_t tiles_across_;  // with an empty tile at each end of a row, and an empty row above and below
  std::vector<std::vector<Piece>> tiles_;
  std::array<Flood, 2> floods_;
  std::uint64_t last_flood_ = 0;
  Label last_label_ = 0;
};

}  // namespace npcsim::nav
