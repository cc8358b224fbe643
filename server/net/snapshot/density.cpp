// Counting NPCs into bins.
#include "net/snapshot/density.hpp"

#include "proto/codec.hpp"
#include "proto/world.pb.h"

namespace npcsim::net {
namespace {

constexpr std::size_t kMaxDenseCounters = std::size_t{1} << 22;

struct BinGrid {
  int shift = 0;
  Area cells;
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;

  std::uint32_t size() const { return columns * rows; }
  // Orders by state, then bin.
  std::uint64_t key_of(const Frame& frame, std::size_t npc) const {
    const auto column = static_cast<std::uint32_t>(((frame.x[npc] >> kFractionBits) - cells.x) >> shift);
    const auto row = static_cast<std::uint32_t>(((frame.y[npc] >> kFractionBits) - cells.y) >> shift);
    return std::uint64_t{frame.state[npc]} * size() + (row * columns + column);
  }
  proto::Tally tally(std::uint64_t key, std::uint32_t count) const {
    return {static_cast<std::uint32_t>(key / size()), static_cast<std::uint32_t>(key % size()), count};
  }
};

BinGrid bins_over(Area area, std::uint32_t max_bins) {
  for (int shift = 0;; ++shift) {
    const auto bins = [shift](std::int32_t first, std::int32_t length) {
      return length == 0 ? 0 : ((first + length - 1) >> shift) - (first >> shift) + 1;
    };
    const std::int32_t columns = bins(area.x, area.width);
    const std::int32_t rows = bins(area.y, area.height);
    if (static_cast<std::uint32_t>(std::max(columns, rows)) > max_bins) continue;
    const Area cells{area.x >> shift << shift, area.y >> shift << shift, columns << shift, rows << shift};
    return {shift, cells, static_cast<std::uint32_t>(columns), static_cast<std::uint32_t>(rows)};
  }
}

std::vector<proto::Tally> tally_by_counting(const Frame& frame, const BinGrid grid) {
  std::vector<std::uint32_t> counts(frame.population.size() * grid.size());
  frame.for_each_in(grid.cells, [&](std::size_t npc) {
    ++counts[grid.key_of(frame, npc)];
    return true;
  });
  std::vector<proto::Tally> tallies;
  for (std::size_t key = 0; key < counts.size(); ++key) {
    if (counts[key] != 0) tallies.push_back(grid.tally(key, counts[key]));
  }
  return tallies;
}

// Slower, but its memory does not grow with the number of states.
std::vector<proto::Tally> tally_by_sorting(const Frame& frame, const BinGrid grid) {
  std::vector<std::uint64_t> keys;
  frame.for_each_in(grid.cells, [&](std::size_t npc) {
    keys.push_back(grid.key_of(frame, npc));
    return true;
  });
  std::sort(keys.begin(), keys.end());
  std::vector<proto::Tally> tallies;
  for (std::size_t at = 0; at < keys.size(); ++at) {
    if (at == 0 || keys[at] != keys[at - 1]) tallies.push_back(grid.tally(keys[at], 0));
    ++tallies.back().count;
  }
  return tallies;
}

}  // namespace

void describe_density(const Frame& frame, Area area, std::uint32_t max_bins, proto::Density& density) {
  const BinGrid grid = bins_over(area, max_bins);
  density.set_x(grid.cells.x);
  density.set_y(grid.cells.y);
  density.set_bin_size(1U << grid.shift);
  density.set_columns(grid.columns);
  density.set_rows(grid.rows);
  const bool few_counters = frame.population.size() * grid.size() <= kMaxDenseCounters;
  proto::encode_layers(few_counters ? tally_by_counting(frame, grid) : tally_by_sorting(frame, grid), density);
}

}  // namespace npcsim::net
