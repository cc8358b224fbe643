// Picks landmarks, each as far as can be from the earlier ones, and measures every corner's distance to them.
#include "nav/landmarks.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "nav/scan.hpp"

namespace npcsim::nav {
namespace {

constexpr CornerId kFewestCorners = 100;
constexpr CornerId kMostCorners = 150'000;
constexpr std::int16_t kFarthest = 0x7FFF;

// Lengths that fit in 32 bits. Their ratio is just below the root of 2, so that they never overstate a cost.
using Length = std::uint32_t;
constexpr Length kStraightLength = 169;
constexpr Length kDiagonalLength = 239;
constexpr Length kUnreached = 0xFFFF'FFFF;
constexpr Length kLongest = 0x7FFF'FFFF;  // stands for any longer path too, which keeps the bounds true

Cost cost_of(Length length) { return Cost{length} * (kStraightCost / kStraightLength); }

// Links each corner to those that a scan from it meets first. Unlike the jump graph, this holds a shortest path
// between any two corners.
class CornerLinks {
 public:
  CornerLinks(const Walls& walls, const Corners& corners) {
    Length longest = 0;
    for (CornerId corner = 0; corner < corners.size(); ++corner) {
      const Cell origin = corners.cell(corner);
      scan<StopAt::Corners>(walls, origin, kAllDirections, [&](Cell cell, Direction) {
        const auto length = static_cast<Length>(octile_cost(origin, cell, kStraightLength, kDiagonalLength));
        links_.push_back({corners.find_original(cell), length});
        longest = std::max(longest, length);
      });
      firsts_.push_back(links_.size());
    }
    buckets_.resize(std::bit_ceil(longest / kBucketLength + 2));
  }

  // Dijkstra's algorithm. Lowers `lengths` to those from `source`, and lists the corners of its region.
  void measure(CornerId source, std::vector<Length>& lengths, std::vector<CornerId>& reached) {
    reached.clear();
    lengths[source] = 0;
    bucket(0).push_back({source, 0});
    for (std::size_t waiting = 1, floor = 0; waiting != 0; floor += kBucketLength) {
      std::vector<Link>& nearest = bucket(floor);
      for (; !nearest.empty(); --waiting) {
        const Link from = nearest.back();
        nearest.pop_back();
        if (from.length != lengths[from.corner]) continue;
        reached.push_back(from.corner);
        for (const Link link : links(from.corner)) {
          const Length length = std::min(from.length + link.length, kLongest);
          if (length >= lengths[link.corner]) continue;
          lengths[link.corner] = length;
          bucket(length).push_back({link.corner, length});
          ++waiting;
        }
      }
    }
  }

 private:
  // Shorter than any link, so the order within a bucket does not matter.
  static constexpr Length kBucketLength = 128;

  struct Link {
    CornerId corner;
    Length length;
  };

  std::span<const Link> links(CornerId corner) const {
    return {links_.data() + firsts_[corner], links_.data() + firsts_[corner + 1]};
  }
  std::vector<Link>& bucket(std::size_t length) { return buckets_[length / kBucketLength & (buckets_.size() - 1)]; }

  std::vector<std::size_t> firsts_{0};
  std::vector<Link> links_;
  std::vector<std::vector<Link>> buckets_;  // a ring
};

using LandmarkLengths = std::array<std::vector<Length>, Landmarks::kCount>;

// Each region has landmarks of its own, of which the first is its first corner.
LandmarkLengths measure_landmarks(const Walls& walls, const Corners& corners) {
  CornerLinks links(walls, corners);
  LandmarkLengths lengths;
  lengths.fill(std::vector<Length>(corners.size(), kUnreached));
  std::vector<Length> to_nearest(corners.size(), kUnreached);
  std::vector<CornerId> region;
  for (CornerId first = 0; first < corners.size(); ++first) {
    if (to_nearest[first] != kUnreached) continue;
    CornerId landmark = first;
    for (std::vector<Length>& from_landmark : lengths) {
      links.measure(landmark, from_landmark, region);
      for (const CornerId corner : region) {
        to_nearest[corner] = std::min(to_nearest[corner], from_landmark[corner]);
        if (to_nearest[corner] > to_nearest[landmark]) landmark = corner;
      }
    }
  }
  return lengths;
}

}  // namespace

Landmarks::Landmarks(const Walls& walls, const Corners& corners) {
  if (corners.size() < kFewestCorners || corners.size() > kMostCorners) return;
  const LandmarkLengths lengths = measure_landmarks(walls, corners);
  Length longest = 0;
  for (const std::vector<Length>& from_landmark : lengths) {
    longest = std::max(longest, *std::max_element(from_landmark.begin(), from_landmark.end()));
  }
  while (cost_of(longest) >> unit_bits_ > kFarthest) ++unit_bits_;
  distances_.resize(corners.size());
  for (CornerId corner = 0; corner < corners.size(); ++corner) {
    for (std::size_t i = 0; i < kCount; ++i) {
      distances_[corner].parts[i / kLanes][i % kLanes] =
          static_cast<std::int16_t>(cost_of(lengths[i][corner]) >> unit_bits_);
    }
  }
}

Landmarks::Distances Landmarks::upper_bounds(const Walls& walls, const Corners& corners, Cell target) const {
  Distances bounds;
  bounds.parts.fill(Lanes{} + kFarthest);
  if (distances_.empty()) return bounds;
  scan<StopAt::Corners>(walls, target, kAllDirections, [&](Cell cell, Direction) {
    const CornerId corner = corners.find_original(cell);
    if (corner == kNoCorner) return;
    // One unit rounds this leg up, and one makes up for the corner's distances being rounded down.
    const auto leg =
        static_cast<std::int16_t>(std::min<Cost>((octile_cost(target, cell) >> unit_bits_) + 2, kFarthest));
    for (std::size_t i = 0; i < bounds.parts.size(); ++i) {
      const Lanes rest = bounds.parts[i] - leg;
      const Lanes known = distances_[corner].parts[i];
      bounds.parts[i] = (known < rest ? known : rest) + leg;
    }
  });
  return bounds;
}

}  // namespace npcsim::nav
