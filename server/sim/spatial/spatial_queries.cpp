// Searching the index. A query says which groups it `opens`, and `meet`s the members of those.
#include <algorithm>

#include "lang/tree.hpp"
#include "sim/spatial/spatial_index.hpp"

namespace npcsim::sim {
namespace {

std::int64_t squared_radius(Fixed radius) {
  return std::min(radius, lang::kNoRadius) * std::min(radius, lang::kNoRadius);
}

struct NearestQuery {
  const Column<NpcId>& ids;
  Point centre;
  Slot asker;
  Filter filter;
  std::int64_t best_squared;
  Slot best = kNil;

  bool beats_best(std::int64_t squared, const NpcId& id) const {
    return squared < best_squared || (squared == best_squared && (best == kNil || id < ids[best]));
  }
  bool opens(const Group& group) const { return beats_best(group.nearest_squared(centre), group.lowest_id); }
  void meet(Slot slot, Point position) {
    const std::int64_t squared = squared_distance(centre, position);
    if (!beats_best(squared, ids[slot]) || slot == asker || (filter && !filter(slot))) return;
    best_squared = squared;
    best = slot;
  }
};

struct CountQuery {
  Point centre;
  std::int64_t limit_squared;
  std::uint32_t count = 0;

  bool opens(const Group& group) {
    if (group.farthest_squared(centre) > limit_squared) return group.nearest_squared(centre) <= limit_squared;
    count += group.count;
    return false;
  }
  void meet(Slot /*slot*/, Point position) { count += squared_distance(centre, position) <= limit_squared ? 1 : 0; }
};

struct VisitQuery {
  Point centre;
  std::int64_t limit_squared;
  Slot asker;
  FunctionRef<void(Slot)> visit;

