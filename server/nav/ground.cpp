#include "nav/ground.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <mutex>
#include <utility>

#include "nav/wide_ground.hpp"

namespace npcsim::nav {

// By size.
struct Ground::WideGrounds {
  std::array<std::once_flag, kWidestBody + 1> made;
  std::array<std::unique_ptr<WideGround>, kWidestBody + 1> grounds;
};

Ground::Ground(Ground&&) noexcept = default;
Ground& Ground::operator=(Ground&&) noexcept = default;
Ground::~Ground() = default;

Ground::Ground(const Grid& walls, std::span<const TerrainId> cells, TerrainTable traits, PreparedMap prepared)
    : cells_(std::make_unique<TerrainCells>(walls, cells, std::move(traits))), prepared_(std::move(prepared)) {
  add_view(cells_->traits());
}

ViewId Ground::add_view(const TerrainTable& traits) {
  assert(traits.size() == cells_->traits().size());
  const auto known = std::ranges::find_if(views_, [&](const auto& view) { return view->traits() == traits; });
  const auto id = static_cast<ViewId>(known - views_.begin());
  if (known != views_.end()) return id;
  views_.push_back(std::make_unique<View>(*cells_, traits, prepared_));
  wide_.push_back(std::make_unique<WideGrounds>());
  return id;
}

const View& Ground::wide_view(ViewId id, std::int32_t size) const {
  std::unique_ptr<WideGround>& wide = wide_[id]->grounds[static_cast<std::size_t>(size)];
  std::call_once(wide_[id]->made[static_cast<std::size_t>(size)],
                 [&] { wide = std::make_unique<WideGround>(view(id), size, prepared_); });
  return wide->view();
}

std::vector<CellTerrain> Ground::changed_terrain() const {
  std::vector<CellTerrain> cells;
  cells.reserve(cells_->originals().size());
  for (const auto& changed : cells_->originals())
    cells.push_back({cell_of_rank(changed.first), terrain(cell_of_rank(changed.first))});
  return cells;
}

std::vector<Cell> Ground::flipped_walls() const {
  std::vector<Cell> cells;
  for (const auto& [rank, original] : cells_->originals()) {
    if (cells_->traits()[original].walk != walls().open(cell_of_rank(rank))) cells.push_back(cell_of_rank(rank));
  }
  return cells;
}

void Ground::set_terrain(Cell cell, TerrainId terrain) {
  if (cells_->at(cell) == terrain) return;
  uncommitted_.push_back({cell, cells_->at(cell)});
  changed_.push_back(cell);
  cells_->set(cell, terrain);
}

void Ground::set_wall(Cell cell, bool wall) {
  if (wall) return set_terrain(cell, kWall);
  const TerrainId original = cells_->original(cell);
  if (!walls().open(cell)) set_terrain(cell, cells_->traits()[original].walk ? original : kGround);
}

void Ground::hold(Cell cell) {
  uncommitted_.push_back({cell, terrain(cell)});
  cells_->hold(cell);
}

void Ground::release(Cell cell) {
  uncommitted_.push_back({cell, terrain(cell)});
  cells_->release(cell);
}

void Ground::reset_terrain() {
  for (const CellTerrain& changed : changed_terrain()) set_terrain(changed.cell, cells_->original(changed.cell));
}

void Ground::commit() {
  if (uncommitted_.empty()) return;
  // Each cell's first entry has its terrain as of the last commit.
  std::ranges::stable_sort(uncommitted_, {}, [](const View::Change& change) { return reading_rank(change.cell); });
  const auto same_cell = [](const View::Change& a, const View::Change& b) { return a.cell == b.cell; };
  uncommitted_.erase(std::unique(uncommitted_.begin(), uncommitted_.end(), same_cell), uncommitted_.end());
  for (const View::Change& change : uncommitted_) {
    const TerrainTraits& traits = cells_->traits()[terrain(change.cell)];
    const bool is_free = !is_held(change.cell);
    if (view().open_cells().open(change.cell) != (traits.walk && is_free) ||
        view().sight().open(change.cell) != (traits.see && is_free))
      changed_.push_back(change.cell);
  }
  for (const std::unique_ptr<View>& view : views_) view->commit(uncommitted_);
  for (const std::unique_ptr<WideGrounds>& sizes : wide_) {
    for (const std::unique_ptr<WideGround>& wide : sizes->grounds) {
      if (!wide) continue;
      for (const View::Change& change : uncommitted_) wide->follow(change.cell);
      wide->commit();
    }
  }
  uncommitted_.clear();
  sort_in_reading_order(changed_);
}

void Ground::forget_changes() {
  changed_.clear();
  for (const std::unique_ptr<View>& view : views_) view->forget_changes();
}

}  // namespace npcsim::nav
