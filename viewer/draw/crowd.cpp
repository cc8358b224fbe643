// Gliding between snapshots.
#include "draw/crowd.hpp"

#include <numbers>

namespace npcsim::viewer {

void Crowd::update(std::span<const proto::Dot> dots, double unit, Passage passage, double now_seconds,
                   std::span<const std::uint32_t> leapt) {
  constexpr double kTurn = 2 * std::numbers::pi;
  constexpr double kLongestIntervalSeconds = 0.6;  // anything longer was a pause
  advance(now_seconds);
  earlier_.swap(members_);
  members_.clear();
  if (passage == Passage::Jump) earlier_.clear();
  auto known = earlier_.begin();
  const bool sets_out = passage == Passage::Onward || !moving();
  for (const proto::Dot& dot : dots) {
    const Vec to = {dot.x * unit, dot.y * unit};
    const auto to_angle = static_cast<float>(dot.facing * (kTurn / proto::kFacingSteps));
    Member member = {dot.id,
                     dot.state,
                     to,
                     to,
                     static_cast<float>(dot.radius) / proto::kRadiusSteps,
                     dot.facing != proto::kNoFacing,
                     to_angle,
                     to_angle};
    while (known != earlier_.end() && known->id < dot.id) ++known;
    if (known != earlier_.end() && known->id == dot.id && !std::binary_search(leapt.begin(), leapt.end(), dot.id)) {
      member.from = sets_out ? place(*known) : known->from;
      if (member.faces && known->faces) {
        const double shown = sets_out ? angle(*known) : known->from_angle;
        member.from_angle += static_cast<float>(std::remainder(shown - to_angle, kTurn));
      }
    }
    members_.push_back(member);
  }
  if (passage != Passage::Onward) return;
  const double interval = now_seconds - started_seconds_;
  if (interval < kLongestIntervalSeconds) interval_seconds_ = std::lerp(interval_seconds_, interval, 0.25);
  started_seconds_ = now_seconds;
  progress_ = 0;
}

void Crowd::advance(double now_seconds) {
  // A glide outlasts the usual interval, so that a snapshot which is a little late makes nobody stop.
  constexpr double kSlack = 1.5;
  const double glide_seconds = std::max(interval_seconds_ * kSlack, 1e-3);
  progress_ = std::clamp((now_seconds - started_seconds_) / glide_seconds, progress_, 1.0);
}

const Crowd::Member* Crowd::find(std::uint32_t id) const {
  const auto found =
      std::partition_point(members_.begin(), members_.end(), [&](const Member& member) { return member.id < id; });
  return found != members_.end() && found->id == id ? &*found : nullptr;
}

std::optional<Vec> Crowd::place_of(std::uint32_t id) const {
  const Member* member = find(id);
  return member != nullptr ? std::optional(place(*member)) : std::nullopt;
}

}  // namespace npcsim::viewer
