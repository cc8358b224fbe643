// Gliding between snapshots.
#include "draw/crowd.hpp"

namespace npcsim::viewer {
namespace {

// Far faster than walking, and than it went before, so that a bullet still glides.
bool is_leap(double cells, double pace, double earlier_pace) {
  constexpr double kShortestCells = 1.5;
  constexpr double kSlowestPace = 25;
  return cells > kShortestCells && pace > std::max(kSlowestPace, 4 * earlier_pace);
}

}  // namespace

void Crowd::update(std::span<const proto::Dot> dots, double unit, Passage passage, double now_seconds,
                   double simulated_seconds) {
  constexpr double kLongestIntervalSeconds = 0.6;  // anything longer was a pause
  advance(now_seconds);
  earlier_.swap(members_);
  members_.clear();
  if (passage == Passage::Jump) earlier_.clear();
  auto known = earlier_.begin();
  for (const proto::Dot& dot : dots) {
    const Vec to = {dot.x * unit, dot.y * unit};
    while (known != earlier_.end() && known->id < dot.id) ++known;
    Vec from = to;
    double pace = 0;
    if (known != earlier_.end() && known->id == dot.id) {
      from = passage == Passage::Onward || !moving() ? place(*known) : known->from;
      pace = known->pace;
      if (passage == Passage::Onward && simulated_seconds > 0) {
        const double cells = length(to - known->to);
        pace = cells / simulated_seconds;
        if (is_leap(cells, pace, known->pace)) from = to;
      }
    }
    members_.push_back({dot.id, dot.state, from, to, pace});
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

std::optional<Vec> Crowd::place_of(std::uint32_t id) const {
  const auto found =
      std::partition_point(members_.begin(), members_.end(), [&](const Member& member) { return member.id < id; });
  if (found == members_.end() || found->id != id) return std::nullopt;
  return place(*found);
}

}  // namespace npcsim::viewer
