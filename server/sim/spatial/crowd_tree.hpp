// A k-d tree over one overfull bucket, so that a crowd on one spot does not make every query visit all of it.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

#include "core/geometry.hpp"
#include "core/ids.hpp"
#include "sim/store/slot.hpp"

namespace npcsim::sim {

// Some NPCs that a query may take or leave as a whole.
struct Group {
  Point low;  // both corners are inside
  Point high;
  std::uint32_t count = 0;
  NpcId lowest_id = 0;  // or less

  void widen(Point other_low, Point other_high, NpcId id) {
    low = {std::min(low.x, other_low.x), std::min(low.y, other_low.y)};
    high = {std::max(high.x, other_high.x), std::max(high.y, other_high.y)};
    lowest_id = std::min(lowest_id, id);
  }
  std::int64_t nearest_squared(Point from) const {
    return squared_distance(from, {std::clamp(from.x, low.x, high.x), std::clamp(from.y, low.y, high.y)});
  }
  std::int64_t farthest_squared(Point from) const {
    return squared_distance(
        from, {from.x - low.x > high.x - from.x ? low.x : high.x, from.y - low.y > high.y - from.y ? low.y : high.y});
  }
};

class CrowdTree {
 public:
  struct Member {
    Point position;
    NpcId id = 0;
    Slot slot = kNil;
  };

  // Once NPCs have moved. No query may be running.
  void forget();

  // False for the first few queries after `forget`, for which a plain scan is cheaper than building the tree.
  bool prepare(FunctionRef<void(std::vector<Member>&)> list_members);

  template <class Query>
  void search(Query& query, std::size_t node = 1, std::size_t first = 0) const {
    const Group& group = nodes_[node];
    if (!query.opens(group)) return;
    if (group.count <= kLeafSize) {
      for (std::size_t at = first; at < first + group.count; ++at) query.meet(members_[at].slot, members_[at].position);
      return;
    }
    const Group& left = nodes_[2 * node];
    const bool right_first = nodes_[2 * node + 1].nearest_squared(query.centre) < left.nearest_squared(query.centre);
    search(query, 2 * node + (right_first ? 1 : 0), right_first ? first + left.count : first);
    search(query, 2 * node + (right_first ? 0 : 1), right_first ? first : first + left.count);
  }

 private:
  static constexpr std::size_t kLeafSize = 16;
  void split(std::size_t node, std::size_t first, std::size_t count);

  std::vector<Member> members_;
  std::vector<Group> nodes_;  // the children of n are 2n and 2n + 1
  std::atomic<bool> built_ = false;
  std::atomic<std::uint32_t> scans_ = 0;
  std::mutex building_;
};

}  // namespace npcsim::sim
