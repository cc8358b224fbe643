// Cuts tiles into pieces, and labels pieces by flooding from tile to tile.
#include "nav/regions.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "nav/steps.hpp"

namespace npcsim::nav {
namespace {

using TileCells = std::array<std::uint64_t, 4>;

constexpr std::int32_t kTileSide = 16;
constexpr TileCells kWholeTile{~0ULL, ~0ULL, ~0ULL, ~0ULL};
constexpr std::uint64_t kLeftColumn = 0x0001'0001'0001'0001;
constexpr std::uint64_t kRightColumn = kLeftColumn << 15;

std::uint32_t tiles_along(std::int32_t cells) {
  return static_cast<std::uint32_t>((cells + kTileSide - 1) / kTileSide + 2);
}

std::uint64_t tile_row(const TileCells& cells, std::int32_t row) {
  return cells[static_cast<std::size_t>(row / 4)] >> (row % 4 * kTileSide) & low_bits(kTileSide);
}

bool overlap(const TileCells& a, const TileCells& b) {
  return ((a[0] & b[0]) | (a[1] & b[1]) | (a[2] & b[2]) | (a[3] & b[3])) != 0;
}

// Whether pieces of two tiles touch, the second tile lying on that side of the first.
bool adjoin(const TileCells& a, const TileCells& b, Direction side) {
  if (side == South) return (a[3] >> 48 & b[0]) != 0;
  if (side == North) return (b[3] >> 48 & a[0]) != 0;
  const TileCells& left = side == East ? a : b;
  const TileCells& right = side == East ? b : a;
  std::uint64_t shared = 0;
  for (std::size_t i = 0; i < left.size(); ++i) shared |= left[i] >> 15 & right[i];
  return (shared & kLeftColumn) != 0;
}

// The connected piece of `open` that holds its first cell.
TileCells first_piece(const TileCells& open) {
  if (open == kWholeTile) return open;
  TileCells cells{};
  std::size_t seed = 0;
  while (open[seed] == 0) ++seed;
  cells[seed] = open[seed] & -open[seed];
  for (std::uint64_t gained = 1; gained != 0;) {
    gained = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::uint64_t word = cells[i];
      std::uint64_t grown = word | (word & ~kRightColumn) << 1 | (word & ~kLeftColumn) >> 1 | word << 16 | word >> 16;
      if (i > 0) grown |= cells[i - 1] >> 48;
      if (i < 3) grown |= cells[i + 1] << 48;
      cells[i] = grown & open[i];
      gained |= cells[i] ^ word;
    }
  }
  return cells;
}

Cell first_cell(const TileCells& cells, Cell origin) {
  std::int32_t row = 0;
  while (tile_row(cells, row) == 0) ++row;
  return {origin.x + std::countr_zero(tile_row(cells, row)), origin.y + row};
}

struct RegionTally {
  std::int64_t cells = 0;
  std::pair<std::int32_t, std::int32_t> first{kMaxMapSide, 0};  // y, x

  bool beats(const RegionTally& other) const {
    return cells != other.cells ? cells > other.cells : first < other.first;
  }
};

}  // namespace

Regions::Regions(const Grid& grid)
    : tiles_across_(tiles_along(grid.width())), tiles_(std::size_t{tiles_across_} * tiles_along(grid.height())) {
  for (std::int32_t y = 0; y < grid.height(); y += kTileSide) {
    for (std::int32_t x = 0; x < grid.width(); x += kTileSide)
      tiles_[tile_of({x, y})] = cut_tile(grid, tile_of({x, y}));
  }
  Flood flood;
  for (std::uint32_t tile = 0; tile < tiles_.size(); ++tile) {
    for (std::uint32_t index = 0; index < tiles_[tile].size(); ++index) {
      if (piece({tile, index}).label != 0) continue;
      start(flood, {tile, index});
      while (!flood.finished()) advance(flood, flood.id + 1);
      relabel(flood.reached, ++last_label_);
    }
  }
}

std::uint32_t Regions::tile_of(Cell cell) const {
  return (static_cast<std::uint32_t>(cell.y) / kTileSide + 1) * tiles_across_ +
         static_cast<std::uint32_t>(cell.x) / kTileSide + 1;
}

