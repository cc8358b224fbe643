// Picks landmarks one after another, and measures every corner's distance to them.
#include "nav/landmarks.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <unordered_map>

namespace npcsim::nav {
namespace {

constexpr std::int32_t kSmallMapCells = 80 * 80;
// The work of measuring a landmark is counted in links.
constexpr std::size_t kWorkPerCorner = 8;
constexpr std::size_t kMostWorkForAllLandmarks = 500'000;
constexpr std::size_t kMostWorkForHalf = 2'000'000;

constexpr std::int16_t kFarthest = 0x7FFF;

// Lengths that fit in 32 bits. Their ratio is just below the root of 2, so that they never overstate a cost.
using Length = std::uint32_t;
constexpr Length kStraightLength = 169;
constexpr Length kDiagonalLength = 239;
constexpr Length kUnreached = 0xFFFF'FFFF;
constexpr Length kLongest = 0x7FFF'FFFF;  // stands for any longer path too, which keeps the bounds true

Cost cost_of(Length length) { return Cost{length} * (kStraightCost / kStraightLength); }

Length length_between(Cell a, Cell b) {
  return static_cast<Length>(octile_cost(a, b, kStraightLength, kDiagonalLength));
}

// Links each corner to all those from which a scan in any direction finds it. A corner's shortest path to a landmark
// either goes there without a turn, or begins with one of these links.
class CornerLinks {
 public:
  explicit CornerLinks(const JumpGraph& graph) : graph_(graph), firsts_(graph.corners().size() + 1) {
    const Corners& corners = graph.corners();
    std::vector<std::array<CornerId, 2>> pairs;
    for (CornerId corner = 0; corner < corners.size(); ++corner) {
      graph.scanner().scan(corners.cell(corner), kAllDirections, [&](Cell cell, Direction) {
        pairs.push_back({corner, corners.find_original(cell)});
        ++firsts_[pairs.back()[1]];
      });
    }
    std::partial_sum(firsts_.begin(), firsts_.end(), firsts_.begin());
    links_.resize(pairs.size());
    for (const auto [from, to] : pairs) {
      links_[--firsts_[to]] = {from, length_between(corners.cell(from), corners.cell(to))};
    }
    const Grid& grid = graph.scanner().walls().rows;
    buckets_.resize(std::bit_ceil(length_between({0, 0}, {grid.width(), grid.height()}) / kBucketLength + 2));
  }

