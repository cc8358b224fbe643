// A thread that finds another preparing waits for it, which is no slower than doing the same work.
#include "nav/prepared_map.hpp"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "nav/landmark_supply.hpp"
#include "nav/weighted/router.hpp"

namespace npcsim::nav {

namespace {

// A sweep over costs makes many tables, each of which is needed only for a while.
constexpr std::size_t kMostUnusedKept = 4;

// The list has what was asked for most recently at its end.
template <class First, class Content, class ContentOf>
std::shared_ptr<const First> find_or_make(std::vector<std::shared_ptr<const First>>& list, Content&& content,
                                          const ContentOf& content_of) {
  const auto known = std::ranges::find_if(list, [&](const auto& first) { return content_of(*first) == content; });
  if (known != list.end()) {
    std::rotate(known, known + 1, list.end());
    return list.back();
  }
  const auto is_unused = [](const auto& first) { return first.use_count() == 1; };
  if (static_cast<std::size_t>(std::ranges::count_if(list, is_unused)) >= kMostUnusedKept)
    list.erase(std::ranges::find_if(list, is_unused));
  return list.emplace_back(std::make_shared<const First>(std::forward<Content>(content)));
}

}  // namespace

struct PreparedMap::Shelf {
  std::mutex mutex;
  std::vector<std::shared_ptr<const FirstWalls>> walls;
  std::vector<std::shared_ptr<const FirstCosts>> costs;
};

PreparedMap::PreparedMap() : shelf_(std::make_shared<Shelf>()) {}

std::shared_ptr<const FirstWalls> PreparedMap::first_walls(const Grid& walls) const {
  const std::lock_guard lock(shelf_->mutex);
  return find_or_make(shelf_->walls, walls,
                      [](const FirstWalls& first) -> const Grid& { return first.layout().grid(); });
}

std::shared_ptr<const FirstCosts> PreparedMap::first_costs(CostGrid costs) const {
  const std::lock_guard lock(shelf_->mutex);
  return find_or_make(shelf_->costs, std::move(costs),
                      [](const FirstCosts& first) -> const CostGrid& { return first.layout().costs(); });
}

}  // namespace npcsim::nav
