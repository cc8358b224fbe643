#include "sim/terrain.hpp"

#include <algorithm>
#include <iterator>

namespace npcsim::sim {
namespace {

void sort_without_repeats(std::vector<Cell>& cells) {
  std::ranges::sort(cells, {}, reading_rank);
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
}

}  // namespace

std::optional<Cell> Terrain::held_by(NpcId npc) const {
  const auto found = holds_.find(npc);
  return found == holds_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<Cell> Terrain::flipped_walls() const {
  std::vector<Cell> cells;
  cells.reserve(flipped_.size());
  for (const auto& [rank, cell] : flipped_) cells.push_back(cell);
  return cells;
}

void Terrain::set_wall(Cell cell, bool wall) {
  if (walls_.open(cell) != wall) return;
  walls_.set_open(cell, !wall);
  if (flipped_.erase(reading_rank(cell)) == 0) flipped_.emplace(reading_rank(cell), cell);
  uncommitted_.push_back(cell);
  changed_.push_back(cell);
}

void Terrain::hold(NpcId npc, std::optional<Cell> cell) {
  if (const auto before = holds_.extract(npc)) {
    const auto holders = holders_.find(reading_rank(before.mapped()));
    if (--holders->second == 0) holders_.erase(holders);
    uncommitted_.push_back(before.mapped());
  }
  if (!cell) return;
  holds_.emplace(npc, *cell);
  ++holders_[reading_rank(*cell)];
  uncommitted_.push_back(*cell);
}

void Terrain::reset() {
  for (const Cell cell : flipped_walls()) set_wall(cell, walls_.open(cell));
  while (!holds_.empty()) hold(holds_.begin()->first, std::nullopt);
}

void Terrain::commit() {
  if (uncommitted_.empty()) return;
  sort_without_repeats(uncommitted_);
  std::vector<nav::WallChange> changes;
  for (const Cell cell : uncommitted_) {
    const bool open = walls_.open(cell) && !holders_.contains(reading_rank(cell));
    if (open == open_cells().open(cell)) continue;
    changes.push_back({cell, open});
    changed_.push_back(cell);
    if (!open) closed_.push_back(cell);
  }
  uncommitted_.clear();
  navigator_.apply(changes);
  sort_without_repeats(changed_);
  sort_without_repeats(closed_);
}

std::vector<Cell> Terrain::newly_blocked() const {
  std::vector<Cell> cells;
  std::ranges::copy_if(closed_, std::back_inserter(cells), [this](Cell cell) { return !open_cells().open(cell); });
  return cells;
}

void Terrain::forget_changes() {
  changed_.clear();
  closed_.clear();
}

}  // namespace npcsim::sim