  // Dijkstra's algorithm, which sets `lengths` for the corners of the landmark's region.
  void measure(CornerId landmark, std::span<const CornerId> region, std::vector<Length>& lengths) {
    std::size_t waiting = 0;
    const auto offer = [&](CornerId corner, Length length) {
      lengths[corner] = length;
      bucket(length).push_back({corner, length});
      ++waiting;
    };
    const Destination destination(graph_.scanner(), graph_.corners().cell(landmark));
    for (const CornerId corner : region) {
      const Cell cell = graph_.corners().cell(corner);
      if (destination.reached_from(cell)) offer(corner, length_between(cell, destination.cell()));
    }
    for (std::size_t floor = 0; waiting != 0; floor += kBucketLength) {
      std::vector<Link>& nearest = bucket(floor);
      for (; !nearest.empty(); --waiting) {
        const Link from = nearest.back();
        nearest.pop_back();
        if (from.length != lengths[from.corner]) continue;
        for (const Link link : links(from.corner)) {
          const Length length = std::min(from.length + link.length, kLongest);
          if (length < lengths[link.corner]) offer(link.corner, length);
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

  const JumpGraph& graph_;
  std::vector<std::uint32_t> firsts_;
  std::vector<Link> links_;
  std::vector<std::vector<Link>> buckets_;  // a ring
};

using LandmarkLengths = std::vector<std::vector<Length>>;  // by landmark, then corner

std::vector<std::vector<CornerId>> corners_by_region(const Corners& corners, const Regions& regions) {
  std::vector<std::vector<CornerId>> groups;
  std::unordered_map<Regions::Label, std::size_t> group_of;
  for (CornerId corner = 0; corner < corners.size(); ++corner) {
    const auto [entry, is_new] = group_of.try_emplace(regions.label(corners.cell(corner)), groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(corner);
  }
  return groups;
}

// A corner's distances to the landmarks so far.
struct Remoteness {
  Length least = kUnreached;
  double total = 0;

  // Landmarks serve best far from each other and on the map's outskirts.
  double merit() const { return least * total * total * total; }
};

// Each region has landmarks of its own, of which the first is its first corner.
LandmarkLengths measure_landmarks(const JumpGraph& graph, const Regions& regions, std::size_t count) {
  CornerLinks links(graph);
  LandmarkLengths lengths(count, std::vector<Length>(graph.corners().size(), kUnreached));
  std::vector<Remoteness> remoteness(graph.corners().size());
  for (const std::vector<CornerId>& region : corners_by_region(graph.corners(), regions)) {
    CornerId landmark = region.front();
    for (std::vector<Length>& to_landmark : lengths) {
      links.measure(landmark, region, to_landmark);
      double best_merit = 0;
      for (const CornerId corner : region) {
        Remoteness& own = remoteness[corner];
        own = {std::min(own.least, to_landmark[corner]), own.total + to_landmark[corner]};
        if (own.merit() <= best_merit) continue;
        best_merit = own.merit();
        landmark = corner;
      }
    }
  }
  return lengths;
}

// As many as keep preparation short. A small map is searched quickly without any.
std::size_t landmark_count(const JumpGraph& graph) {
  const Grid& grid = graph.scanner().walls().rows;
  const std::size_t work = std::size_t{graph.corners().size()} * kWorkPerCorner + graph.stored_size();
  if (work == 0 || work > kMostWorkForHalf || grid.width() * grid.height() < kSmallMapCells) return 0;
  return work <= kMostWorkForAllLandmarks ? Landmarks::kCount : Landmarks::kCount / 2;
}

}  // namespace

Landmarks::Landmarks(const JumpGraph& graph, const Regions& regions) {
  const Corners& corners = graph.corners();
  const std::size_t count = landmark_count(graph);
  if (count == 0) return;
  const LandmarkLengths lengths = measure_landmarks(graph, regions, count);
  Length longest = 0;
  for (const std::vector<Length>& from_landmark : lengths) {
    longest = std::max(longest, *std::max_element(from_landmark.begin(), from_landmark.end()));
  }
  while (cost_of(longest) >> unit_bits_ > kFarthest) ++unit_bits_;
  distances_.resize(corners.size());
  for (CornerId corner = 0; corner < corners.size(); ++corner) {
    for (std::size_t i = 0; i < count; ++i) {
      distances_[corner].parts[i / kLanes][i % kLanes] =
          static_cast<std::int16_t>(cost_of(lengths[i][corner]) >> unit_bits_);
    }
  }
}

Landmarks::Target Landmarks::locate(const JumpGraph& graph, Cell cell) const {
  Target target{};
  target.most.parts.fill(Lanes{} + kFarthest);
  if (distances_.empty()) return target;
  graph.scanner().scan(cell, kAllDirections, [&](Cell found, Direction) {
    const CornerId corner = graph.corners().find_original(found);
    if (corner == kNoCorner) return;
    // One unit rounds this leg up, and one makes up for the corners' distances being rounded down.
    const auto leg = static_cast<std::int16_t>(std::min<Cost>((octile_cost(cell, found) >> unit_bits_) + 2, kFarthest));
    for (std::size_t i = 0; i < kCount / kLanes; ++i) {
      const Lanes known = distances_[corner].parts[i];
      target.least.parts[i] = larger(target.least.parts[i], known - leg);
      target.most.parts[i] = smaller(target.most.parts[i] - leg, known) + leg;
    }
  });
  return target;
}

}  // namespace npcsim::nav