Cell Regions::origin_of(std::uint32_t tile) const {
  return {static_cast<std::int32_t>(tile % tiles_across_ - 1) * kTileSide,
          static_cast<std::int32_t>(tile / tiles_across_ - 1) * kTileSide};
}

Regions::PieceId Regions::find(Cell cell) const {
  PieceId id{tile_of(cell), 0};
  while ((tile_row(piece(id).cells, cell.y % kTileSide) >> (cell.x % kTileSide) & 1) == 0) ++id.index;
  return id;
}

std::vector<Regions::PieceId> Regions::pieces_beside(const Grid& grid, Cell cell) const {
  std::vector<PieceId> pieces;
  for (const Direction side : kStraights) {
    if (!grid.open(moved(cell, side))) continue;
    const PieceId id = find(moved(cell, side));
    if (std::find(pieces.begin(), pieces.end(), id) == pieces.end()) pieces.push_back(id);
  }
  return pieces;
}

std::vector<Regions::Piece> Regions::cut_tile(const Grid& grid, std::uint32_t tile) const {
  const Cell origin = origin_of(tile);
  TileCells open{};
  for (std::int32_t row = 0; row < std::min(kTileSide, grid.height() - origin.y); ++row) {
    const std::uint64_t cells = grid.bits(origin.x, origin.y + row) & low_bits(kTileSide);
    open[static_cast<std::size_t>(row / 4)] |= cells << (row % 4 * kTileSide);
  }
  std::vector<Piece> pieces;
  while (open != TileCells{}) {
    pieces.push_back({first_piece(open)});
    for (std::size_t i = 0; i < open.size(); ++i) open[i] ^= pieces.back().cells[i];
  }
  return pieces;
}

// A new piece takes the label of an old one that it overlaps.
void Regions::recut_tile(const Grid& grid, std::uint32_t tile, Label of_new_cell) {
  std::vector<Piece> pieces = cut_tile(grid, tile);
  for (Piece& fresh : pieces) {
    fresh.label = of_new_cell;
    for (const Piece& old : tiles_[tile]) {
      if (overlap(fresh.cells, old.cells)) fresh.label = old.label;
    }
  }
  tiles_[tile] = std::move(pieces);
}

void Regions::start(Flood& flood, PieceId seed) {
  flood.id = piece(seed).flood = ++last_flood_;
  flood.reached.assign(1, seed);
  flood.done = 0;
}

// Spreads from one more piece. False if that meets the rival flood.
bool Regions::advance(Flood& flood, std::uint64_t rival) {
  const PieceId from = flood.reached[flood.done++];
  const std::array<std::uint32_t, 4> beside{from.tile + 1, from.tile + tiles_across_, from.tile - 1,
                                            from.tile - tiles_across_};
  for (const Direction side : kStraights) {
    if (!adjoin(piece(from).cells, kWholeTile, side)) continue;
    for (PieceId id{beside[side], 0}; id.index < tiles_[id.tile].size(); ++id.index) {
      Piece& next = piece(id);
      if (next.flood == flood.id || !adjoin(piece(from).cells, next.cells, side)) continue;
      if (next.flood == rival) return false;
      next.flood = flood.id;
      flood.reached.push_back(id);
    }
  }
  return true;
}

// Floods from two pieces in turn, and gives the flood that runs dry first, or nothing if they meet.
const Regions::Flood* Regions::smaller_region(PieceId a, PieceId b) {
  start(floods_[0], a);
  start(floods_[1], b);
  for (std::size_t turn = 0;; turn ^= 1) {
    if (!advance(floods_[turn], floods_[turn ^ 1].id)) return nullptr;
    if (floods_[turn].finished()) return &floods_[turn];
  }
}

void Regions::relabel(const std::vector<PieceId>& pieces, Label label) {
  for (const PieceId id : pieces) piece(id).label = label;
}

void Regions::repair(const Grid& grid, Cell changed) {
  if (grid.open(changed)) {
    join_at(grid, changed);
  } else {
    split_at(grid, changed);
  }
}

