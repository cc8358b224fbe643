// Work is counted in the cells that a flood or a search expands.
#include "nav/weighted/landmark_upkeep.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

namespace npcsim::nav {
namespace {

constexpr std::size_t kFloodWorkPerSearchWork = 2;
// Unless lanes are missing, when searches are slow anyway.
constexpr std::size_t kMostWorkPerSearch = 60'000;
constexpr std::size_t kRepairWorkPerChange = 8'000;
constexpr std::size_t kMostWorkPerBatch = 30'000;
// While changes keep coming, searches leave their share to the batches, so that no tick gets much of it.
constexpr std::int64_t kDeferredWorkPerBatch = 1'000'000;
// How much searches must do, for each cell of the map, before the lanes are first measured and measured again.
constexpr std::size_t kFirstPricePerCell = 1;
constexpr std::size_t kRenewalPricePerCell = 24;
// A lane that is further behind is measured afresh instead.
constexpr std::size_t kMostUnknownChanges = 4096;
constexpr std::size_t kMostCellsWithLandmarks = std::size_t{6000} * 6000;  // some 1.1 GB of them

}  // namespace

LandmarkUpkeep::LandmarkUpkeep() : price_per_cell_(kFirstPricePerCell) { publish(); }

void LandmarkUpkeep::adopt(const CellLandmarks& landmarks, const CostGrid& costs) {
  landmarks_ = landmarks;
  floor_ = &costs;
  lanes_.fill({.usable = true});
  outdated_ = false;
  savings_ = 0;
  price_per_cell_ = kRenewalPricePerCell;
  publish();
}

void LandmarkUpkeep::note_cost(Cell cell, CellCost cost) {
  if (!started() || floor_->at(cell) == cost) return;
  outdated_ = true;
  if (cost != 0 && (floor_->at(cell) == 0 || cost < floor_->at(cell))) lower_floor(cell, cost);
  publish();
}

void LandmarkUpkeep::lower_floor(Cell cell, CellCost cost) {
  if (!own_floor_) floor_ = &own_floor_.emplace(*floor_);
  if (floor_->at(cell) == 0 && !landmarks_.empty()) {
    // Any value would be true, but that of a neighbour adds no slack.
    for (const Cell near : square_round(cell)) {
      if (floor_->at(near) == 0) continue;
      const CellLandmarks::Lanes lanes = landmarks_.at(near);
      landmarks_.writable(cell) = lanes;
      break;
    }
  }
  own_floor_->set(cell, cost);
  lowered_.push_back(cell);
  ++newly_lowered_;
  if (landmarks_.empty()) return;
  const CellLandmarks::Lanes spread = spread_round(cell);
  for (std::size_t i = 0; i < lanes_.size(); ++i) lanes_[i].slack += spread[i] + 1U;
}

// Every step that a cell makes cheaper lies within its 3 by 3, so no path gains more on a lane than its range there.
CellLandmarks::Lanes LandmarkUpkeep::spread_round(Cell cell) const {
  CellLandmarks::Lanes least = landmarks_.at(cell);
  CellLandmarks::Lanes most = least;
  for (const Cell near : square_round(cell)) {
    if (floor_->at(near) == 0) continue;
    for (std::size_t i = 0; i < lanes_.size(); ++i) {
      least[i] = std::min(least[i], landmarks_.at(near)[i]);
      most[i] = std::max(most[i], landmarks_.at(near)[i]);
    }
  }
  for (std::size_t i = 0; i < lanes_.size(); ++i) most[i] -= least[i];
  return most;
}

void LandmarkUpkeep::repair_some(const WeightedLayout& layout) {
  if (newly_lowered_ == 0) return;
  for (std::size_t i = 0; i < lanes_.size(); ++i) {
    if (lowered_.size() - lanes_[i].known <= kMostUnknownChanges) continue;
    lanes_[i] = {.due = true, .known = lowered_.size()};
    if (repair_.lane == i) repair_ = {};
    if (measurement_.lane == i) measurement_ = {};
  }
  const std::size_t budget =
      std::min(credit_ + std::exchange(newly_lowered_, 0) * kRepairWorkPerChange, kMostWorkPerBatch);
  credit_ = budget - std::min(work_on_lanes(layout, budget), budget);
  deferrable_ = lacks_lanes() ? 0 : kDeferredWorkPerBatch;
}

void LandmarkUpkeep::drop_old_changes() {
  const std::size_t known = std::ranges::min(lanes_, {}, &Lane::known).known;
  lowered_.erase(lowered_.begin(), lowered_.begin() + static_cast<std::ptrdiff_t>(known));
  for (Lane& lane : lanes_) lane.known -= known;
  for (Wave* wave : {&repair_, &measurement_}) wave->known -= wave->lane ? known : 0;
}

bool LandmarkUpkeep::lacks_lanes() const {
  return !started() || std::ranges::any_of(lanes_, [](const Lane& lane) { return lane.due && !lane.usable; });
}

bool LandmarkUpkeep::is_paid_for(const WeightedLayout& layout) const {
  const std::size_t cells = layout.costs().size();
  return outdated_ && savings_ >= cells * price_per_cell_ && cells <= kMostCellsWithLandmarks;
}

void LandmarkUpkeep::pay(const WeightedLayout& layout, std::size_t work) {
  savings_ += work;
  if (!busy_ && !is_paid_for(layout)) return;
  const std::size_t share = work * kFloodWorkPerSearchWork;
  if (deferrable_ > 0) {
    deferrable_ -= static_cast<std::int64_t>(share);
    credit_ += share;
    return;
  }
  const std::unique_lock lock(mutex_);
  work_on_lanes(layout, std::min(share, lacks_lanes() ? layout.costs().size() : kMostWorkPerSearch));
}

// Gives the work done.
std::size_t LandmarkUpkeep::work_on_lanes(const WeightedLayout& layout, std::size_t budget) {
  const bool is_measuring = std::ranges::any_of(lanes_, &Lane::due);
  if (!is_measuring && is_paid_for(layout)) start_measuring(layout);
  const std::size_t repaired = repair(layout, is_measuring ? budget / 2 : budget);
  const std::size_t measured = measure(layout, budget - std::min(repaired, budget));
  drop_old_changes();
  publish();
  return repaired + measured;
}

// Lanes that are true for the old floor are true for this one, which is nowhere lower.
void LandmarkUpkeep::start_measuring(const WeightedLayout& layout) {
  floor_ = &own_floor_.emplace(layout.costs());
  for (Lane& lane : lanes_) lane.due = true;
  repair_ = {};
  outdated_ = false;
  savings_ = 0;
  price_per_cell_ = kRenewalPricePerCell;
}

bool LandmarkUpkeep::begin_repair(const WeightedLayout& layout) {
  for (std::size_t turn = 1; turn <= lanes_.size(); ++turn) {
    const std::size_t lane = (last_repaired_ + turn) % lanes_.size();
    if (!lanes_[lane].usable || lanes_[lane].known == lowered_.size() || measurement_.lane == lane) continue;
    std::vector<CostFlood::Source> sources;
    for (std::size_t i = lanes_[lane].known; i < lowered_.size(); ++i) {
      for (const Cell near : square_round(lowered_[i])) {
        if (floor_->at(near) != 0)
          sources.push_back({landmarks_.at(near)[lane] * landmarks_.unit(), floor_->index(near)});
      }
    }
    repair_.lane = last_repaired_ = lane;
    repair_.known = lowered_.size();
    repair_.flood.begin(*floor_, layout.lowest_cost(), std::move(sources));
    return true;
  }
  return false;
}

// Floods from round the lowered cells for as far as that could lower the lane.
std::size_t LandmarkUpkeep::repair(const WeightedLayout& layout, std::size_t budget) {
  CostFlood& flood = repair_.flood;
  std::size_t work = 0;
  while (work < budget && (repair_.lane || begin_repair(layout))) {
    const std::size_t lane = *repair_.lane;
    work += flood.run(budget - work, [&](CostFlood::Index cell, Cost cost, Direction) {
      repair_.reached.push_back(static_cast<std::uint32_t>(cell));
      if (cost >= (landmarks_.at(floor_->cell(cell))[lane] + 1) * landmarks_.unit()) return;
      for (Directions steps = floor_->legal_steps(cell); steps != 0; steps &= steps - 1) {
        const Cost step_cost = floor_->step_cost(cell, first_of(steps));
        flood.offer(cell + floor_->offset(first_of(steps)), cost + step_cost + (step_cost >> CellLandmarks::kLooseBits),
                    East);
      }
    });
    if (!flood.finished()) break;
    lanes_[lane].usable = false;
    for (; work < budget && !repair_.reached.empty(); ++work, repair_.reached.pop_back()) {
      const CostFlood::Index index = repair_.reached.back();
      const std::uint16_t lowered = landmarks_.in_units(flood.cost(index));
      const Cell cell = floor_->cell(index);
      if (lowered < landmarks_.at(cell)[lane]) landmarks_.writable(cell)[lane] = lowered;
      flood.forget(index);
    }
    if (repair_.reached.empty()) finish(repair_, true);
  }
  return work;
}

std::size_t LandmarkUpkeep::measure(const WeightedLayout& layout, std::size_t budget) {
  CostFlood& flood = measurement_.flood;
  std::size_t work = 0;
  while (work < budget) {
    if (!measurement_.lane) {
      const auto due = std::ranges::find(lanes_, true, &Lane::due);
      const auto lane = static_cast<std::size_t>(due - lanes_.begin());
      if (due == lanes_.end()) measurement_ = {};
      if (due == lanes_.end() || repair_.lane == lane) break;
      measurement_.lane = lane;
      measurement_.known = lowered_.size();
      measurement_.next_row = 0;
      flood.begin(*floor_, layout.lowest_cost(), landmarks_.choose_sites(layout, lane));
    }
    work += flood.run(budget - work, [&](CostFlood::Index cell, Cost cost, Direction) {
      for (Directions steps = floor_->legal_steps(cell); steps != 0; steps &= steps - 1)
        flood.offer(cell + floor_->offset(first_of(steps)), cost + floor_->step_cost(cell, first_of(steps)), East);
    });
    if (!flood.finished()) break;
    if (landmarks_.empty()) landmarks_ = CellLandmarks(floor_->width(), floor_->height(), flood.farthest());
    const std::size_t lane = *measurement_.lane;
    lanes_[lane].usable = false;
    for (; work < budget && measurement_.next_row < floor_->height();
         work += static_cast<std::size_t>(floor_->width()) / 2 + 1)
      landmarks_.take_row(flood, *floor_, lane, measurement_.next_row++);
    if (measurement_.next_row < floor_->height()) break;
    lanes_[lane].due = false;
    finish(measurement_, false);
  }
  return work;
}

// The lane is now true for the changes that came before the wave began.
void LandmarkUpkeep::finish(Wave& wave, bool loose) {
  const std::size_t index = *std::exchange(wave.lane, std::nullopt);
  Lane& lane = lanes_[index];
  lane = {.usable = true, .loose = loose, .due = lane.due, .known = wave.known};
  for (std::size_t i = lane.known; i < lowered_.size(); ++i) lane.slack += spread_round(lowered_[i])[index] + 1U;
}

void LandmarkUpkeep::publish() {
  for (std::size_t i = 0; i < lanes_.size(); ++i) {
    const Lane& lane = lanes_[i];
    const std::uint64_t rounding = lane.loose ? 2 : 1;
    const std::uint64_t slack = lane.usable ? lane.slack + rounding : CellLandmarks::kFarthest;
    discounts_.slack[i] = static_cast<std::uint16_t>(std::min<std::uint64_t>(slack, CellLandmarks::kFarthest));
    discounts_elsewhere_.slack[i] = lane.usable ? static_cast<std::uint16_t>(rounding) : CellLandmarks::kFarthest;
    discounts_.loose[i] = discounts_elsewhere_.loose[i] = lane.loose ? CellLandmarks::kFarthest : 0;
  }
  busy_ = std::ranges::any_of(lanes_, [&](const Lane& lane) { return lane.due || lane.known < lowered_.size(); });
}

std::size_t LandmarkUpkeep::memory_bytes() const {
  return landmarks_.memory_bytes() + (own_floor_ ? own_floor_->memory_bytes() : 0) + repair_.flood.memory_bytes() +
         measurement_.flood.memory_bytes();
}

}  // namespace npcsim::nav
