// The way to an answer that judges candidates in groups.

#include "sim/npc/query.hpp"

namespace npcsim::sim {

using Source = lang::Sieve::Source;

const std::shared_ptr<const lang::Sieve>& Query::sieve() const {
  const auto* own = selection_.criteria == nullptr ? &engine_.empty_sieve : selection_.criteria->sieve();
  return own == nullptr ? engine_.no_sieve : *own;
}

bool Query::use_tree(TreeKind kind) {
  // Making a tree costs about as much as trying each member this often.
  constexpr std::uint64_t kTriesPerTree = 3;
  SieveUses& uses = actor_.worker_.sieve_uses;
  if (engine_.options.always_sieve) note_work(kind);
  if (uses.empty() || !sieve()) return false;
  sieve_ = sieve().get();
  const auto found = uses.find({sieve_, selection_.state, kind});
  if (found == uses.end()) return false;
  SieveUse& use = found->second;
  if (use.work < kTriesPerTree * engine_.population_of(selection_.state) && !engine_.options.always_sieve) return false;
  if (sieve_->reads_third_parties && asker_ != kNil && engine_.npcs.differs_from_seen(asker_)) return false;

  if (use.tree == nullptr) {
    use.asks_of_place = sieve_->has(Source::Distance) || sieve_->has(Source::Sight);
    kind.by_place = kind.by_place || use.asks_of_place;
    use.tree = &engine_.sieves.tree(found->first, [&] { return make_tree(kind); });
  }
  tree_ = use.tree;
  place_matters_ = use.asks_of_place || in_sight_;
  askers_place_ = tree_->place_of(asker_);
  asker_terms_.resize(sieve_->asker_terms.size());
  if (!asker_terms_.empty()) selection_.criteria->work_out_asker_terms(asker_terms_);
  return true;
}

// A query that tries only a few candidates gains nothing from a tree.
void Query::note_work(TreeKind kind) {
  constexpr std::uint64_t kFewTries = 24;
  if ((tried_ <= kFewTries && !engine_.options.always_sieve) || !sieve()) return;
  SieveUse& use = actor_.worker_.sieve_uses[{sieve().get(), selection_.state, kind}];
  if (!use.sieve) use.sieve = sieve();
  use.work += tried_ - std::min(tried_, kFewTries);
}

SieveTree Query::make_tree(TreeKind kind) const {
  constexpr std::int64_t kStepsToPlaceMember = 6;
  const std::size_t count = sieve_->member_terms.size();
  std::vector<SieveTree::Member> members;
  members.reserve(engine_.population_of(selection_.state));
  std::vector<lang::Range> terms(members.capacity() * count);
  engine_.members_of(selection_.state).for_each([&](Slot slot) {
    actor_.spend(cost_ + kStepsToPlaceMember);
    const auto row = static_cast<std::uint32_t>(members.size());
    members.push_back({engine_.npcs.position(slot), engine_.npcs.id[slot], slot, row});
    if (count > 0) selection_.criteria->work_out_member_terms(slot, std::span(terms).subspan(row * count, count));
  });
  return {*sieve_, std::move(members), std::move(terms), kind};
}

Query::Verdict Query::judge(std::uint32_t node) {
  actor_.spend(1 + std::ssize(sieve_->steps) / 4);
  const Group& group = tree_->node(node).group;
  if (group.nearest_squared(centre_) > radius_ * radius_) return {};
  const auto [filter, measure] = sieve_->judge([&](const lang::Sieve::Step& step) -> lang::Range {
    if (step.source == Source::MemberTerm) return tree_->range(node, step.a);
    if (step.source == Source::AskerTerm) return asker_terms_[step.a];
    if (step.source == Source::Sight) return {0, may_be_seen(group) ? 1 : 0, false};
    return {root_up(group.nearest_squared(centre_)), root_up(group.farthest_squared(centre_)), false};
  });
  if ((filter.high == 0 && !filter.may_fail) || (in_sight_ && !may_be_seen(group))) return {};
  return {true, filter.low > 0 && !filter.may_fail && group.farthest_squared(centre_) <= radius_ * radius_, measure,
          filter.may_fail || measure.may_fail};
}

// The viewshed is worked out only once enough lines of sight have been tried in vain.
bool Query::may_be_seen(const Group& group) {
  constexpr std::uint64_t kTriesPerViewshed = 12;
  if (!actor_.may_be_in_view(group.low, group.high)) return false;
  if (!viewshed_) {
    if (tried_ < kTriesPerViewshed && !engine_.options.always_sieve) return true;
    const Fixed farthest = std::min(radius_, root_up(tree_->node(0).group.farthest_squared(centre_)));
    viewshed_.emplace(actor_.view().sight(), centre_, static_cast<std::int32_t>(farthest >> kFractionBits) + 1);
    actor_.spend(static_cast<std::int64_t>(viewshed_->size()));
  }
  return viewshed_->may_show({cell_of(group.low), cell_of(group.high)});
}

void Query::search_nearest(std::uint32_t node, Best& best) {
  const auto beats_best = [&](std::int64_t squared, NpcId id) {
    return squared < best.squared || (squared == best.squared && id < best.id);
  };
  const SieveTree::Node& part = tree_->node(node);
  if (!beats_best(part.group.nearest_squared(centre_), part.group.lowest_id)) return;
  const bool passes_as_parent_did = part.has_parents_ranges && !place_matters_;
  if (!passes_as_parent_did && !judge(node).possible) return;
  if (part.second_child == 0) {
    for (const SieveTree::Member& member : tree_->members_of(part)) {
      const std::int64_t squared = squared_distance(centre_, member.position);
      if (member.slot != asker_ && beats_best(squared, member.id) && passes_or_fails(member.slot)) {
        best = {squared, member.id, member.slot};
      }
    }
    return;
  }
  const bool second_first = tree_->node(part.second_child).group.nearest_squared(centre_) <
                            tree_->node(node + 1).group.nearest_squared(centre_);
  search_nearest(second_first ? part.second_child : node + 1, best);
  search_nearest(second_first ? node + 1 : part.second_child, best);
}

void Query::search_all(std::uint32_t node, FunctionRef<bool(std::uint32_t, const lang::Range&)> takes_whole,
                       FunctionRef<void(Slot)> visit) {
  const Verdict verdict = judge(node);
  if (!verdict.possible) return;
  const SieveTree::Node& part = tree_->node(node);
  const bool holds_asker = askers_place_ - part.first < part.group.count;
  if (verdict.certain && !holds_asker && takes_whole && takes_whole(node, verdict.measure)) return;
  if (part.second_child != 0) {
    search_all(node + 1, takes_whole, visit);
    search_all(part.second_child, takes_whole, visit);
    return;
  }
  for (const SieveTree::Member& member : tree_->members_of(part)) {
    if (is_within_reach(member)) visit(member.slot);
  }
}

}  // namespace npcsim::sim
