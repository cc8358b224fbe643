// Prices the steps of a survey, and takes them as they are paid for.
#include "nav/landmark_supply.hpp"

#include <algorithm>
#include <utility>

namespace npcsim::nav {
namespace {

constexpr std::int32_t kSmallMapCells = 80 * 80;
// A survey holds some 150 bytes a corner while it lasts.
constexpr CornerId kMostSurveyedCorners = 1U << 23;
// At the start, the work of measuring a landmark is counted in links.
constexpr std::size_t kWorkPerCorner = 8;
constexpr std::size_t kMostWorkForAllLandmarks = 500'000;
constexpr std::size_t kMostWorkForHalf = 2'000'000;

// Later, it is counted in the corners that a search reaches in the same time, for each corner of the map.
constexpr std::int64_t kLandmarkPrice = 1;
constexpr std::int64_t kLinkingPrice = 3;
constexpr std::int64_t kLayoutPrice = 8;
// The first walls' landmarks last for ever, so they are bought sooner than those that the next breach may spoil.
constexpr std::int64_t kFirstWallsDiscount = 4;

// Each one slows the heuristic, so beyond this the landmarks are left aside.
constexpr std::size_t kMostUnknownBreaches = 16;
constexpr Cost kHarmlessSaving = 4 * kStraightCost;

// As many as keep the start short.
std::size_t landmarks_at_start(const JumpGraph& graph) {
  const std::size_t work = std::size_t{graph.corners().size()} * kWorkPerCorner + graph.stored_size();
  if (work > kMostWorkForHalf) return 0;
  return work <= kMostWorkForAllLandmarks ? Landmarks::kCount : Landmarks::kCount / 2;
}

bool are_harmless(std::span<const Breach> breaches) {
  Cost saving = 0;
  for (const Breach& breach : breaches) {
    saving += breach.saving;
    if (saving > kHarmlessSaving) return false;
  }
  return breaches.size() <= kMostUnknownBreaches;
}

// Takes one step, and gives its price.
std::int64_t advance_survey(std::optional<LandmarkSurvey>& survey, const Layout& layout) {
  if (!survey) {
    survey.emplace(layout);
    return kLinkingPrice * layout.graph.corners().size();
  }
  survey->measure_next();
  return kLandmarkPrice * layout.graph.corners().size();
}

// Adds to the credit, and tells whether that is enough for any step.
bool can_afford_step(std::atomic<std::int64_t>& credit, std::int64_t work, std::int64_t price) {
  return credit.fetch_add(work, std::memory_order_relaxed) + work >= price;
}

}  // namespace

FirstWalls::FirstWalls(Grid grid)
    : layout_(std::move(grid)),
      takes_landmarks_(layout_.grid().width() * layout_.grid().height() >= kSmallMapCells &&
                       layout_.graph.corners().size() > 0 && layout_.graph.corners().size() <= kMostSurveyedCorners) {
  const std::size_t count = takes_landmarks_ ? landmarks_at_start(layout_.graph) : 0;
  complete_ = !takes_landmarks_ || count == Landmarks::kCount;
  if (count == 0) return;
  LandmarkSurvey survey(layout_);
  while (survey.measured() < count) survey.measure_next();
  at_start_ = survey.result(layout_.graph.corners());
  // Twice as many gain much less than the first did.
  credit_ = -kFirstWallsDiscount * kLandmarkPrice * std::int64_t{Landmarks::kCount} * layout_.graph.corners().size();
}

void FirstWalls::pay(std::size_t work) const {
  const Corners& corners = layout_.graph.corners();
  if (complete_.load(std::memory_order_relaxed) ||
      !can_afford_step(credit_, static_cast<std::int64_t>(work) * kFirstWallsDiscount, kLinkingPrice * corners.size()))
    return;
  const std::unique_lock lock(surveying_, std::try_to_lock);
  if (!lock || complete_) return;
  credit_ -= advance_survey(survey_, layout_);
  if (survey_->measured() < Landmarks::kCount) return;
  later_ = survey_->result(corners);
  survey_.reset();
  complete_ = completed_ = true;
}

void LandmarkSupply::before_change(Cell cell, bool open, FunctionRef<Cost(const Grid&)> saving) {
  if (renewed_.size() > 1) renewed_.erase(renewed_.begin(), renewed_.end() - 1);
  if (!first_.takes_landmarks() || first_.layout().grid().open(cell)) return;
  if (breaches_.empty()) ever_open_ = first_.layout().grid();
  if (open && !ever_open_.open(cell)) {
    const std::size_t known = renewal_           ? renewal_->known_breaches
                              : renewed_.empty() ? 0
                                                 : renewed_.back()->known_breaches;
    breaches_.push_back({cell, breaches_.size() - known < kMostUnknownBreaches ? saving(ever_open_) : kNoWay});
    ever_open_.set_open(cell, true);
  }
  open_breaches_ += open ? 1 : -1;
}

std::span<const Breach> LandmarkSupply::breaches_unknown_to(const Renewed* renewed) const {
  if (open_breaches_ == 0) return {};
  return std::span(breaches_).subspan(renewed == nullptr ? 0 : renewed->known_breaches);
}

Heuristic LandmarkSupply::heuristic(const JumpGraph& graph, Cell target) const {
  const Renewed* const own = renewed();
  const std::span<const Breach> breaches = breaches_unknown_to(own);
  if (breaches.size() > kMostUnknownBreaches) return {graph, none_, {}, target};
  return {graph, own == nullptr ? first_.landmarks() : own->landmarks, breaches, target};
}

void LandmarkSupply::pay(std::size_t work) const {
  if (const Renewed* const own = renewed(); are_harmless(breaches_unknown_to(own))) {
    if (own == nullptr) first_.pay(work);
    return;
  }
  if (!can_afford_step(credit_, static_cast<std::int64_t>(work), kLayoutPrice * first_.layout().graph.corners().size()))
    return;
  const std::unique_lock lock(surveying_, std::try_to_lock);
  if (lock && !are_harmless(breaches_unknown_to(renewed()))) credit_ -= advance_renewal();
}

// Measures with every cell open that ever was, so that a door cannot spoil the landmarks twice.
std::int64_t LandmarkSupply::advance_renewal() const {
  const Corners& corners = first_.layout().graph.corners();
  if (!renewal_) {
    renewal_ = std::make_unique<Renewal>(ever_open_, breaches_.size());
    return kLayoutPrice * corners.size();
  }
  const std::int64_t price = advance_survey(renewal_->survey, renewal_->layout);
  if (renewal_->survey->measured() == Landmarks::kCount) {
    renewed_.push_back(std::make_unique<Renewed>(Renewed{renewal_->survey->result(corners), renewal_->known_breaches}));
    latest_.store(renewed_.back().get(), std::memory_order_release);
    renewal_.reset();
  }
  return price;
}

std::size_t LandmarkSupply::memory_bytes() const {
  const Renewed* const own = latest_;
  return first_.landmarks().memory_bytes() + (own == nullptr ? 0 : own->landmarks.memory_bytes()) +
         ever_open_.memory_bytes() + breaches_.size() * sizeof(Breach);
}

}  // namespace npcsim::nav
