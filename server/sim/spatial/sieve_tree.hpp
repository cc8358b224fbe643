// One query's candidates in a tree, divided by the values of its member terms and then by place. Each node knows the
// range of each term below it, so that a lang::Sieve can take or leave it whole. It holds until the world changes.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "lang/sieve.hpp"
#include "sim/spatial/crowd_tree.hpp"

namespace npcsim::sim {

struct TreeKind {
  bool by_place = false;  // members with equal terms are divided by place, not by id
  bool in_turns = false;  // by every term of the filter and by place in turn, so that whole nodes can be counted
  bool with_ids = false;  // see `sorted_ids`
  friend auto operator<=>(const TreeKind&, const TreeKind&) = default;
};

class SieveTree {
 public:
  struct Member {
    Point position;
    NpcId id = 0;
    Slot slot = kNil;
    std::uint32_t row = 0;  // of its terms
  };

  struct Node {
    Group group;
    NpcId highest_id = 0;
    std::uint32_t first = 0;         // of its members
    std::uint32_t second_child = 0;  // the first follows this node; 0 for a leaf
    bool has_parents_ranges = false;
  };

  static constexpr std::uint32_t kAbsent = 0xFFFF'FFFF;

  // `members` come in storage order, and `terms` has one row for each: an exact range for each member term, or one
  // that may fail.
  SieveTree(const lang::Sieve& sieve, std::vector<Member> members, std::vector<lang::Range> terms, TreeKind kind);

  bool empty() const { return nodes_.empty(); }
  const Node& node(std::uint32_t number) const { return nodes_[number]; }
  std::span<const Member> members_of(const Node& node) const {
    return std::span(members_).subspan(node.first, node.group.count);
  }
  lang::Range range(std::uint32_t node, std::size_t term) const { return ranges_[node * term_count_ + term]; }
  // Of Sieve::measured_term.
  Int128 sum(std::uint32_t node) const { return sums_[node]; }
  std::span<const NpcId> sorted_ids(std::uint32_t node) const {
    return std::span(ids_).subspan(first_ids_[node], nodes_[node].group.count);
  }
  // Where that NPC is among the root's members, or kAbsent.
  std::uint32_t place_of(Slot slot) const;

 private:
  using TermSet = std::uint32_t;

  TermSet choose_keys(const lang::Sieve& sieve);
  std::uint32_t grow(std::span<Member> part, TermSet keys, std::size_t turn);
  std::size_t divide(std::span<Member> part, TermSet& keys, std::size_t& turn) const;
  void describe_leaf(std::uint32_t number, std::span<const Member> part);
  void describe_parent(std::uint32_t number);
  void sort_ids();
  const lang::Range& term_of(const Member& member, std::size_t term) const {
    return terms_[member.row * term_count_ + term];
  }

  std::size_t term_count_;
  std::optional<std::size_t> measured_;
  bool by_place_;
  bool in_turns_;
  TermSet ranged_ = 0;  // the terms that take turns with place
  std::vector<Member> members_;
  std::vector<lang::Range> terms_;
  std::vector<Node> nodes_;
  std::vector<lang::Range> ranges_;
  std::vector<Int128> sums_;
  std::vector<NpcId> ids_;
  std::vector<std::size_t> first_ids_;  // by node
  std::vector<Slot> slots_;             // by row
  std::vector<std::uint32_t> places_;   // by row
};

}  // namespace npcsim::sim
