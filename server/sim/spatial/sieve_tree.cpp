// Parts are divided at the middle of their range, which keeps equal values together and needs no sorting.
#include "sim/spatial/sieve_tree.hpp"

#include <numeric>
#include <set>

namespace npcsim::sim {
namespace {

// Gives the size of the lower part, or 0 if all have one value.
std::size_t halve(std::span<SieveTree::Member> part, auto value_of) {
  std::int64_t low = INT64_MAX;
  std::int64_t high = INT64_MIN;
  for (const SieveTree::Member& member : part) {
    low = std::min<std::int64_t>(low, value_of(member));
    high = std::max<std::int64_t>(high, value_of(member));
  }
  if (low == high) return 0;
  const std::int64_t middle = std::midpoint(low, high);
  const auto upper = std::partition(part.begin(), part.end(),
                                    [&](const SieveTree::Member& member) { return value_of(member) <= middle; });
  return static_cast<std::size_t>(upper - part.begin());
}

Group group_of(std::span<const SieveTree::Member> part) {
  Group group{part[0].position, part[0].position, static_cast<std::uint32_t>(part.size()), part[0].id};
  for (const SieveTree::Member& member : part) group.widen(member.position, member.position, member.id);
  return group;
}

lang::Range either_range(lang::Range a, lang::Range b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high), a.may_fail || b.may_fail};
}

}  // namespace

SieveTree::SieveTree(const lang::Sieve& sieve, std::vector<Member> members, std::vector<lang::Range> terms,
                     TreeKind kind)
    : term_count_(sieve.member_terms.size()),
      measured_(sieve.measured_term()),
      by_place_(kind.by_place),
      in_turns_(kind.in_turns),
      members_(std::move(members)),
      terms_(std::move(terms)),
      slots_(members_.size()),
      places_(members_.size()) {
  if (members_.empty()) return;
  std::ranges::transform(members_, slots_.begin(), &Member::slot);
  grow(members_, choose_keys(sieve), 0);
  for (std::uint32_t at = 0; at < members_.size(); ++at) places_[members_[at].row] = at;
  terms_ = std::vector<lang::Range>();
  if (kind.with_ids) sort_ids();
}

// Children follow their parents, so going backwards merges each node's from theirs.
void SieveTree::sort_ids() {
  for (const Node& node : nodes_) {
    first_ids_.push_back(ids_.size());
    ids_.resize(ids_.size() + node.group.count);
  }
  for (auto number = static_cast<std::uint32_t>(nodes_.size()); number-- > 0;) {
    NpcId* const own = &ids_[first_ids_[number]];
    if (const Node& node = nodes_[number]; node.second_child == 0) {
      std::sort(own, std::ranges::transform(members_of(node), own, &Member::id).out);
    } else {
      std::ranges::merge(sorted_ids(number + 1), sorted_ids(node.second_child), own);
    }
  }
}

std::uint32_t SieveTree::place_of(Slot slot) const {
  const auto found = std::ranges::lower_bound(slots_, slot);
  return found != slots_.end() && *found == slot ? places_[static_cast<std::size_t>(found - slots_.begin())] : kAbsent;
}

// Dividing by a term with many values scatters neighbours, so that is done only where it is what a query looks up.
SieveTree::TermSet SieveTree::choose_keys(const lang::Sieve& sieve) {
  constexpr std::size_t kFewValues = 8;
  TermSet keys = 0;
  for (std::size_t term = 0; term < term_count_; ++term) {
    if (!sieve.member_terms[term].in_filter) continue;
    std::set<std::int64_t> values;
    for (std::size_t at = 0; at < members_.size() && values.size() <= kFewValues; ++at) {
      values.insert(term_of(members_[at], term).low);
    }
    if (!by_place_ || sieve.member_terms[term].is_key || values.size() <= kFewValues) keys |= 1U << term;
    if (in_turns_ && (keys >> term & 1) == 0) ranged_ |= 1U << term;
  }
  return keys;
}