  bool opens(const Group& group) const { return group.nearest_squared(centre) <= limit_squared; }
  void meet(Slot slot, Point position) const {
    if (squared_distance(centre, position) <= limit_squared && slot != asker) visit(slot);
  }
};

}  // namespace

Slot SpatialIndex::nearest(Slot asker, Fixed radius, Filter filter) const {
  count_query(asker);
  NearestQuery query{npcs_.id, npcs_.position(asker), asker, filter, squared_radius(radius)};
  const Fixed side = Fixed{1} << shift_;
  if (radius <= side || levels_.size() == 1) {
    search_within(query, radius);
    return query.best;
  }
  // The asker's own bucket usually holds someone, and that leaves little else to look at.
  const std::uint32_t home = bucket_at(query.centre);
  search_bucket(query, home);
  const Fixed reach = std::min(2 * side, query.best == kNil ? radius : root_up(query.best_squared));
  if (is_packed_) {
    search_box(query, squares_within(query.centre, reach), reach);
  } else {
    search_lists(query, squares_within(query.centre, reach), home);
  }
  if (query.best_squared > reach * reach) search_pyramid(query, levels_.size() - 1, {});
  return query.best;
}

std::uint32_t SpatialIndex::count(Slot asker, Fixed radius) const {
  count_query(asker);
  CountQuery query{npcs_.position(asker), squared_radius(radius)};
  search_within(query, radius);
  return query.count - (membership_.has(asker) ? 1 : 0);
}

void SpatialIndex::for_each(Slot asker, Fixed radius, FunctionRef<void(Slot)> visit) const {
  count_query(asker);
  VisitQuery query{npcs_.position(asker), squared_radius(radius), asker, visit};
  search_within(query, radius);
}

inline CellBox SpatialIndex::squares_within(Point centre, Fixed radius) const {
  const Cell size = levels_[0].size;
  const Fixed reach = std::min(radius, lang::kNoRadius);
  const auto low = [&](Fixed at) { return static_cast<std::int32_t>(std::max<Fixed>(at - reach, 0) >> shift_); };
  const auto high = [&](Fixed at, std::int32_t count) {
    return static_cast<std::int32_t>(std::min<Fixed>((at + reach) >> shift_, count - 1));
  };
  return {{low(centre.x), low(centre.y)}, {high(centre.x, size.x), high(centre.y, size.y)}};
}

template <class Query>
void SpatialIndex::search_within(Query& query, Fixed radius) const {
  constexpr std::int32_t kWidestScan = 8;
  const CellBox box = squares_within(query.centre, radius);
  if (box.last.x - box.first.x >= kWidestScan || box.last.y - box.first.y >= kWidestScan) {
    search_pyramid(query, levels_.size() - 1, {});
  } else {
    search_box(query, box, std::min(radius, lang::kNoRadius));
  }
}

template <class Query>
[[gnu::always_inline]] inline void SpatialIndex::search_box(Query& query, CellBox box, Fixed radius) const {
  const auto range_in = [&](std::int32_t y) {
    return packed_.range_of(bucket_of({box.first.x, y}), bucket_of({box.last.x, y}));
  };
  std::int32_t y = box.first.y;
  // Two rows at a time, which is usually all, and without a branch on how many there are.
  for (; is_packed_ && y <= box.last.y; y += 2) {
    const PackedRange upper = range_in(y);
    PackedRange lower = range_in(std::min(y + 1, box.last.y));
    lower.count *= static_cast<std::uint32_t>(y < box.last.y);
    if (std::max(upper.count, lower.count) > kLongestRange) break;
    packed_.search(query, radius, upper, lower);
  }
  if (y <= box.last.y) search_lists(query, {{box.first.x, y}, box.last});
}

template <class Query>
void SpatialIndex::search_lists(Query& query, CellBox box, std::uint32_t skipped) const {
  for (std::int32_t y = box.first.y; y <= box.last.y; ++y) {
    for (std::int32_t x = box.first.x; x <= box.last.x; ++x) {
      if (bucket_of({x, y}) != skipped) search_bucket(query, bucket_of({x, y}));
    }
  }
}

template <class Query>
[[gnu::always_inline]] inline void SpatialIndex::search_bucket(Query& query, std::uint32_t bucket) const {
  if (buckets_[bucket].count >= kCrowded) [[unlikely]] {
    if (const CrowdTree* crowd = crowd_in(bucket)) {
      crowd->search(query);
      return;
    }
  }
  for (Slot slot = buckets_[bucket].first; slot != kNil; slot = next_[slot]) query.meet(slot, npcs_.position(slot));
}

const CrowdTree* SpatialIndex::crowd_in(std::uint32_t bucket) const {
  CrowdTree& crowd = crowds_.find(bucket)->second;
  const bool ready = crowd.prepare([&](std::vector<CrowdTree::Member>& members) {
    for (Slot slot = buckets_[bucket].first; slot != kNil; slot = next_[slot]) {
      members.push_back({npcs_.position(slot), npcs_.id[slot], slot});
    }
  });
  return ready ? &crowd : nullptr;
}

template <class Query>
void SpatialIndex::search_pyramid(Query& query, std::size_t level, Cell square) const {
  const Level& layer = levels_[level];
  if (square.x >= layer.size.x || square.y >= layer.size.y) return;
  const std::uint32_t bucket = bucket_of(square);
  const std::uint32_t count = level == 0 ? buckets_[bucket].count
                                         : layer.counts[static_cast<std::uint32_t>(square.y * layer.size.x + square.x)];
  const std::int32_t side = std::int32_t{1} << (shift_ + static_cast<int>(level));
  const Point low{square.x * side, square.y * side};
  if (count == 0 || !query.opens({low, {low.x + (side - 1), low.y + (side - 1)}, count})) return;
  if (level == 0) {
    search_bucket(query, bucket);
    return;
  }
  const int nearest_quarter =
      (query.centre.x >= low.x + side / 2 ? 1 : 0) | (query.centre.y >= low.y + side / 2 ? 2 : 0);
  for (int turn = 0; turn < 4; ++turn) {
    const int quarter = nearest_quarter ^ turn;
    search_pyramid(query, level - 1, {2 * square.x + (quarter & 1), 2 * square.y + (quarter >> 1)});
  }
}

}  // namespace npcsim::sim
