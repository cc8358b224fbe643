// A priority queue for keys that lie close together: a list for each key, and a bit for each list that has entries.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

namespace npcsim::nav {

class BucketQueue {
 public:
  // Empties the queue. Keys below `lowest_key` will count as that.
  void reset(std::int64_t lowest_key) {
    for (; used_groups_ != 0; used_groups_ &= used_groups_ - 1) used_[lowest_bit(used_groups_)] = 0;
    entries_.clear();
    distant_.clear();
    first_key_ = lowest_key;
  }

  void push(std::int64_t key, std::uint32_t item) {
    if (key - first_key_ >= kBuckets) [[unlikely]]
      return distant_.push_back({key, item});
    const auto bucket = static_cast<std::size_t>(std::max<std::int64_t>(key - first_key_, 0));
    const std::uint64_t bit = std::uint64_t{1} << bucket % 64;
    const std::uint32_t none_if_unused = static_cast<std::uint32_t>((used_[bucket / 64] & bit) != 0) - 1;
    const Entry entry{item, heads_[bucket] | none_if_unused};
    heads_[bucket] = static_cast<std::uint32_t>(entries_.size());
    entries_.push_back(entry);
    used_[bucket / 64] |= bit;
    used_groups_ |= std::uint64_t{1} << bucket / 64;
  }

  // Whether `pop` would keep the present buckets. A search that still has keys to push must not pop otherwise, since
  // those could lie below the new ones.
  bool has_near_keys() const { return used_groups_ != 0; }

  // An item of the lowest key, unless that is above `highest_key`.
  std::optional<std::uint32_t> pop(std::int64_t highest_key) {
    if (used_groups_ == 0 && !move_on()) return std::nullopt;
    const std::size_t group = lowest_bit(used_groups_);
    const std::size_t bucket = group * 64 + lowest_bit(used_[group]);
    if (first_key_ + static_cast<std::int64_t>(bucket) > highest_key) return std::nullopt;
    const Entry entry = entries_[heads_[bucket]];
    heads_[bucket] = entry.next;
    used_[group] &= used_[group] - static_cast<std::uint64_t>(entry.next == kNone);
    used_groups_ &= used_groups_ - static_cast<std::uint64_t>(used_[group] == 0);
    return entry.item;
  }

 private:
  static constexpr std::int64_t kBuckets = 4096;
  static constexpr std::uint32_t kNone = 0xFFFF'FFFF;

  struct Entry {
    std::uint32_t item;
    std::uint32_t next;
  };

  struct Distant {
    std::int64_t key;
    std::uint32_t item;
  };

  static std::size_t lowest_bit(std::uint64_t bits) { return static_cast<std::size_t>(std::countr_zero(bits)); }

  // Once the buckets are empty, they start again at the lowest key that they had no room for.
  [[gnu::noinline]] bool move_on() {
    if (distant_.empty()) return false;
    first_key_ = distant_.front().key;
    for (const Distant& entry : distant_) first_key_ = std::min(first_key_, entry.key);
    std::erase_if(distant_, [&](const Distant& entry) {
      const bool fits = entry.key - first_key_ < kBuckets;
      if (fits) push(entry.key, entry.item);
      return fits;
    });
    return true;
  }

  std::int64_t first_key_ = 0;
  std::uint64_t used_groups_ = 0;
  std::array<std::uint64_t, kBuckets / 64> used_{};
  std::array<std::uint32_t, kBuckets> heads_{};
  std::vector<Entry> entries_;
  std::vector<Distant> distant_;
};

}  // namespace npcsim::nav
