// A copy of an index's members with their places, bucket after bucket. Making it costs a pass over all of them, and
// it holds for one tick; in return, a query reads one short run of it for each row of buckets.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "core/geometry.hpp"
#include "sim/store/kernels.hpp"

namespace npcsim::sim {

class PackedMembers {
 public:
  // To be followed by `add` for each member.
  template <class Bucket>
  void make_room(const std::vector<Bucket>& buckets) {
    starts_.resize(buckets.size() + 1);
    std::uint32_t total = 0;
    for (std::size_t bucket = 0; bucket < buckets.size(); ++bucket) starts_[bucket] = total += buckets[bucket].count;
    starts_.back() = total;
    xs_.resize(total + kKernelSlack);
    ys_.resize(total + kKernelSlack);
    slots_.resize(total);
  }

  void add(std::uint32_t bucket, Slot slot, Point position) {
    const std::uint32_t at = --starts_[bucket];
    xs_[at] = position.x;
    ys_[at] = position.y;
    slots_[at] = slot;
  }

  PackedRange range_of(std::uint32_t first_bucket, std::uint32_t last_bucket) const {
    return {starts_[first_bucket], starts_[last_bucket + 1] - starts_[first_bucket]};
  }

  // The query meets at least those of two runs, each up to kLongestRange, who are within the radius.
  template <class Query>
  void search(Query& query, Fixed radius, PackedRange upper, PackedRange lower) const {
    for (auto near = find_near(xs_.data(), ys_.data(), upper, lower, query.centre, radius); near != 0;
         near &= near - 1) {
      const auto bit = static_cast<std::uint32_t>(std::countr_zero(near));
      const std::uint32_t at = (bit < kLongestRange ? upper.first : lower.first) + bit % kLongestRange;
      query.meet(slots_[at], {xs_[at], ys_[at]});
    }
  }

 private:
  std::vector<std::uint32_t> starts_;  // by bucket
  std::vector<std::int32_t> xs_;
  std::vector<std::int32_t> ys_;
  std::vector<Slot> slots_;
};

}  // namespace npcsim::sim
