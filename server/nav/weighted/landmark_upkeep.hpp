// Keeps one router's landmarks true and useful while costs change, in small slices of work.
//
// Lanes are true for the *floor*: each cell's lowest cost since they were measured. So dearer ground and doors need
// nothing. A cell that falls below the floor at once gives every lane some slack, until a *repair* has lowered the lane
// behind that cell. Repairs make a lane loose, which lets them die out within some dozen cells. Once searches have done
// enough work to pay for it, the lanes are measured afresh, one by one; large maps get their first lanes that way too.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <shared_mutex>
#include <span>
#include <vector>

#include "nav/weighted/cell_landmarks.hpp"

namespace npcsim::nav {

class LandmarkUpkeep {
 public:
  // The landmarks, which stay as they are for as long as this lasts.
  struct Reading {
    std::shared_lock<std::shared_mutex> lock;
    const CellLandmarks& landmarks;
    const CellLandmarks::Discounts& discounts;
    // Paths that keep out of the 3 by 3 round each of these cells need only the smaller discounts.
    std::span<const Cell> unrepaired;
    const CellLandmarks::Discounts& discounts_elsewhere;
  };

  LandmarkUpkeep();

  // Any number of threads may call these two at once. One that holds a Reading must not pay.
  Reading read() { return {std::shared_lock(mutex_), landmarks_, discounts_, lowered_, discounts_elsewhere_}; }
  void pay(const WeightedLayout& layout, std::size_t work);

  bool started() const { return floor_ != nullptr; }
  // Starts from landmarks that were measured on `costs`. Both must outlive this.
  void adopt(const CellLandmarks& landmarks, const CostGrid& costs);
  // Call for each change, and `repair_some` after the last of a batch.
  void note_cost(Cell cell, CellCost cost);
  void repair_some(const WeightedLayout& layout);

  std::size_t memory_bytes() const;

 private:
  struct Lane {
    bool usable = false;
    bool loose = false;
    bool due = false;         // to be measured afresh
    std::size_t known = 0;    // how many of `lowered_` it is true for
    std::uint64_t slack = 0;  // for the others
  };

  // A flood for one lane, which is then written into it. The lane is not usable during the writing.
  struct Wave {
    std::optional<std::size_t> lane;
    std::size_t known = 0;
    CostFlood flood;
    std::vector<std::uint32_t> reached;  // by a repair
    std::int32_t next_row = 0;           // of a measurement
  };

  void lower_floor(Cell cell, CellCost cost);
  CellLandmarks::Lanes spread_round(Cell cell) const;
  bool lacks_lanes() const;
  bool is_paid_for(const WeightedLayout& layout) const;
  std::size_t work_on_lanes(const WeightedLayout& layout, std::size_t budget);
  void drop_old_changes();
  void start_measuring(const WeightedLayout& layout);
  bool begin_repair(const WeightedLayout& layout);
  std::size_t repair(const WeightedLayout& layout, std::size_t budget);
  std::size_t measure(const WeightedLayout& layout, std::size_t budget);
  void finish(Wave& wave, bool loose);
  void publish();

  std::shared_mutex mutex_;
  CellLandmarks landmarks_;
  CellLandmarks::Discounts discounts_{};
  CellLandmarks::Discounts discounts_elsewhere_{};
  std::array<Lane, CellLandmarks::kLanes> lanes_;
  const CostGrid* floor_ = nullptr;
  std::optional<CostGrid> own_floor_;
  std::vector<Cell> lowered_;
  std::size_t newly_lowered_ = 0;  // since `repair_some`
  Wave repair_;
  Wave measurement_;
  std::size_t last_repaired_ = 0;
  std::atomic<bool> busy_ = false;            // some lane is due or has slack
  std::atomic<bool> outdated_ = true;         // measuring afresh would give other lanes
  std::atomic<std::size_t> savings_ = 0;      // searches' work since the lanes were measured
  std::atomic<std::size_t> price_per_cell_;   // of measuring them
  std::atomic<std::size_t> credit_ = 0;       // work that the next batch of changes may do
  std::atomic<std::int64_t> deferrable_ = 0;  // work that searches may still leave to that batch
};

}  // namespace npcsim::nav
