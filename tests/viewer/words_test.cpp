// Numbers and a server's text, as the user sees them.
#include "ui/words.hpp"

#include <gtest/gtest.h>

#include "client/journal.hpp"

namespace npcsim::viewer {
namespace {

TEST(Words, NumbersAndTimes) {
  EXPECT_EQ(with_commas(999), "999");
  EXPECT_EQ(with_commas(1'000'020), "1,000,020");
  proto::Scene scene;
  scene.set_tick_us(20'000);
  EXPECT_EQ(clock_time(scene, 3263), "1:05.26");
}

TEST(Words, CodeIsAbridgedToOneLineOfWholeLetters) {
  EXPECT_EQ(abridged("\n  a >\n\t b\n", 20), "a > b");
  EXPECT_EQ(abridged("größer", 3), "grö…");
}

TEST(Words, NothingPrintableSteersATerminal) {
  EXPECT_EQ(printable("a\x1b[2J\xc2\x9b\r\né"), "a?[2J??\né");
  EXPECT_LT(printable(std::string(1'000'000, 'x')).size(), 2100);
}

TEST(Journal, CountsRepeatsAndStaysShort) {
  Journal journal;
  for (int entry = 0; entry < 1000; ++entry) journal.add({.text = std::to_string(entry / 2)});
  EXPECT_EQ(journal.entries().size(), Journal::kMaxEntries);
  EXPECT_EQ(journal.entries().back().text, "499");
  EXPECT_EQ(journal.entries().back().times, 2);
}

TEST(Words, AListOfNpcsIsCutShort) {
  const std::vector<std::uint32_t> npcs = {4, 9, 1, 2, 3, 5, 6};
  EXPECT_EQ(npc_list({}, 0), "nobody");
  EXPECT_EQ(npc_list(std::span(npcs).first(1), 1), "NPC 4");
  EXPECT_EQ(npc_list(npcs, 2006), "NPCs 4, 9, 1, 2, 3, 5 and 2,000 more");
}

}  // namespace
}  // namespace npcsim::viewer
