// A cache of fields, each of which knows the paths from everywhere to one goal.
//
// A goal gets one when searches for it have cost as much as a field does, so the cache can at worst double the work.
// Any number of threads may call the const functions at once.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "core/geometry.hpp"
#include "core/hash.hpp"

namespace npcsim::nav {

template <class Field>
class GoalFields {
 public:
  std::shared_ptr<const Field> find(Cell goal) const {
    if (hints_[slot_of(goal)].load(std::memory_order_relaxed) == 0) return nullptr;
    const std::lock_guard lock(mutex_);
    const auto kept = std::ranges::find(kept_, goal, &Kept::goal);
    if (kept == kept_.end()) return nullptr;
    kept->last_use = ++uses_;
    return kept->field;
  }

  // Counts a search's work, and calls `make` if that reaches the price. Tells whether the goal is a popular one, for
  // which a field is on its way.
  template <class Make>
  bool pay(Cell goal, std::size_t work, std::size_t price, const Make& make) const {
    std::unique_lock lock(mutex_);
    if (tallies_.empty()) tallies_.resize(kSlots);
    GoalTally& tally = tallies_[slot_of(goal)];
    if (tally.goal != goal || tally.era != era_) {
      // Goals that share a slot wear each other down, so the more popular one keeps it.
      if (tally.era == era_ && (tally.making || tally.work > work)) {
        tally.work -= std::min(tally.work, work);
        return false;
      }
      tally = {goal, era_};
    }
    const bool popular = tally.work > 0;
    tally.work += work;
    if (!popular || tally.making || tally.work < price) return popular;
    tally.making = true;
    lock.unlock();
    auto field = std::make_shared<const Field>(make());
    lock.lock();
    tally = {};
    keep(goal, std::move(field));
    return true;
  }

  // After the map has changed.
  void clear() {
    ++era_;
    while (!kept_.empty()) drop(kept_.begin());
  }

  std::size_t memory_bytes() const {
    const std::lock_guard lock(mutex_);
    return bytes_;
  }

 private:
  static constexpr std::size_t kSlots = 512;
  static constexpr std::size_t kMostFields = 64;
  static constexpr std::size_t kMostBytes = std::size_t{128} << 20;  // or one field, if that is larger

  struct GoalTally {
    Cell goal;
    std::uint64_t era = 0;
    std::size_t work = 0;
    bool making = false;
  };

  struct Kept {
    Cell goal;
    std::shared_ptr<const Field> field;
    std::uint64_t last_use;
  };

  static std::size_t slot_of(Cell goal) {
    return scramble(pair_words(static_cast<std::uint32_t>(goal.y), static_cast<std::uint32_t>(goal.x))) % kSlots;
  }

  void keep(Cell goal, std::shared_ptr<const Field> field) const {
    bytes_ += field->memory_bytes();
    while (!kept_.empty() && (bytes_ > kMostBytes || kept_.size() == kMostFields))
      drop(std::ranges::min_element(kept_, {}, &Kept::last_use));
    kept_.push_back({goal, std::move(field), ++uses_});
    ++hints_[slot_of(goal)];
  }

  void drop(typename std::vector<Kept>::iterator kept) const {
    bytes_ -= kept->field->memory_bytes();
    --hints_[slot_of(kept->goal)];
    kept_.erase(kept);
  }

  std::uint64_t era_ = 1;                                          // tallies of an earlier one count as empty
  mutable std::array<std::atomic<std::uint8_t>, kSlots> hints_{};  // fields by slot, which spares most goals the lock
  mutable std::mutex mutex_;
  mutable std::vector<GoalTally> tallies_;
  mutable std::vector<Kept> kept_;
  mutable std::size_t bytes_ = 0;
  mutable std::uint64_t uses_ = 0;
};

}  // namespace npcsim::nav
