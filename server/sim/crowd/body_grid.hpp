// Bodies sorted by where they were a few passes ago, for listing neighbours. It only sifts, so floats are safe here:
// margins cover their error, and the kernel measures exactly.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/worker_pool.hpp"
#include "sim/crowd/body.hpp"

namespace npcsim::sim {

struct BodyGrid {
  // For how many passes it may be used.
  static constexpr std::int32_t kLifetime = kPassesPerSteering;

  // The bodies of one class of size, in buckets. The map is folded onto them, so that empty land costs nothing.
  struct Layer {
    std::int32_t column_of(float across) const { return static_cast<std::int32_t>(across * columns_per_unit); }
    std::int32_t row_of(float down) const { return static_cast<std::int32_t>(down * rows_per_unit); }

    float widest = 0;  // the largest radius, and the largest step
    float longest_step = 0;
    float columns_per_unit = 0;
    float rows_per_unit = 0;
    int column_bits = 0;
    std::int32_t column_mask = 0;
    std::int32_t row_mask = 0;
    std::uint32_t first_bucket = 0;
  };

  // Those without a radius are left out.
  void rebuild(std::span<const Shown> bodies, std::span<const std::int32_t> longest_steps, Cell map_size,
               WorkerPool& pool);
  // Every place once, in bands of a few rows, each from left to right.
  std::vector<std::uint32_t> places_by_neighbourhood() const;

  std::vector<Layer> layers;
  std::vector<std::uint32_t> starts;  // by bucket, and one more
  // By place in the grid. They have room for a whole vector after the last.
  std::vector<float> x;
  std::vector<float> y;
  std::vector<float> radius;
  std::vector<float> step;
  std::vector<std::int32_t> body;
  std::uint32_t size = 0;

 private:
  static constexpr std::size_t kClasses = 4;
  struct Entry {
    float x;
    float y;
    std::int32_t radius;
    std::int32_t step;
  };
  struct Census {
    std::uint32_t count = 0;
    std::int32_t widest = 0;
    std::int32_t longest_step = 0;
  };

  static std::size_t class_of(std::int32_t radius) {
    return static_cast<std::size_t>((radius > kCell / 8) + (radius > kCell / 2) + (radius > 2 * kCell));
  }
  static Layer lay_out(const Census& census, Cell map_size);

  std::vector<Entry> entries_;  // by body
  std::vector<std::uint32_t> buckets_;
};

}  // namespace npcsim::sim
