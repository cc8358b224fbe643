// One question about the NPCs that meet a condition. It tries the candidates that a spatial index offers, until that
// has proved costly in this tick, and from then on searches a SieveTree. Both ways give the same answer.
//
// Candidates come in no fixed order, and some cannot count. So an error of the criteria is held back, and raised again
// only for a candidate that the answer depends on: the nearest, or else the one with the lowest id.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <tuple>

#include "sim/engine/engine.hpp"
#include "sim/npc/actor.hpp"
#include "sim/npc/selection.hpp"
#include "sim/spatial/viewshed.hpp"

namespace npcsim::sim {

struct Summary {
  std::int64_t count = 0;
  Int128 sum = 0;
  std::int64_t lowest = INT64_MAX;
  std::int64_t highest = INT64_MIN;

  void add(std::int64_t members, Int128 total, std::int64_t low, std::int64_t high) {
    count += members;
    sum += total;
    lowest = std::min(lowest, low);
    highest = std::max(highest, high);
  }
};

class Query {
 public:
  // With `in_sight`, only for `nearest`, a candidate must also be seen.
  Query(Actor& actor, const Selection& selection, Fixed radius, bool in_sight = false);

  Slot nearest();
  // Of the measure, over all that are accepted.
  Summary summarise();
  // In no order.
  std::vector<Slot> all();
  // By the measure, then the nearest, then the lowest id.
  Slot best(bool greatest);
  Slot pick(std::uint64_t random_bits);

 private:
  struct Verdict {
    bool possible = false;  // someone in the group may be accepted, or may fail
    bool certain = false;   // all are accepted
    lang::Range measure;
    bool may_fail = false;
  };
  struct Best {
    std::int64_t squared = 0;
    NpcId id = kNoNpc;
    Slot slot = kNil;
  };
  struct Champion {
    using Rank = std::tuple<std::int64_t, std::int64_t, NpcId>;  // the lowest wins

    std::int64_t worth_of(std::int64_t measure) const { return greatest ? ~measure : measure; }

    bool greatest = false;
    Rank rank{INT64_MAX, INT64_MAX, kNoNpc};
    Slot slot = kNil;
  };

  // query_choosing.cpp
  void search_best(std::uint32_t node, const Verdict& verdict, const Champion& champion, FunctionRef<void(Slot)> visit);

  // query.cpp
  bool is_empty() const { return radius_ < 0 || engine_.population_of(selection_.state) == 0; }
  bool passes_or_fails(Slot candidate);
  // Runs `work` if the candidate is accepted.
  void try_out(Slot candidate, FunctionRef<void()> work);
  void for_each_candidate(FunctionRef<void(Slot)> visit);
  void raise_error_of(Slot candidate);

  // query_sieving.cpp
  bool use_tree(TreeKind kind);
  void note_work(TreeKind kind);
  SieveTree make_tree(TreeKind kind) const;
  const std::shared_ptr<const lang::Sieve>& sieve() const;
  Verdict judge(std::uint32_t node);
  bool may_be_seen(const Group& group);
  void search_nearest(std::uint32_t node, Best& best);
  // `takes_whole` may deal with a node all of whose members are accepted.
  void search_all(std::uint32_t node, FunctionRef<bool(std::uint32_t, const lang::Range&)> takes_whole,
                  FunctionRef<void(Slot)> visit);
  bool is_within_reach(const SieveTree::Member& member) const {
    return member.slot != asker_ && squared_distance(centre_, member.position) <= radius_ * radius_;
  }

  Actor& actor_;
  Engine& engine_;
  Selection selection_;
  Fixed radius_;
  bool in_sight_;
  Slot asker_;
  Point centre_;
  Actor::Observing only_looking_;
  std::int64_t cost_;
  std::uint64_t tried_ = 0;
  Slot lowest_failed_ = kNil;

  const SieveTree* tree_ = nullptr;
  const lang::Sieve* sieve_ = nullptr;
  std::vector<lang::Range> asker_terms_;
  std::uint32_t askers_place_ = SieveTree::kAbsent;
  bool place_matters_ = false;  // to the filter, beyond the radius
  std::optional<Viewshed> viewshed_;
};

}  // namespace npcsim::sim
