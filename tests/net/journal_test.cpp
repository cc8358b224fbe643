// The journal against a plain list.
#include "net/debug/journal.hpp"

#include <gtest/gtest.h>

#include <deque>
#include <random>

namespace npcsim::net {
namespace {

TEST(TransitionJournal, KeepsTheLatestTransitionsOfEachNpcThroughRewinds) {
  constexpr std::size_t kCapacity = 32;
  constexpr NpcId kNpcs = 9;
  std::mt19937 random(1);
  TransitionJournal journal(kCapacity);
  std::deque<std::pair<Tick, NpcId>> plain;
  for (Tick tick = 0; tick < 1000; ++tick) {
    std::vector<sim::TransitionRecord> records(random() % 4, {.from = 0, .to = 0});
    for (sim::TransitionRecord& record : records) {
      record.npc = static_cast<NpcId>(random() % kNpcs);
      plain.emplace_front(tick, record.npc);
    }
    journal.add_tick(tick, records);
    plain.resize(std::min(plain.size(), kCapacity));
    if (tick > 3 && random() % 10 == 0) {
      journal.forget_after(tick -= 3);
      std::erase_if(plain, [&](const auto& entry) { return entry.first > tick; });
    }

    const auto npc = static_cast<NpcId>(random() % kNpcs);
    std::vector<Tick> expected;
    for (const auto& [when, who] : plain) {
      if (who == npc) expected.push_back(when);
    }
    std::vector<Tick> found;
    journal.visit_npc(npc, tick, [&](Tick when, const sim::TransitionRecord&) {
      found.push_back(when);
      return true;
    });
    ASSERT_EQ(found, expected) << "tick " << tick;
  }
}

}  // namespace
}  // namespace npcsim::net
