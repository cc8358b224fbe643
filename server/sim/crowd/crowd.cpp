#include "sim/crowd/crowd.hpp"

#include <utility>

namespace npcsim::sim {
namespace {

constexpr std::size_t kStepsBetweenSorts = 40;

}  // namespace

std::int32_t Crowd::add(Slot slot) {
  bodies_.push_back({.slot = slot});
  shown_.emplace_back();
  next_.emplace_back();
  longest_steps_.push_back(0);
  is_enrolled_.push_back(0);
  disorder_ += 8 * kStepsBetweenSorts;
  outdate_grid();
  return size() - 1;
}

// Lists may go on naming the gap, which is like kNoBody.
void Crowd::remove(std::int32_t index) {
  apply(weight_in_party(shown_[index], -1));
  bodies_[index] = {};
  shown_[index] = next_[index] = {};
  ++gaps_;
}

void Crowd::wake(std::int32_t index) {
  shown_[index].set(kAsleep, false);
  if (is_enrolled_[index] == 0) enrol(index);
}

void Crowd::enrol(std::int32_t index) {
  is_enrolled_[index] = 1;
  const std::size_t lane = enrolled_++ % Squad::kSize;
  if (enrolled_ > squads_.size() * Squad::kSize) squads_.emplace_back();
  Squad& squad = squads().back();
  if (lane == 0) squad.members.fill(kNoBody);
  squad.members[lane] = index;
  squad.listed = 0;
}

// A grid that is made for the pass in which most bodies steer saves them a second search.
void Crowd::begin_pass(NpcStore& npcs, Cell map_size, bool aligns, WorkerPool& pool) {
  if (enrolled_ == 0 || (grid_age_ < BodyGrid::kLifetime && !(aligns && grid_age_ > 0))) return;
  grid_.rebuild(shown_, longest_steps_, map_size, pool);
  disorder_ += enrolled_ * static_cast<std::size_t>(grid_age_);
  if (disorder_ > kStepsBetweenSorts * bodies_.size() || 4 * gaps_ > bodies_.size()) sort(npcs, pool);
  grid_age_ = 0;
  ++grid_number_;
  enrolled_ = 0;
  for (std::int32_t index = 0; index < size(); ++index) {
    if (is_enrolled_[index] == 0) continue;
    if (shown_[index].is(kAsleep)) {
      is_enrolled_[index] = 0;
      next_[index] = shown_[index];
    } else {
      enrol(index);
    }
  }
}

void Crowd::end_pass() {
  shown_.swap(next_);
  grid_age_ = std::min(grid_age_ + 1, BodyGrid::kLifetime);
}

// So that neighbours share the cache.
void Crowd::sort(NpcStore& npcs, WorkerPool& pool) {
  constexpr std::size_t kShare = 8192;
  const std::vector<std::uint32_t> places = grid_.places_by_neighbourhood();
  Column<std::int32_t> longest_steps;
  longest_steps.resize(places.size() + 1);
  spare_bodies_.resize(places.size() + 1);
  next_.resize(places.size() + 1);
  is_enrolled_.resize(places.size() + 1);
  pool.run_shares(places.size(), kShare, [&](WorkerPool::Share share) {
    for (std::size_t at = share.begin; at < share.end; ++at) {
      const auto index = static_cast<std::int32_t>(at + 1);
      const std::int32_t old = std::exchange(grid_.body[places[at]], index);
      spare_bodies_[index] = bodies_[old];
      next_[index] = shown_[old];
      longest_steps[index] = longest_steps_[old];
      is_enrolled_[index] = shown_[old].is(kAsleep) ? 0 : 1;
      npcs.body[bodies_[old].slot] = index;
    }
  });
  bodies_.swap(spare_bodies_);
  longest_steps_.swap(longest_steps);
  shown_ = next_;
  gaps_ = disorder_ = 0;
}

std::int64_t Crowd::weight_of(std::int32_t party) const {
  const auto found = weights_.find(party);
  return found == weights_.end() ? 0 : found->second;
}

void Crowd::apply(PartyChange change) {
  if (change.squared_radius == 0) return;
  const auto entry = weights_.try_emplace(change.party).first;
  entry->second += change.squared_radius;
  if (entry->second == 0) weights_.erase(entry);
}

}  // namespace npcsim::sim
