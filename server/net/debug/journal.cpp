// A ring of transitions, chained by NPC.
#include "net/debug/journal.hpp"

#include <algorithm>

namespace npcsim::net {

TransitionJournal::TransitionJournal(std::size_t capacity)
    : ring_(capacity), chains_(std::max<std::size_t>(capacity / 8, 1)) {}

void TransitionJournal::add_tick(Tick tick, std::span<const sim::TransitionRecord> transitions) {
  if (tick >= first_tick_ && tick < end_tick_) return;
  if (tick != end_tick_) {
    begin_ = end_;
    first_tick_ = tick;
  }
  end_tick_ = tick + 1;
  for (const sim::TransitionRecord& record : transitions) {
    if (end_ - begin_ == ring_.size()) first_tick_ = entry(begin_++).tick + 1;
    std::uint64_t& newest = chains_[chain_of(record.npc)];
    ring_[end_ & (ring_.size() - 1)] = {record, tick, static_cast<std::uint32_t>(newest < begin_ ? 0 : end_ - newest)};
    newest = end_++;
  }
}

void TransitionJournal::forget_after(Tick tick) {
  for (; end_ > begin_ && entry(end_ - 1).tick > tick; --end_) {
    chains_[chain_of(entry(end_ - 1).record.npc)] = next_in_chain(end_ - 1);
  }
  end_tick_ = std::min(end_tick_, tick + 1);
  first_tick_ = std::min(first_tick_, end_tick_);
}

void TransitionJournal::renumber(const Renumbering& renumbering) {
  for (std::uint64_t number = begin_; number < end_; ++number) {
    sim::TransitionRecord& record = ring_[number & (ring_.size() - 1)].record;
    if (record.from == kNoState) continue;
    const bool scripted = record.transition == kNoTransition;
    record.from = renumbering.states[record.from];
    record.to = renumbering.states[record.to];
    if (!scripted) record.transition = renumbering.transitions[record.transition];
    if (record.to == kNoState || (!scripted && record.transition == kNoTransition)) record.from = kNoState;
  }
}

void TransitionJournal::visit_all(Tick until, Visit visit) const {
  std::uint64_t low = begin_;
  for (std::uint64_t high = end_; low < high;) {
    const std::uint64_t middle = low + (high - low) / 2;
    if (entry(middle).tick <= until) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  while (low > begin_) {
    const Entry& found = entry(--low);
    if (found.record.from != kNoState && !visit(found.tick, found.record)) return;
  }
}

void TransitionJournal::visit_npc(NpcId npc, Tick until, Visit visit) const {
  for (std::uint64_t number = chains_[chain_of(npc)]; number >= begin_; number = next_in_chain(number)) {
    const Entry& found = entry(number);
    if (found.record.npc != npc || found.tick > until || found.record.from == kNoState) continue;
    if (!visit(found.tick, found.record)) return;
  }
}

std::uint64_t TransitionJournal::next_in_chain(std::uint64_t number) const {
  return entry(number).back == 0 ? 0 : number - entry(number).back;
}

}  // namespace npcsim::net
