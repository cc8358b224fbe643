// Decides when landmarks are measured: a few at once if that is quick, and the rest as searches show that it pays.
//
// Searches report their work, and the one that tips the balance takes the survey one step further. Which landmarks a
// search gets thus depends on the threads, but no route does.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/function_ref.hpp"
#include "nav/heuristic.hpp"
#include "nav/landmark_survey.hpp"

namespace npcsim::nav {

// The first walls and their landmarks, which all navigators of one map share. Any thread may call anything.
class FirstWalls {
 public:
  explicit FirstWalls(Grid grid);

  const Layout& layout() const { return layout_; }
  // False if the map is too small to need any, or has too many corners to hold them.
  bool takes_landmarks() const { return takes_landmarks_; }
  const Landmarks& landmarks() const { return completed_.load(std::memory_order_acquire) ? later_ : at_start_; }
  void pay(std::size_t work) const;

 private:
  Layout layout_;
  bool takes_landmarks_;
  Landmarks at_start_;
  mutable std::atomic<bool> complete_ = false;   // no more will be measured
  mutable std::atomic<bool> completed_ = false;  // `later_` is ready
  mutable std::atomic<std::int64_t> credit_ = 0;
  mutable std::mutex surveying_;
  mutable std::optional<LandmarkSurvey> survey_;
  mutable Landmarks later_;
};

// One navigator's landmarks: those of the first walls, or others once breaches have spoilt those. Any number of
// threads may call the const functions at once.
class LandmarkSupply {
 public:
  explicit LandmarkSupply(const FirstWalls& first) : first_(first) {}

  // Call before each single change of the walls. `saving` gives Breach::saving from the cells that were ever open.
  void before_change(Cell cell, bool open, FunctionRef<Cost(const Grid&)> saving);

  Heuristic heuristic(const JumpGraph& graph, Cell target) const;
  void pay(std::size_t work) const;

  std::size_t memory_bytes() const;

 private:
  struct Renewed {
    Landmarks landmarks;
    std::size_t known_breaches;
  };

  struct Renewal {
    Renewal(Grid walls, std::size_t breaches) : layout(std::move(walls)), known_breaches(breaches) {}

    Layout layout;
    std::size_t known_breaches;
    std::optional<LandmarkSurvey> survey;
  };

  const Renewed* renewed() const { return open_breaches_ == 0 ? nullptr : latest_.load(std::memory_order_acquire); }
  std::span<const Breach> breaches_unknown_to(const Renewed* renewed) const;
  std::int64_t advance_renewal() const;

  const FirstWalls& first_;
  Landmarks none_;
  Grid ever_open_;                  // empty until the first breach
  std::vector<Breach> breaches_;    // each first wall that was ever opened, in that order
  std::int64_t open_breaches_ = 0;  // how many are open now
  mutable std::atomic<std::int64_t> credit_ = 0;
  mutable std::mutex surveying_;
  mutable std::unique_ptr<Renewal> renewal_;
  mutable std::vector<std::unique_ptr<Renewed>> renewed_;  // older ones stay while a search may be reading them
  mutable std::atomic<const Renewed*> latest_ = nullptr;
};

}  // namespace npcsim::nav
