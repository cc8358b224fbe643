// Picks landmarks one after another, and measures every corner's distance to them.
#include "nav/landmark_survey.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <unordered_map>
#include <utility>

namespace npcsim::nav {
namespace {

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

}  // namespace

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

// A corner's distances to the landmarks so far.
struct Remoteness {
  Length least = kUnreached;
  double total = 0;

  // Landmarks serve best far from each other and on the map's outskirts.
  double merit() const { return least * total * total * total; }
};

struct LandmarkSurvey::Progress {
  explicit Progress(const Layout& layout)
      : links(layout.graph),
        regions(corners_by_region(layout.graph.corners(), layout.regions)),
        remoteness(layout.graph.corners().size()) {
    landmarks.reserve(regions.size());
    for (const std::vector<CornerId>& region : regions) landmarks.push_back(region.front());
  }

  CornerLinks links;
  std::vector<std::vector<CornerId>> regions;
  std::vector<CornerId> landmarks;  // the next of each region, which has landmarks of its own
  std::vector<Remoteness> remoteness;
  std::vector<std::vector<Length>> lengths;  // by landmark, then corner
};

LandmarkSurvey::LandmarkSurvey(const Layout& layout) : layout_(layout), progress_(std::make_unique<Progress>(layout)) {}
LandmarkSurvey::~LandmarkSurvey() = default;

std::size_t LandmarkSurvey::measured() const { return progress_->lengths.size(); }

void LandmarkSurvey::measure_next() {
  auto& [links, regions, landmarks, remoteness, lengths] = *progress_;
  std::vector<Length>& to_landmark = lengths.emplace_back(remoteness.size(), kUnreached);
  for (std::size_t i = 0; i < regions.size(); ++i) {
    links.measure(landmarks[i], regions[i], to_landmark);
    double best_merit = 0;
    for (const CornerId corner : regions[i]) {
      Remoteness& own = remoteness[corner];
      own = {std::min(own.least, to_landmark[corner]), own.total + to_landmark[corner]};
      if (own.merit() <= best_merit) continue;
      best_merit = own.merit();
      landmarks[i] = corner;
    }
  }
}

Landmarks LandmarkSurvey::result(const Corners& numbering) const {
  const std::vector<std::vector<Length>>& lengths = progress_->lengths;
  Length longest = 0;
  for (const std::vector<Length>& to_landmark : lengths) {
    for (const Length length : to_landmark) longest = std::max(longest, length);
  }
  int unit_bits = 0;
  while (cost_of(longest) >> unit_bits > Landmarks::kFarthest) ++unit_bits;
  std::vector<Landmarks::Distances> distances(numbering.size());
  for (CornerId corner = 0; corner < numbering.size(); ++corner) {
    const CornerId own = layout_.graph.corners().find_original(numbering.cell(corner));
    if (own == kNoCorner) {
      distances[corner].parts[0][0] = Landmarks::kUnmeasured;
      continue;
    }
    for (std::size_t i = 0; i < lengths.size(); ++i) {
      distances[corner].parts[i / Landmarks::kLanes][i % Landmarks::kLanes] =
          static_cast<std::int16_t>(cost_of(lengths[i][own]) >> unit_bits);
    }
  }
  return {std::move(distances), unit_bits};
}

}  // namespace npcsim::nav
