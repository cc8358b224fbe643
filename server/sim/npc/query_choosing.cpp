// The queries that choose one candidate among all: by a measure, or at random.
#include <algorithm>
#include <tuple>

#include "core/hash.hpp"
#include "sim/npc/query.hpp"

namespace npcsim::sim {

Slot Query::best(bool greatest) {
  if (is_empty()) return kNil;
  Champion champion{.greatest = greatest};
  const auto visit = [&](Slot candidate) {
    try_out(candidate, [&] {
      const Champion::Rank rank{champion.worth_of(selection_.criteria->measure(candidate)),
                                squared_distance(centre_, engine_.npcs.position(candidate)),
                                engine_.npcs.id[candidate]};
      if (rank < champion.rank) champion = {greatest, rank, candidate};
    });
  };
  if (use_tree({.by_place = true})) {
    search_best(0, judge(0), champion, visit);
  } else {
    for_each_candidate(visit);
    note_work({.by_place = true});
  }
  raise_error_of(lowest_failed_);
  return champion.slot;
}

void Query::search_best(std::uint32_t node, const Verdict& verdict, const Champion& champion,
                        FunctionRef<void(Slot)> visit) {
  const auto hope_of = [&](std::uint32_t number, const Verdict& judged) {
    const Group& group = tree_->node(number).group;
    return Champion::Rank{champion.worth_of(champion.greatest ? judged.measure.high : judged.measure.low),
                          group.nearest_squared(centre_), group.lowest_id};
  };
  if (!verdict.possible || (!verdict.may_fail && champion.rank < hope_of(node, verdict))) return;
  const SieveTree::Node& part = tree_->node(node);
  if (part.second_child == 0) {
    for (const SieveTree::Member& member : tree_->members_of(part)) {
      if (is_within_reach(member)) visit(member.slot);
    }
    return;
  }
  std::array children{std::pair(node + 1, judge(node + 1)), std::pair(part.second_child, judge(part.second_child))};
  if (hope_of(children[1].first, children[1].second) < hope_of(children[0].first, children[0].second)) {
    std::swap(children[0], children[1]);
  }
  for (const auto& [child, judged] : children) search_best(child, judged, champion, visit);
}

// The draw counts through the accepted in id order.
Slot Query::pick(std::uint64_t random_bits) {
  if (is_empty()) return kNil;
  std::vector<NpcId> singles;
  std::vector<std::span<const NpcId>> groups;
  const auto visit = [&](Slot candidate) {
    try_out(candidate, [&] { singles.push_back(engine_.npcs.id[candidate]); });
  };
  const auto takes_whole = [&](std::uint32_t node, const lang::Range& /*measure*/) {
    groups.push_back(tree_->sorted_ids(node));
    return true;
  };
  const TreeKind kind{.by_place = radius_ < lang::kNoRadius, .in_turns = true, .with_ids = true};
  if (use_tree(kind)) {
    search_all(0, takes_whole, visit);
  } else {
    for_each_candidate(visit);
    note_work(kind);
  }
  raise_error_of(lowest_failed_);

  std::size_t count = singles.size();
  for (const std::span<const NpcId> group : groups) count += group.size();
  if (count == 0) return kNil;
  const auto rank = static_cast<std::ptrdiff_t>(draw_below(random_bits, count));
  if (groups.empty()) {
    std::ranges::nth_element(singles, singles.begin() + rank);
    return engine_.npcs.slots.find(singles.begin()[rank]);
  }
  std::ranges::sort(singles);
  groups.emplace_back(singles);
  NpcId low = 0;
  for (NpcId high = engine_.next_id; low < high;) {
    const NpcId middle = low + (high - low) / 2;
    std::ptrdiff_t up_to_middle = 0;
    for (const std::span<const NpcId> group : groups)
      up_to_middle += std::ranges::upper_bound(group, middle) - group.begin();
    if (up_to_middle > rank) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return engine_.npcs.slots.find(low);
}

}  // namespace npcsim::sim