std::uint32_t SieveTree::grow(std::span<Member> part, TermSet keys, std::size_t turn) {
  constexpr std::size_t kLeafSize = 8;
  const auto number = static_cast<std::uint32_t>(nodes_.size());
  nodes_.push_back({.first = static_cast<std::uint32_t>(part.data() - members_.data())});
  ranges_.resize(nodes_.size() * term_count_);
  if (measured_) sums_.resize(nodes_.size());
  if (part.size() <= kLeafSize) {
    describe_leaf(number, part);
    return number;
  }
  const std::size_t lower = divide(part, keys, turn);
  grow(part.first(lower), keys, turn);
  const std::uint32_t second = grow(part.subspan(lower), keys, turn);
  nodes_[number].second_child = second;
  describe_parent(number);
  return number;
}

// The keys take turns, and each drops out once it has a single value.
std::size_t SieveTree::divide(std::span<Member> part, TermSet& keys, std::size_t& turn) const {
  while (keys != 0) {
    const std::size_t term = turn++ % term_count_;
    if ((keys >> term & 1) == 0) continue;
    if (const std::size_t lower = halve(part, [&](const Member& member) { return term_of(member, term).low; })) {
      return lower;
    }
    keys &= ~(1U << term);
  }
  // Each of the two axes gets a turn beside each such term.
  if (const std::size_t term = ranged_ == 0 ? term_count_ : turn++ % (term_count_ + 2);
      term < term_count_ && (ranged_ >> term & 1) != 0) {
    if (const std::size_t lower = halve(part, [&](const Member& member) { return term_of(member, term).low; }))
      return lower;
  }
  const Group group = by_place_ ? group_of(part) : Group{};
  if (group.low == group.high) return halve(part, [](const Member& member) { return member.id; });
  const auto axis = group.high.x - group.low.x >= group.high.y - group.low.y ? &Point::x : &Point::y;
  const std::int32_t middle = std::midpoint(group.low.*axis, group.high.*axis);
  const auto upper =
      std::partition(part.begin(), part.end(), [&](const Member& member) { return member.position.*axis <= middle; });
  return static_cast<std::size_t>(upper - part.begin());
}

void SieveTree::describe_leaf(std::uint32_t number, std::span<const Member> part) {
  nodes_[number].group = group_of(part);
  nodes_[number].highest_id = std::ranges::max(part, {}, &Member::id).id;
  for (std::size_t term = 0; term < term_count_; ++term) {
    lang::Range range = term_of(part[0], term);
    for (const Member& member : part) range = either_range(range, term_of(member, term));
    ranges_[number * term_count_ + term] = range;
  }
  if (!measured_) return;
  for (const Member& member : part) sums_[number] += term_of(member, *measured_).low;
}

void SieveTree::describe_parent(std::uint32_t number) {
  Node& parent = nodes_[number];
  const Node& first = nodes_[number + 1];
  const Node& second = nodes_[parent.second_child];
  parent.group = first.group;
  parent.group.widen(second.group.low, second.group.high, second.group.lowest_id);
  parent.group.count += second.group.count;
  parent.highest_id = std::max(first.highest_id, second.highest_id);
  for (std::size_t term = 0; term < term_count_; ++term) {
    ranges_[number * term_count_ + term] = either_range(range(number + 1, term), range(parent.second_child, term));
  }
  const auto ranges_of = [&](std::uint32_t node) {
    return std::span(ranges_).subspan(node * term_count_, term_count_);
  };
  for (const std::uint32_t child : {number + 1, parent.second_child}) {
    nodes_[child].has_parents_ranges = std::ranges::equal(ranges_of(child), ranges_of(number));
  }
  if (measured_) sums_[number] = sums_[number + 1] + sums_[parent.second_child];
}

}  // namespace npcsim::sim