// The largest of the regions round the cell keeps its label. The pieces do not hold the cell until the last line.
void Regions::join_at(const Grid& grid, Cell opened) {
  const std::vector<PieceId> beside = pieces_beside(grid, opened);
  std::vector<PieceId> absorbed;
  std::size_t largest = 0;
  for (std::size_t i = 1; i < beside.size(); ++i) {
    if (piece(beside[i]).label == piece(beside[largest]).label) continue;
    const std::vector<PieceId>& smaller = smaller_region(beside[largest], beside[i])->reached;
    absorbed.insert(absorbed.end(), smaller.begin(), smaller.end());
    if (smaller.front() == beside[largest]) largest = i;
  }
  const Label label = beside.empty() ? ++last_label_ : piece(beside[largest]).label;
  relabel(absorbed, label);
  recut_tile(grid, tile_of(opened), label);
}

void Regions::split_at(const Grid& grid, Cell blocked) {
  recut_tile(grid, tile_of(blocked), 0);
  const std::vector<PieceId> beside = pieces_beside(grid, blocked);
  for (std::size_t i = 0; i < beside.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (piece(beside[i]).label != piece(beside[j]).label) continue;
      if (const Flood* cut_off = smaller_region(beside[i], beside[j])) relabel(cut_off->reached, ++last_label_);
    }
  }
}

// Looks at ever larger rings of tiles, until none can hold a nearer cell.
Cell Regions::nearest(Cell member, Point place) const {
  const Label wanted = label(member);
  const auto rank = [&](Cell cell) { return std::tuple(squared_distance(centre_of(cell), place), cell.y, cell.x); };
  auto best = rank(member);
  const Cell middle = cell_of(place);
  const auto search_tile = [&](Cell origin) {
    const Cell closest{std::clamp(middle.x, origin.x, origin.x + kTileSide - 1),
                       std::clamp(middle.y, origin.y, origin.y + kTileSide - 1)};
    if (std::get<0>(rank(closest)) > std::get<0>(best)) return;
    for (const Piece& part : tiles_[tile_of(origin)]) {
      for (std::int32_t row = 0; row < kTileSide && part.label == wanted; ++row) {
        for (std::uint64_t cells = tile_row(part.cells, row); cells != 0; cells &= cells - 1)
          best = std::min(best, rank({origin.x + std::countr_zero(cells), origin.y + row}));
      }
    }
  };
  const Cell centre{middle.x / kTileSide, middle.y / kTileSide};
  const Cell last{static_cast<std::int32_t>(tiles_across_) - 3,
                  static_cast<std::int32_t>(tiles_.size() / tiles_across_) - 3};
  for (std::int32_t ring = 0; to_fixed((ring - 1) * kTileSide) <= root_up(std::get<0>(best)); ++ring) {
    for (std::int32_t y = std::max(centre.y - ring, 0); y <= std::min(centre.y + ring, last.y); ++y) {
      const std::int32_t stride = std::abs(y - centre.y) == ring ? 1 : 2 * ring;
      for (std::int32_t x = centre.x - ring; x <= std::min(centre.x + ring, last.x); x += stride) {
        if (x >= 0) search_tile({x * kTileSide, y * kTileSide});
      }
    }
  }
  return {std::get<2>(best), std::get<1>(best)};
}

Grid Regions::largest(const Grid& grid) const {
  std::unordered_map<Label, RegionTally> tallies;
  Label best = 0;
  for (std::uint32_t tile = 0; tile < tiles_.size(); ++tile) {
    for (const Piece& part : tiles_[tile]) {
      RegionTally& tally = tallies[part.label];
      for (const std::uint64_t word : part.cells) tally.cells += std::popcount(word);
      const Cell first = first_cell(part.cells, origin_of(tile));
      tally.first = std::min(tally.first, {first.y, first.x});
      if (tally.beats(tallies[best])) best = part.label;
    }
  }
  Grid region(grid.width(), grid.height(), false);
  for (std::uint32_t tile = 0; tile < tiles_.size(); ++tile) {
    for (const Piece& part : tiles_[tile]) {
      if (part.label != best) continue;
      const Cell origin = origin_of(tile);
      for (std::int32_t row = 0; row < std::min(kTileSide, grid.height() - origin.y); ++row) {
        region.open_cells(origin.x, origin.y + row, tile_row(part.cells, row));
      }
    }
  }
  return region;
}

std::size_t Regions::memory_bytes() const {
  std::size_t bytes = tiles_.size() * sizeof(std::vector<Piece>);
  for (const std::vector<Piece>& pieces : tiles_) bytes += pieces.capacity() * sizeof(Piece);
  return bytes;
}

}  // namespace npcsim::nav
