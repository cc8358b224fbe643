#include "poses.hpp"

#include <cmath>
#include <numbers>

#include "values.hpp"

namespace npcsim::godot {
namespace {

// More than this in one tick is shown as a jump, not as a slide through whatever lies between.
constexpr float kLongestSlideCells = 2;

}  // namespace

void Poses::track(npcsim_world* world, bool has_facing) {
  const npcsim_npcs* npcs = nullptr;
  check(npcsim_world_npcs(world, &npcs));
  std::size_t count = npcs->count;
  facings_.assign(count, 0);
  if (has_facing) check(npcsim_world_read_column(world, "facing", facings_.data(), count, &count));

  spare_.swap(newer_);
  newer_.resize(count);
  constexpr float kCells = 1.0F / NPCSIM_UNITS_IN_CELL;
  for (std::size_t index = 0; index < count; ++index) {
    newer_[index] = {static_cast<float>(npcs->x[index]) * kCells, static_cast<float>(npcs->y[index]) * kCells,
                     std::isnan(facings_[index]) ? 0 : static_cast<float>(facings_[index])};
  }
  older_ = newer_;
  for (std::size_t was = 0; was < ids_.size(); ++was) {
    auto found = static_cast<std::int64_t>(was);
    if (was >= count || npcs->ids[was] != ids_[was]) check(npcsim_world_find(world, ids_[was], &found));
    if (found < 0) continue;
    Pose& older = older_[static_cast<std::size_t>(found)];
    const Pose& pose = spare_[was];
    if (std::abs(pose.x - older.x) <= kLongestSlideCells && std::abs(pose.y - older.y) <= kLongestSlideCells)
      older = pose;
  }
  ids_.assign(npcs->ids, npcs->ids + count);
}

void Poses::forget() { ids_.clear(); }

Transform2D Poses::between(std::size_t index, float weight) const {
  const Pose& from = older_[index];
  const Pose& to = newer_[index];
  const Vector2 origin{from.x + (to.x - from.x) * weight, from.y + (to.y - from.y) * weight};
  if (from.degrees == 0 && to.degrees == 0) return {{1, 0}, {0, 1}, origin};
  float turn = to.degrees - from.degrees;
  if (std::abs(turn) > 180) turn -= std::copysign(360.0F, turn);
  // A turn is never carried on beyond the newer tick: it may have been an instant one.
  const float angle = (from.degrees + turn * std::min(weight, 1.0F)) * (std::numbers::pi_v<float> / 180);
  const float cosine = std::cos(angle);
  const float sine = std::sin(angle);
  return {{cosine, sine}, {-sine, cosine}, origin};
}

}  // namespace npcsim::godot
