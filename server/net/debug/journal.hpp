// The latest transitions of all NPCs, over an unbroken span of ticks, so that anyone's past can be shown once clicked.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/function_ref.hpp"
#include "net/debug/renumbering.hpp"
#include "sim/observations.hpp"

namespace npcsim::net {

class TransitionJournal {
 public:
  // Gives whether to go on.
  using Visit = FunctionRef<bool(Tick, const sim::TransitionRecord&)>;

  // A power of two. One more transition drops the oldest.
  explicit TransitionJournal(std::size_t capacity);

  // A tick that it already holds is passed over, and one that leaves a gap starts it afresh.
  void add_tick(Tick tick, std::span<const sim::TransitionRecord> transitions);
  void forget_after(Tick tick);
  void renumber(const Renumbering& renumbering);

  // Both go from the newest that is not after `until` to the oldest.
  void visit_all(Tick until, Visit visit) const;
  void visit_npc(NpcId npc, Tick until, Visit visit) const;

 private:
  // Entries are numbered from 1 as they come. Those whose NPCs share a chain are linked, newest first.
  struct Entry {
    sim::TransitionRecord record;  // `from` is kNoState if a reload took away what it names
    Tick tick = 0;
    std::uint32_t back = 0;  // how far before it the chain goes on; 0 at its end
  };

  const Entry& entry(std::uint64_t number) const { return ring_[number & (ring_.size() - 1)]; }
  std::size_t chain_of(NpcId npc) const { return npc & (chains_.size() - 1); }
  std::uint64_t next_in_chain(std::uint64_t number) const;

  std::vector<Entry> ring_;
  std::vector<std::uint64_t> chains_;
  std::uint64_t begin_ = 1;
  std::uint64_t end_ = 1;
  Tick first_tick_ = 0;
  Tick end_tick_ = 0;
};

}  // namespace npcsim::net
