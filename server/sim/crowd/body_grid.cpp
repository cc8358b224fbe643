#include "sim/crowd/body_grid.hpp"

#include <bit>
#include <numeric>

namespace npcsim::sim {

// Rows are as high as a body of the class looks, so that it reads three of them.
BodyGrid::Layer BodyGrid::lay_out(const Census& census, Cell map_size) {
  constexpr std::uint64_t kBucketsPerBody = 6;
  const std::int32_t height =
      2 * census.widest + std::max(look_gap(census.widest), 8 * census.longest_step) + kCell / 64;
  Layer layer{.widest = static_cast<float>(census.widest),
              .longest_step = static_cast<float>(census.longest_step),
              .columns_per_unit = 2 / static_cast<float>(height),
              .rows_per_unit = 1 / static_cast<float>(height)};
  const auto bits_for = [](std::int32_t last) { return static_cast<int>(std::bit_width(static_cast<unsigned>(last))); };
  layer.column_bits = bits_for(layer.column_of(static_cast<float>(map_size.x * kCell)));
  int row_bits = bits_for(layer.row_of(static_cast<float>(map_size.y * kCell)));
  while ((std::uint64_t{1} << (layer.column_bits + row_bits)) > kBucketsPerBody * census.count)
    --(layer.column_bits > row_bits ? layer.column_bits : row_bits);
  layer.column_mask = (1 << layer.column_bits) - 1;
  layer.row_mask = (1 << row_bits) - 1;
  return layer;
}

void BodyGrid::rebuild(std::span<const Shown> bodies, std::span<const std::int32_t> longest_steps, Cell map_size,
                       WorkerPool& pool) {
  constexpr std::size_t kShare = 8192;
  constexpr std::size_t kSlack = 16;
  const auto join = [](Census& all, const Census& more) {
    all = {all.count + more.count, std::max(all.widest, more.widest), std::max(all.longest_step, more.longest_step)};
  };

  entries_.resize(bodies.size());
  std::vector<std::array<Census, kClasses>> counted(WorkerPool::count_shares(bodies.size(), kShare));
  pool.run_shares(bodies.size(), kShare, [&](WorkerPool::Share share) {
    std::array<Census, kClasses> classes;
    for (std::size_t at = share.begin; at < share.end; ++at) {
      const Shown& shown = bodies[at];
      const Entry entry{static_cast<float>(shown.x), static_cast<float>(shown.y), shown.radius(), longest_steps[at]};
      entries_[at] = entry;
      if (entry.radius > 0) join(classes[class_of(entry.radius)], {1, entry.radius, entry.step});
    }
    counted[share.number] = classes;
  });

  layers.clear();
  std::array<Layer, kClasses> by_class;
  std::uint32_t bucket_count = 0;
  for (std::size_t kind = 0; kind < kClasses; ++kind) {
    Census census;
    for (const auto& classes : counted) join(census, classes[kind]);
    if (census.count == 0) continue;
    Layer& layer = by_class[kind] = lay_out(census, map_size);
    layer.first_bucket = bucket_count;
    bucket_count += static_cast<std::uint32_t>(layer.row_mask + 1) << layer.column_bits;
    layers.push_back(layer);
  }

  buckets_.resize(bodies.size());
  pool.run_shares(bodies.size(), kShare, [&](WorkerPool::Share share) {
    for (std::size_t at = share.begin; at < share.end; ++at) {
      const Entry& entry = entries_[at];
      const Layer& layer = by_class[class_of(entry.radius)];
      const std::int32_t bucket = (layer.row_of(entry.y) & layer.row_mask) << layer.column_bits |
                                  (layer.column_of(entry.x) & layer.column_mask);
      buckets_[at] = entry.radius > 0 ? layer.first_bucket + static_cast<std::uint32_t>(bucket) : bucket_count;
    }
  });

  // Each count is kept two places on, so that filling the buckets leaves their starts.
  starts.assign(bucket_count + 3, 0);
  for (const std::uint32_t bucket : buckets_) ++starts[bucket + 2];
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  body.resize(bodies.size() + kSlack);
  for (std::size_t at = 0; at < bodies.size(); ++at) body[starts[buckets_[at] + 1]++] = static_cast<std::int32_t>(at);
  size = starts[bucket_count];

  for (std::vector<float>* column : {&x, &y, &radius, &step}) column->resize(bodies.size() + kSlack);
  pool.run_shares(bodies.size(), kShare, [&](WorkerPool::Share share) {
    for (std::size_t at = share.begin; at < share.end; ++at) {
      const Entry& entry = entries_[static_cast<std::size_t>(body[at])];
      x[at] = entry.x;
      y[at] = entry.y;
      radius[at] = static_cast<float>(entry.radius);
      step[at] = static_cast<float>(entry.step);
    }
  });
}

std::vector<std::uint32_t> BodyGrid::places_by_neighbourhood() const {
  constexpr std::int32_t kTile = 8;  // in buckets
  std::vector<std::uint32_t> places;
  places.reserve(size);
  for (const Layer& layer : layers) {
    const std::int32_t width = std::min(kTile, layer.column_mask + 1);
    for (std::int32_t top = 0; top <= layer.row_mask; top += kTile) {
      for (std::int32_t left = 0; left <= layer.column_mask; left += width) {
        for (std::int32_t row = top; row < top + kTile && row <= layer.row_mask; ++row) {
          const std::uint32_t* first = starts.data() + layer.first_bucket + (row << layer.column_bits) + left;
          for (std::uint32_t place = first[0]; place < first[width]; ++place) places.push_back(place);
        }
      }
    }
  }
  return places;
}

}  // namespace npcsim::sim
