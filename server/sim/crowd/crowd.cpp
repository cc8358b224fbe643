#include "sim/crowd/crowd.hpp"

namespace npcsim::sim {
namespace {

constexpr std::size_t kStepsBetweenSorts = 96;

}  // namespace

std::int32_t Crowd::add(Slot slot) {
  bodies_.push_back({.slot = slot});
  disorder_ += 8 * kStepsBetweenSorts;
  outdate_grid();
  return static_cast<std::int32_t>(bodies_.size() - 1);
}

// Lists may go on naming the gap, which is like kNoBody.
void Crowd::remove(std::int32_t index) {
  apply(weight_in_party((*this)[index].shown, -1));
  (*this)[index] = {};
  ++gaps_;
}

void Crowd::wake(std::int32_t index) {
  Body& body = (*this)[index];
  body.shown.set(kAsleep, false);
  if (body.roster != grid_number_) enrol(index);
}

void Crowd::enrol(std::int32_t index) {
  (*this)[index].roster = grid_number_;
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
  grid_.rebuild(bodies_, map_size, pool);
  disorder_ += enrolled_ * static_cast<std::size_t>(grid_age_);
  if (disorder_ > kStepsBetweenSorts * bodies_.size() || 4 * gaps_ > bodies_.size()) sort(npcs);
  grid_age_ = 0;
  ++grid_number_;
  enrolled_ = 0;
  for (std::int32_t index = 0; index < std::ssize(bodies_); ++index) {
    if (!(*this)[index].shown.is(kAsleep)) enrol(index);
  }
}

// Into the grid's order, so that neighbours share the cache.
void Crowd::sort(NpcStore& npcs) {
  std::vector<Body> sorted;
  sorted.reserve(grid_.size + grid_.size / 8 + 1);
  sorted.emplace_back();
  for (std::int32_t& index : std::span(grid_.body).first(grid_.size)) {
    sorted.push_back((*this)[index]);
    npcs.body[sorted.back().slot] = index = static_cast<std::int32_t>(sorted.size() - 1);
  }
  bodies_.swap(sorted);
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
