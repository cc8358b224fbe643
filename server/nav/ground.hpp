// A world's cells as they are now: their terrain, which are held, and a view of them for each table of traits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "nav/view.hpp"

namespace npcsim::nav {

using ViewId = std::uint32_t;
inline constexpr ViewId kMapView = 0;  // by the map's own table

inline constexpr std::int32_t kWidestBody = 16;  // in cells

class WideGround;

struct CellTerrain {
  Cell cell;
  TerrainId terrain;
  friend bool operator==(const CellTerrain&, const CellTerrain&) = default;
};

// Every cell that it is given is on the map. Any number of threads may call the const functions at once.
class Ground {
 public:
  // `cells` is in reading order, and `walls` is open where `traits` can walk on them. If `cells` is empty, all are
  // ground or wall as `walls` says.
  Ground(const Grid& walls, std::span<const TerrainId> cells, TerrainTable traits, PreparedMap prepared = {});
  Ground(Ground&& other) noexcept;
  Ground& operator=(Ground&& other) noexcept;
  ~Ground();

  // For a table as long as the map's. Equal tables get one view, which lasts as long as the ground.
  ViewId add_view(const TerrainTable& traits);
  const View& view(ViewId id = kMapView) const { return *views_[id]; }
  // For bodies of that size, from 2 to kWidestBody: see WideGround. It is prepared when it is first asked for.
  const View& wide_view(ViewId id, std::int32_t size) const;
  std::size_t view_count() const { return views_.size(); }
  // Does now what the view's first routes would otherwise wait for, or be slow without.
  void prepare(ViewId id) { views_[id]->prepare(); }

  TerrainId terrain(Cell cell) const { return cells_->at(cell); }
  // Open where the map's own table can walk, held or not.
  const Grid& walls() const { return cells_->walls(); }
  bool is_held(Cell cell) const { return cells_->is_held(cell); }
  // Where the terrain differs from the map's, and where `walls` does, in reading order.
  std::vector<CellTerrain> changed_terrain() const;
  std::vector<Cell> flipped_walls() const;

  // Views see these only after `commit`, and must not be asked about costs or added until then.
  void set_terrain(Cell cell, TerrainId terrain);
  // A cell that is opened gets the map's terrain back if that can be walked on, and otherwise becomes ground.
  void set_wall(Cell cell, bool wall);
  // A cell stops feet and sight until each of its holders has released it.
  void hold(Cell cell);
  void release(Cell cell);
  // Back to the map's own terrain.
  void reset_terrain();
  void commit();

  // The cells whose terrain or map view changed since `forget_changes`, in reading order.
  std::span<const Cell> changed_cells() const { return changed_; }
  void forget_changes();

 private:
  struct WideGrounds;

  std::unique_ptr<TerrainCells> cells_;  // which the views point to
  PreparedMap prepared_;
  std::vector<std::unique_ptr<View>> views_;
  std::vector<std::unique_ptr<WideGrounds>> wide_;  // by view
  std::vector<View::Change> uncommitted_;
  std::vector<Cell> changed_;
};

}  // namespace npcsim::nav
