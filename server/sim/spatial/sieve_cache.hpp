// Sieve trees, each made once trying candidates one by one has cost about as much as making it would.
// Whether a query uses one changes its speed alone.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "core/function_ref.hpp"
#include "sim/spatial/sieve_tree.hpp"

namespace npcsim::sim {

struct SieveName {
  const lang::Sieve* sieve = nullptr;
  StateId selector = kNoState;
  TreeKind kind;
  friend auto operator<=>(const SieveName&, const SieveName&) = default;
};

// One worker's account of one kind of query.
struct SieveUse {
  std::shared_ptr<const lang::Sieve> sieve;  // held, so that a later one cannot take its address
  std::uint64_t work = 0;
  const SieveTree* tree = nullptr;
  bool asks_of_place = false;  // the sieve reads a distance or sight; set with `tree`
};
using SieveUses = std::map<SieveName, SieveUse>;

class SieveCache {
 public:
  // Any worker may ask. `make` may itself ask for other trees.
  const SieveTree& tree(const SieveName& name, FunctionRef<SieveTree()> make) {
    Entry& entry = entry_for(name);
    const std::scoped_lock lock(entry.making);
    if (!entry.tree) entry.tree = make();
    return *entry.tree;
  }
  void clear() { entries_.clear(); }

 private:
  struct Entry {
    std::mutex making;
    std::optional<SieveTree> tree;
  };

  Entry& entry_for(const SieveName& name) {
    const std::scoped_lock lock(listing_);
    return entries_[name];
  }

  std::map<SieveName, Entry> entries_;
  std::mutex listing_;
};

}  // namespace npcsim::sim
